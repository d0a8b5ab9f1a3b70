#pragma once

#include <QScrollArea>

#include "app/gui/device_list.h"
#include "app/gui/settings_store.h"

namespace dragoman::gui {

/// Search, precision and threads. A change applies at once.
class SettingsPage : public QScrollArea {
public:
    SettingsPage(SettingsStore& settings, DeviceList& devices, const Folders& folders);
};

}  // namespace dragoman::gui
