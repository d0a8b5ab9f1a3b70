#include "app/gui/translate/source_edit.h"

#include <QMimeData>
#include <QScrollBar>
#include <QTextBlock>

#include "app/gui/parts/wording.h"

namespace dragoman::gui {
namespace {

constexpr qsizetype partLength = 16000;
constexpr int breakLength = softBreak.size();

int withoutBreaks(int shown, const std::vector<int>& breakEnds) {
    return shown -
           breakLength * static_cast<int>(std::ranges::upper_bound(breakEnds, shown) - breakEnds.begin());
}

int withBreaks(int position, const std::vector<int>& breakEnds) {
    for (const int end : breakEnds)
        if (position >= end - breakLength) position += breakLength;
    return position;
}

}  // namespace

SourceEdit::SourceEdit() {
    connect(&feeder_, &QTimer::timeout, this, &SourceEdit::insertNextPart);
}

bool SourceEdit::canInsertFromMimeData(const QMimeData* content) const {
    return content->hasImage() || TextEdit::canInsertFromMimeData(content);
}

void SourceEdit::insertFromMimeData(const QMimeData* content) {
    if (const std::optional<Picture> picture = pictureIn(content)) return Q_EMIT picturePasted(*picture);
    if (!content->hasText()) return;
    Q_EMIT pasted(content->html(), content->text());
    insert(content->text());
}

bool SourceEdit::replaceAll(const QString& text) {
    feeder_.stop();
    selectAll();
    return insert(text);
}

bool SourceEdit::insert(QString text) {
    if (isInserting()) return false;
    insertion_ = textCursor();
    if (shownLength() - (insertion_.selectionEnd() - insertion_.selectionStart()) + text.size() >
        maxSourceCharacters) {
        Q_EMIT refused(
            tr("That is more than the %1 that the window holds. Translate it as a file with dragoman-cli.")
                .arg(counted(maxSourceCharacters, Noun::Character)));
        return false;
    }
    forgetOldTexts();
    undoable_ += text.size();
    waiting_ = withSoftBreaks(text.replace("\r\n", "\n").replace('\r', '\n').remove(QChar::Null));
    inserted_ = 0;
    insertNextPart();
    return true;
}

/// Qt keeps all that was ever inserted until the document is filled anew, which is quick only for a short
/// text.
void SourceEdit::forgetOldTexts() {
    if (undoable_ <= maxUndoableCharacters || shownLength() > partLength) return;
    const int anchor = insertion_.anchor();
    const int position = insertion_.position();
    setPlainText(document()->toRawText());
    undoable_ = 0;
    insertion_ = textCursor();
    insertion_.setPosition(anchor);
    insertion_.setPosition(position, QTextCursor::KeepAnchor);
}

std::vector<int> SourceEdit::softBreakEnds() const {
    std::vector<int> ends;
    for (QTextBlock block = document()->begin().next(); block.isValid(); block = block.next())
        if (document()->characterAt(block.position() - 2) == softBreak.front())
            ends.push_back(block.position());
    return ends;
}

int SourceEdit::inText(int shown) const {
    return withoutBreaks(shown, softBreakEnds());
}

int SourceEdit::asShown(int position) const {
    return withBreaks(position, softBreakEnds());
}

Range SourceEdit::selectionInText() const {
    const std::vector<int> ends = softBreakEnds();
    return {withoutBreaks(selection().begin, ends), withoutBreaks(selection().end, ends)};
}

std::vector<Range> SourceEdit::asShown(std::vector<Range> ranges) const {
    const std::vector<int> ends = ranges.empty() ? std::vector<int>() : softBreakEnds();
    // A range ends with its last character, so before a break that follows it.
    for (Range& range : ranges) range = {withBreaks(range.begin, ends), withBreaks(range.end - 1, ends) + 1};
    return ranges;
}

void SourceEdit::showMatchesInText(std::vector<Range> ranges) {
    showMatches(asShown(std::move(ranges)));
}

void SourceEdit::underlineInText(std::vector<Range> ranges) {
    QList<QTextEdit::ExtraSelection> marks;
    for (const Range& range : asShown(std::move(ranges))) marks += underlined(range);
    setMarks(std::move(marks));
}

void SourceEdit::insertNextPart() {
    qsizetype length = std::min(partLength, waiting_.size() - inserted_);
    if (length > 1 && waiting_[inserted_ + length - 1].isHighSurrogate()) --length;
    const bool isFirst = inserted_ == 0;
    const bool isLast = inserted_ + length == waiting_.size();
    const int start = insertion_.selectionStart();
    setReadOnly(!isLast);
    isLast ? feeder_.stop() : feeder_.start();
    isFirst ? insertion_.beginEditBlock() : insertion_.joinPreviousEditBlock();
    insertion_.insertText(waiting_.mid(inserted_, length));
    insertion_.endEditBlock();
    inserted_ += length;
    if (isLast) waiting_.clear();
    if (!isFirst) return;
    // A long text is read from its start, which is also where its translation begins to appear.
    QTextCursor shown = insertion_;
    if (!isLast) shown.setPosition(start);
    setTextCursor(shown);
    // Later, since Qt scrolls to the cursor after a paste.
    if (start == 0) QTimer::singleShot(0, this, [this] { verticalScrollBar()->setValue(0); });
}

}  // namespace dragoman::gui
