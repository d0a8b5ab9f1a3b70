#include "app/gui/parts/sentence_painter.h"

#include <QApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <cmath>

#include "app/gui/parts/style.h"

namespace dragoman::gui {
namespace {

constexpr QMargins sentencePadding(16, 10, 16, 10);
constexpr int remarkGap = 4;
// A longer sentence is mostly a link or code. Its editor has all of it.
constexpr qsizetype maxShownLength = 2000;

int heightOf(const QTextLayout& layout) {
    return layout.text().isEmpty() ? 0 : static_cast<int>(std::ceil(layout.boundingRect().height()));
}

}  // namespace

SentencePainter::Layouts SentencePainter::layoutsOf(const QStyleOptionViewItem& option,
                                                    const QModelIndex& index) const {
    const int width = option.rect.marginsRemoved(sentencePadding).width() - gutterAt(index);
    const QString text = index.data().toString();
    return {MarkedText{text.size() > maxShownLength ? text.left(maxShownLength) + "…" : text,
                       marksAt(index, option.palette)}
                .laidOut(option.font, width),
            MarkedText{index.data(remarkRole).toString()}.laidOut(QApplication::font(), width)};
}

QSize SentencePainter::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const auto [text, remark] = layoutsOf(option, index);
    return {option.rect.width(), heightOf(*text) +
                                     (heightOf(*remark) > 0 ? heightOf(*remark) + remarkGap : 0) +
                                     2 * sentencePadding.top()};
}

void SentencePainter::paint(QPainter* painter, const QStyleOptionViewItem& option,
                            const QModelIndex& index) const {
    painter->save();
    painter->setClipRect(option.rect);
    if (option.state.testFlag(QStyle::State_Selected))
        painter->fillRect(option.rect, selectedColour(option.palette));
    const auto [text, remark] = layoutsOf(option, index);
    const QPoint start = option.rect.marginsRemoved(sentencePadding).topLeft() + QPoint(gutterAt(index), 0);
    painter->setPen(option.palette.text().color());
    text->draw(painter, start);
    painter->setPen(quietColour(option.palette));
    remark->draw(painter, start + QPoint(0, heightOf(*text) + remarkGap));
    painter->restore();
}

QWidget* SentencePainter::createEditor(QWidget* parent, const QStyleOptionViewItem& option,
                                       const QModelIndex& /*index*/) const {
    auto* editor = new QPlainTextEdit(parent);
    editor->setObjectName("correction");
    editor->setAccessibleName(QPlainTextEdit::tr("Sentence"));
    editor->setFont(option.font);
    editor->document()->setDocumentMargin(sentencePadding.top() - 4);
    editor->setTabChangesFocus(true);
    editor->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // It grows over the next row, so that all of a longer wording is in view.
    connect(
        editor->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, editor,
        [editor](const QSizeF& lines) {
            const int height = static_cast<int>(lines.height()) * editor->fontMetrics().lineSpacing() +
                               2 * sentencePadding.top() - 4;
            editor->setMinimumHeight(std::min(height, editor->parentWidget()->height()));
            if (height <= editor->height()) editor->verticalScrollBar()->setValue(0);
        },
        Qt::QueuedConnection);
    return editor;
}

void SentencePainter::setEditorData(QWidget* editor, const QModelIndex& index) const {
    auto* edit = static_cast<QPlainTextEdit*>(editor);
    // The view asks again whenever the row changes, which must not undo what has been typed.
    if (edit->property("isFilled").toBool()) return;
    edit->setProperty("isFilled", true);
    edit->setPlainText(index.data(Qt::EditRole).toString());
    edit->moveCursor(QTextCursor::End);
    setUp(*edit, index);
}

void SentencePainter::setModelData(QWidget* editor, QAbstractItemModel* model,
                                   const QModelIndex& index) const {
    QTextDocument& document = *static_cast<QPlainTextEdit*>(editor)->document();
    const bool confirms = editor->property("confirms").toBool();
    if (!confirms && !document.isModified()) return;
    const bool isTaken = model->setData(index, document.toRawText().replace(QChar::ParagraphSeparator, ' '),
                                        confirms ? confirmRole : Qt::EditRole);
    editor->setProperty("isRefused", !isTaken);
    document.setModified(false);
}

void SentencePainter::updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                                           const QModelIndex& index) const {
    const int inset = sentencePadding.left() - sentencePadding.top() + 2;
    editor->setGeometry(option.rect.adjusted(gutterAt(index) + inset, 2, -inset, -2));
}

bool SentencePainter::eventFilter(QObject* editor, QEvent* event) {
    auto* edit = static_cast<QPlainTextEdit*>(editor);
    // With nothing of its own to undo, it leaves those keys to the page.
    if (const auto* keys = dynamic_cast<QKeyEvent*>(event);
        event->type() == QEvent::ShortcutOverride && !edit->document()->isUndoAvailable() &&
        !edit->document()->isRedoAvailable() &&
        (keys->matches(QKeySequence::Undo) || keys->matches(QKeySequence::Redo))) {
        event->ignore();
        return true;
    }
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key != Qt::Key_Return && key != Qt::Key_Enter) return QStyledItemDelegate::eventFilter(editor, event);
    edit->setProperty("confirms", true);
    Q_EMIT commitData(edit);
    edit->setProperty("confirms", false);
    // What was refused stays there to be mended.
    if (!edit->property("isRefused").toBool()) Q_EMIT closeEditor(edit, SubmitModelCache);
    return true;
}

}  // namespace dragoman::gui
