#include "app/gui/translate/word_matcher.h"

#include <QScrollBar>

#include "app/gui/translate/matching_words.h"

namespace dragoman::gui {
namespace {

constexpr int pauseMilliseconds = 40;

}  // namespace

WordMatcher::WordMatcher(SourceEdit& source, TargetEdit& target) : source_(source), target_(target) {
    pause_.setSingleShot(true);
    pause_.setInterval(pauseMilliseconds);
    connect(&pause_, &QTimer::timeout, this, &WordMatcher::show);
    for (TextEdit* side : std::initializer_list<TextEdit*>{&source, &target}) {
        side->installEventFilter(this);
        connect(side, &TextEdit::cursorPositionChanged, &pause_, qOverload<>(&QTimer::start));
        connect(side, &TextEdit::selectionChanged, &pause_, qOverload<>(&QTimer::start));
    }
    connect(&target, &TargetEdit::sheetChanged, &pause_, qOverload<>(&QTimer::start));
    connect(source.verticalScrollBar(), &QScrollBar::valueChanged, &pause_, qOverload<>(&QTimer::start));
    connect(&source, &SourceEdit::textChanged, this, [this] {
        sheetIsCurrent_ = false;
        show();
    });
}

void WordMatcher::sheetCaughtUp() {
    sheetIsCurrent_ = true;
}

std::optional<std::size_t> WordMatcher::currentSentence() const {
    return isInTarget_ ? sentenceInTarget(target_.sheet(), target_.selection().begin)
                       : sentenceInSource(target_.sheet(), source_.selectionInText().begin);
}

bool WordMatcher::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::FocusIn) {
        isInTarget_ = watched == &target_;
        pause_.start();
    }
    return false;
}

void WordMatcher::show() {
    const std::vector<Range> none;
    source_.underlineInText(
        sheetIsCurrent_ ? flaggedInSource(target_.sheet(), source_.inText(source_.firstVisiblePosition()))
                        : none);
    // Someone who is typing at the end is not asking about the last word.
    const bool isTyping = source_.textCursor().atEnd() && !source_.textCursor().hasSelection();
    source_.showMatchesInText(
        sheetIsCurrent_ && isInTarget_ ? matchesInSource(target_.sheet(), target_.selection()) : none);
    target_.showMatches(sheetIsCurrent_ && !isInTarget_ && !isTyping
                            ? matchesInTarget(target_.sheet(), source_.selectionInText())
                            : none);
}

}  // namespace dragoman::gui
