#include "app/gui/translate/text_edit.h"

#include <QContextMenuEvent>
#include <QMenu>
#include <QMimeData>
#include <QScrollBar>
#include <QTextBlock>

#include "app/gui/parts/marked_text.h"
#include "app/gui/parts/style.h"

namespace dragoman::gui {

QString withSoftBreaks(QStringView text) {
    QString broken;
    broken.reserve(text.size());
    qsizetype run = 0;
    for (const QChar each : text) {
        broken += each;
        run = each == '\n' ? 0 : run + 1;
        if ((run > maxBlockLength && each == ' ') ||
            (run > maxBlockLength + 200 && !each.isHighSurrogate())) {
            broken += softBreak;
            run = 0;
        }
    }
    return broken;
}

QString withoutSoftBreaks(QString text) {
    return text.remove(softBreak.toString()).remove(softBreak.front());
}

TextEdit::TextEdit() {
    setFrameShape(QFrame::NoFrame);
    setTabChangesFocus(true);
    document()->setDocumentMargin(16);
    setFont(readingFont(font()));
    connect(this, &QPlainTextEdit::textChanged, this, &TextEdit::alignToScript);
}

void TextEdit::showPlaceholder(const QString& text) {
    setPlaceholderText(text);
    viewport()->update();
}

void TextEdit::alignToScript() {
    QTextBlock block = document()->begin();
    for (int skipped = 0; skipped < 10 && block.length() == 1 && block.next().isValid(); ++skipped)
        block = block.next();
    const Qt::Alignment side =
        Qt::AlignAbsolute | (block.text().isRightToLeft() ? Qt::AlignRight : Qt::AlignLeft);
    QTextOption option = document()->defaultTextOption();
    if (option.alignment().testFlag(Qt::AlignRight) == side.testFlag(Qt::AlignRight)) return;
    option.setAlignment(side);
    document()->setDefaultTextOption(option);
}

QTextCursor TextEdit::cursorOver(Range range) const {
    QTextCursor cursor(document());
    cursor.setPosition(std::min(range.begin, shownLength()));
    cursor.setPosition(std::min(range.end, shownLength()), QTextCursor::KeepAnchor);
    return cursor;
}

void TextEdit::showMatches(const std::vector<Range>& ranges) {
    if (ranges.empty() && matches_.empty()) return;
    QTextCharFormat format;
    format.setBackground(
        mixed(palette().base().color(), palette().color(QPalette::Active, QPalette::Highlight), 0.3F));
    matches_.clear();
    for (const Range& range : ranges) matches_.append({cursorOver(range), format});
    setExtraSelections(marks_ + matches_);
}

int TextEdit::firstVisiblePosition() const {
    return cursorForPosition({0, fontMetrics().height() / 2}).position();
}

void TextEdit::scrollTo(int position) {
    const QTextBlock block = cursorOver({position, position}).block();
    // A paragraph has no lines until it is measured.
    blockBoundingRect(block);
    const QTextLine line = block.layout()->lineForTextPosition(position - block.position());
    verticalScrollBar()->setValue(block.firstLineNumber() + (line.isValid() ? line.lineNumber() : 0));
}

QTextEdit::ExtraSelection TextEdit::underlined(Range range) const {
    return {cursorOver(range), flagFormat(palette())};
}

void TextEdit::setMarks(QList<QTextEdit::ExtraSelection> marks) {
    marks_ = std::move(marks);
    setExtraSelections(marks_ + matches_);
}

QString TextEdit::shownBetween(int begin, int end) const {
    // Not toPlainText(), which turns no-break spaces into plain ones.
    return cursorOver({begin, end})
        .selectedText()
        .replace(QChar::ParagraphSeparator, '\n')
        .replace(QChar::LineSeparator, '\n');
}

QString TextEdit::text() const {
    return withoutSoftBreaks(shownBetween(0, shownLength()));
}

QMimeData* TextEdit::createMimeDataFromSelection() const {
    auto* content = new QMimeData;
    content->setText(
        withoutSoftBreaks(shownBetween(textCursor().selectionStart(), textCursor().selectionEnd())));
    return content;
}

void TextEdit::insertFromMimeData(const QMimeData* content) {
    if (!isReadOnly()) insertPlainText(withSoftBreaks(content->text()));
}

void TextEdit::contextMenuEvent(QContextMenuEvent* event) {
    QMenu* menu = createStandardContextMenu();
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addSeparator();
    menu->addActions(actions());
    addToMenu(*menu, event->pos());
    menu->popup(event->globalPos());
}

}  // namespace dragoman::gui
