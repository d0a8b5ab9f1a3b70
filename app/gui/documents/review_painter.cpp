#include "app/gui/documents/review_painter.h"

#include <QKeyEvent>
#include <QPainter>
#include <QPlainTextEdit>

#include "app/gui/documents/review_table.h"
#include "app/gui/parts/style.h"

namespace dragoman::gui {
namespace {

constexpr QMargins padding(16, 9, 16, 9);
constexpr int remarkGap = 4;
constexpr int wrapping = Qt::TextWordWrap;
// A longer sentence is mostly a link or code. Its editor has all of it.
constexpr qsizetype maxShownLength = 2000;

QString shownText(const QModelIndex& index) {
    const QString text = index.data().toString();
    return text.size() > maxShownLength ? text.left(maxShownLength) + "…" : text;
}

QFont remarkFont(QFont font) {
    font.setPointSizeF(0.9 * font.pointSizeF());
    return font;
}

int heightOf(const QString& text, const QFont& font, int width) {
    return text.isEmpty() ? 0
                          : QFontMetrics(font).boundingRect(QRect(0, 0, width, 0), wrapping, text).height();
}

}  // namespace

QSize ReviewPainter::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const int width = option.rect.marginsRemoved(padding).width();
    const int remark =
        heightOf(index.data(ReviewTable::remarkRole).toString(), remarkFont(option.font), width);
    return QSize(width,
                 heightOf(shownText(index), option.font, width) + (remark > 0 ? remark + remarkGap : 0))
        .grownBy(padding);
}

void ReviewPainter::paint(QPainter* painter, const QStyleOptionViewItem& option,
                          const QModelIndex& index) const {
    const QColor base = option.palette.base().color();
    const QColor ink = option.palette.text().color();
    const bool isFlagged = index.data(ReviewTable::flaggedRole).toBool();
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected))
        painter->fillRect(option.rect,
                          mixed(base, option.palette.color(QPalette::Active, QPalette::Highlight), 0.16F));
    if (isFlagged)
        painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())),
                          warningColour(option.palette));
    QRect room = option.rect.marginsRemoved(padding);
    const QString text = shownText(index);
    painter->setFont(option.font);
    painter->setPen(ink);
    painter->setLayoutDirection(text.isRightToLeft() ? Qt::RightToLeft : Qt::LeftToRight);
    painter->drawText(room, wrapping, text);
    room.setTop(room.top() + heightOf(text, option.font, room.width()) + remarkGap);
    painter->setLayoutDirection(Qt::LeftToRight);
    painter->setFont(remarkFont(option.font));
    painter->setPen(isFlagged ? mixed(warningColour(option.palette), ink, 0.35F) : mixed(base, ink, 0.6F));
    painter->drawText(room, wrapping, index.data(ReviewTable::remarkRole).toString());
    painter->restore();
}

QWidget* ReviewPainter::createEditor(QWidget* parent, const QStyleOptionViewItem&, const QModelIndex&) const {
    auto* editor = new QPlainTextEdit(parent);
    editor->setObjectName("correction");
    editor->setAccessibleName(ReviewTable::tr("Translation"));
    editor->document()->setDocumentMargin(padding.top() - 2);
    editor->setTabChangesFocus(true);
    return editor;
}

void ReviewPainter::setEditorData(QWidget* editor, const QModelIndex& index) const {
    auto* edit = static_cast<QPlainTextEdit*>(editor);
    // The view asks again whenever the row changes, which must not undo what has been typed.
    if (edit->property("isFilled").toBool()) return;
    edit->setProperty("isFilled", true);
    edit->setPlainText(index.data(Qt::EditRole).toString());
    edit->moveCursor(QTextCursor::End);
}

void ReviewPainter::setModelData(QWidget* editor, QAbstractItemModel* model, const QModelIndex& index) const {
    // Only Enter makes an unchanged sentence the user's own.
    if (const auto* edit = static_cast<QPlainTextEdit*>(editor); edit->document()->isModified())
        editor->setProperty(
            "isRefused",
            !model->setData(index, edit->document()->toRawText().replace(QChar::ParagraphSeparator, ' '),
                            Qt::EditRole));
}

void ReviewPainter::updateEditorGeometry(QWidget* editor, const QStyleOptionViewItem& option,
                                         const QModelIndex&) const {
    editor->setGeometry(option.rect.adjusted(0, 0, 0, option.fontMetrics.height()));
}

bool ReviewPainter::eventFilter(QObject* editor, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key != Qt::Key_Return && key != Qt::Key_Enter) return QStyledItemDelegate::eventFilter(editor, event);
    auto* edit = static_cast<QPlainTextEdit*>(editor);
    edit->document()->setModified(true);
    Q_EMIT commitData(edit);
    // What was refused stays there to be mended.
    if (!edit->property("isRefused").toBool()) Q_EMIT closeEditor(edit, SubmitModelCache);
    return true;
}

}  // namespace dragoman::gui
