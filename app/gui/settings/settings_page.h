#pragma once

#include "app/gui/parts/tabbed_page.h"
#include "app/gui/state/local_server.h"
#include "app/gui/state/project_store.h"

namespace dragoman::gui {

class SettingsPage : public TabbedPage {
    Q_OBJECT

public:
    SettingsPage(SettingsStore& settings, ProjectStore& projects, DeviceList& devices,
                 const LocalServer& server);
};

}  // namespace dragoman::gui
