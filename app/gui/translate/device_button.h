#pragma once

#include <QPushButton>

#include "app/gui/state/model_controller.h"

namespace dragoman::gui {

/// Says where the chosen model runs. Its menu moves that model to another device.
class DeviceButton : public QPushButton {
    Q_OBJECT

public:
    DeviceButton(ModelController& models, SettingsStore& settings);

    /// Where a job has run, which is not always where it was meant to.
    void showDevices(DevicesUsed used);

Q_SIGNALS:
    void settingsWanted();

protected:
    bool eventFilter(QObject* receiver, QEvent* event) override;

private:
    DeviceChoice chosen() const;
    void showLabel();
    void fillMenu();

    ModelController& models_;
    SettingsStore& settings_;
    DeviceList& devices_;
    std::string identity_;
    DevicesUsed used_;
};

}  // namespace dragoman::gui
