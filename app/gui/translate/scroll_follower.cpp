#include "app/gui/translate/scroll_follower.h"

#include <QScrollBar>

#include "app/gui/translate/matching_words.h"

namespace dragoman::gui {
namespace {

constexpr int scrollPauseMilliseconds = 30;

}  // namespace

ScrollFollower::ScrollFollower(QWidget& page, SourceEdit& source, TargetEdit& target)
    : QObject(&page), source_(source), target_(target) {
    pause_.setSingleShot(true);
    connect(&pause_, &QTimer::timeout, this, &ScrollFollower::follow);
    const auto followSoon = [this] {
        if (!pause_.isActive()) pause_.start(scrollPauseMilliseconds);
    };
    for (TextEdit* side : std::initializer_list<TextEdit*>{&source, &target}) {
        const bool isTarget = side == &target;
        side->installEventFilter(this);
        connect(side->verticalScrollBar(), &QScrollBar::actionTriggered, this,
                [this, isTarget] { targetLeads_ = isTarget; });
        connect(side->verticalScrollBar(), &QScrollBar::valueChanged, this, [this, isTarget, followSoon] {
            if (targetLeads_ == isTarget) followSoon();
        });
    }
    connect(&source, &SourceEdit::textChanged, this, [this] { targetLeads_ = false; });
    connect(&target, &TargetEdit::sheetChanged, this, [this, followSoon] {
        if (!targetLeads_) followSoon();
    });
}

bool ScrollFollower::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::FocusIn) targetLeads_ = watched == &target_;
    return false;
}

void ScrollFollower::follow() {
    const QScrollBar& leading = *(targetLeads_ ? target_.verticalScrollBar() : source_.verticalScrollBar());
    QScrollBar& following = *(targetLeads_ ? source_.verticalScrollBar() : target_.verticalScrollBar());
    if (leading.maximum() == 0) return;
    if (leading.value() == 0) return following.setValue(0);
    if (leading.value() == leading.maximum()) return following.setValue(following.maximum());
    if (targetLeads_)
        source_.scrollTo(source_.asShown(placeInSource(target_.sheet(), target_.firstVisiblePosition())));
    else
        target_.scrollTo(placeInTarget(target_.sheet(), source_.inText(source_.firstVisiblePosition())));
}

}  // namespace dragoman::gui
