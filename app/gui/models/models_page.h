#pragma once

#include <QWidget>

#include "app/gui/state/loaded_models.h"

namespace dragoman::gui {

/// The installed models, those that can be downloaded, and the way in for others.
class ModelsPage : public QWidget {
    Q_OBJECT

public:
    ModelsPage(LibraryController& library, LoadedModels& loaded, SettingsStore& settings);
};

}  // namespace dragoman::gui
