#include "app/gui/translate/device_button.h"

#include <QEvent>
#include <QMenu>
#include <QWidgetAction>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "platform/core_count.h"

namespace dragoman::gui {
namespace {

QAction* remarkAction(const QString& text, QMenu* menu) {
    QLabel* label = quietLabel(text);
    label->setWordWrap(true);
    label->setContentsMargins(12, 5, 12, 5);
    label->setMinimumWidth(300);
    auto* action = new QWidgetAction(menu);
    action->setText(text);
    action->setDefaultWidget(label);
    action->setEnabled(false);
    return action;
}

}  // namespace

DeviceButton::DeviceButton(ModelController& models, SettingsStore& settings)
    : models_(models), settings_(settings), devices_(models.devices()) {
    setObjectName("device");
    setProperty("look", "status");
    setMenu(new QMenu(this));
    menu()->installEventFilter(this);
    connect(menu(), &QMenu::aboutToShow, this, [this] {
        fillMenu();
        devices_.refresh();
    });
    connect(&devices_, &DeviceList::changed, this, &DeviceButton::fillMenu);
    connect(&settings, &SettingsStore::changed, this, &DeviceButton::showLabel);
    connect(&models, &ModelController::changed, this, [this] {
        if (std::exchange(identity_, models_.identity()) != models_.identity())
            used_ = models_.plannedDevices();
        showLabel();
    });
    showLabel();
}

// The menu grows when the GPUs have been found, and must then grow upward.
bool DeviceButton::eventFilter(QObject* /*receiver*/, QEvent* event) {
    if (event->type() == QEvent::Show || event->type() == QEvent::Resize)
        menu()->move(mapToGlobal(QPoint(0, -menu()->height())));
    return false;
}

void DeviceButton::showDevices(DevicesUsed used) {
    used_ = std::move(used);
    showLabel();
}

DeviceChoice DeviceButton::chosen() const {
    const std::vector<Route::Leg>& legs = models_.chosenRoute().legs;
    return settings_.current().deviceFor(legs.empty() ? "" : legs.front().model.name);
}

void DeviceButton::showLabel() {
    const std::string hosts = models_.chosenRoute().hosts();
    setEnabled(hosts.empty());
    if (!hosts.empty()) return setText(tr("Remote"));
    const Settings& settings = settings_.current();
    QStringList devices;
    QStringList details{tr("Choose the device for this model")};
    if (used_.hasCpu || (used_.cards.empty() && chosen().kind != DeviceChoice::Kind::Gpu)) {
        devices += tr("CPU");
        details += tr("On the CPU: %1, %2")
                       .arg(counted(settings.threads > 0 ? settings.threads : usableCores(), Noun::Thread),
                            textOf(std::string(nameOf(settings.precision))));
    }
    if (!used_.cards.empty() || devices.empty())
        devices += used_.cards.empty() ? tr("GPU")
                   : used_.cards.size() > 1
                       ? counted(std::ssize(used_.cards), Noun::Gpu)
                       : tr("GPU %1 · %2").arg(used_.cards[0].index).arg(textOf(used_.cards[0].name));
    if (!used_.cards.empty())
        details += tr("On a GPU: %1").arg(textOf(std::string(nameOf(used_.gpuPrecision))));
    setToolTip(details.join('\n'));
    setText(devices.join(" + ").replace('&', "&&"));
}

void DeviceButton::fillMenu() {
    menu()->clear();
    const Settings& settings = settings_.current();
    if (const Route& route = models_.chosenRoute(); !route.legs.empty()) {
        menu()->addAction(remarkAction(tr("Run %1 on").arg(textOf(route.name())), menu()));
        const auto hasFor = [&](const std::optional<DeviceChoice>& choice, const Route::Leg& leg) {
            return settings.modelDevices.contains(leg.model.name)
                       ? settings.deviceFor(leg.model.name) == choice
                       : !choice;
        };
        const auto add = [&](const QString& label, const std::optional<DeviceChoice>& choice) {
            QAction* action =
                addChoice(*menu(), label, std::ranges::all_of(route.legs, std::bind_front(hasFor, choice)));
            connect(action, &QAction::triggered, this, [this, choice] { models_.moveTo(choice); });
            return action;
        };
        add(tr("As in Settings: %1").arg(devices_.labelOf(settings.device)), {});
        for (const DeviceList::Option& option : devices_.options(chosen()))
            add(option.label, option.choice)->setEnabled(option.isUsable);
    }
    menu()->addAction(remarkAction(devices_.remarks().join('\n'), menu()));
    menu()->addSeparator();
    menu()->addAction(tr("Precision, threads and self-test…"), this, &DeviceButton::settingsWanted);
}

}  // namespace dragoman::gui
