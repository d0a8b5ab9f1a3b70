#include "app/gui/parts/toast.h"

#include <QAccessible>
#include <QEvent>
#include <QGraphicsOpacityEffect>

#include "app/gui/parts/style.h"

namespace dragoman::gui {
namespace {

constexpr int fadingMilliseconds = 400;
constexpr int standingMilliseconds = 2500;
constexpr int millisecondsPerLetter = 40;
constexpr int millisecondsForAction = 5000;
// It clears the buttons at the foot of a page.
constexpr int heightAboveFoot = 84;

}  // namespace

Toast::Toast(QWidget* window) : QFrame(window), text_(plainLabel()), action_(makeButton({}, "toastAction")) {
    setProperty("look", "toast");
    text_->setObjectName("toast");
    text_->setWordWrap(true);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(16, 9, 16, 9);
    layout->setSpacing(14);
    layout->addWidget(text_);
    layout->addWidget(action_);

    setGraphicsEffect(new QGraphicsOpacityEffect);
    fading_.setTargetObject(graphicsEffect());
    fading_.setPropertyName("opacity");
    fading_.setDuration(fadingMilliseconds);
    fading_.setStartValue(1.0);
    fading_.setEndValue(0.0);
    connect(&fading_, &QPropertyAnimation::finished, this, &QWidget::hide);
    connect(&standing_, &QTimer::timeout, this, [this] {
        if (underMouse() || action_->hasFocus()) return;
        standing_.stop();
        fading_.start();
    });
    connect(action_, &QPushButton::clicked, this, [this] {
        hide();
        std::exchange(onAction_, {})();
    });
    window->installEventFilter(this);
}

void Toast::say(QWidget& sender, Notice notice) {
    auto* toast = sender.window()->findChild<Toast*>({}, Qt::FindDirectChildrenOnly);
    if (toast == nullptr) toast = new Toast(sender.window());
    toast->sender_ = &sender;
    toast->text_->setText(notice.text);
    toast->action_->setText(notice.action);
    toast->action_->setVisible(!notice.action.isEmpty());
    toast->onAction_ = std::move(notice.onAction);
    toast->setAttribute(Qt::WA_TransparentForMouseEvents, !toast->onAction_);
    toast->fading_.stop();
    toast->graphicsEffect()->setProperty("opacity", 1.0);
    toast->standing_.start(standingMilliseconds +
                           millisecondsPerLetter * static_cast<int>(notice.text.size()) +
                           (toast->onAction_ ? millisecondsForAction : 0));
    toast->show();
    toast->place();
    toast->setAccessibleName(notice.text);
    QAccessibleEvent alert(toast, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

void Toast::withdraw(const QWidget& sender) {
    auto* toast = sender.window()->findChild<Toast*>({}, Qt::FindDirectChildrenOnly);
    if (toast != nullptr && toast->sender_ == &sender && toast->onAction_) toast->hide();
}

void Toast::place() {
    const QRect room = parentWidget()->rect();
    text_->setFixedWidth(
        std::min(text_->fontMetrics().size(0, text_->text()).width() + 2, room.width() * 2 / 3));
    layout()->activate();
    resize(sizeHint().width(), heightForWidth(sizeHint().width()));
    move(room.center().x() - width() / 2, room.bottom() - heightAboveFoot - height());
    raise();
}

bool Toast::eventFilter(QObject* /*window*/, QEvent* event) {
    if (event->type() == QEvent::Resize && isVisible()) place();
    return false;
}

}  // namespace dragoman::gui
