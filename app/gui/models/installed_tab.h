#pragma once

#include "app/gui/models/model_card.h"
#include "app/gui/state/loaded_models.h"

class QLabel;

namespace dragoman::gui {

/// The installed models and the paused downloads, with what can be done to each.
class InstalledTab : public QWidget {
    Q_OBJECT

public:
    InstalledTab(LibraryController& library, LoadedModels& loaded, SettingsStore& settings);

private:
    void showModels();
    CardContent cardOf(const InstalledModel& model);
    CardContent cardOf(const StagingFolder::Unfinished& download);
    std::vector<CardContent::Action> menuOf(const InstalledModel& model);
    CardContent::Action measuring(const InstalledModel& model);
    void renameModel(const std::string& name);
    void exportModel(const std::string& name);

    LibraryController& library_;
    LoadedModels& loaded_;
    SettingsStore& settings_;
    std::string toRemove_;  // the model whose removal waits to be confirmed
    CardList* cards_;
    QLabel* footer_;
};

}  // namespace dragoman::gui
