#pragma once

#include "app/gui/parts/tabbed_page.h"
#include "app/gui/state/loaded_models.h"

namespace dragoman::gui {

/// The installed models, those that can be downloaded, and the way in for others.
class ModelsPage : public TabbedPage {
    Q_OBJECT

public:
    ModelsPage(LibraryController& library, LoadedModels& loaded, SettingsStore& settings);

Q_SIGNALS:
    void languagesWanted();
};

}  // namespace dragoman::gui
