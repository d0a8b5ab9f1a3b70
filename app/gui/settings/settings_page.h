#pragma once

#include <QScrollArea>

#include "app/gui/state/local_server.h"

namespace dragoman::gui {

/// All the settings. A change applies at once.
class SettingsPage : public QScrollArea {
    Q_OBJECT

public:
    SettingsPage(SettingsStore& settings, DeviceList& devices, const LocalServer& server,
                 const Folders& folders);
};

}  // namespace dragoman::gui
