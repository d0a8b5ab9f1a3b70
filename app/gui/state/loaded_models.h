#pragma once

#include <deque>

#include "app/gui/state/device_list.h"
#include "app/gui/state/library_controller.h"
#include "app/gui/state/settings_store.h"
#include "engine/api/engine.h"

namespace dragoman::gui {

/// Runs the engine as the settings say: its budget, what is loaded at the start, and when idle models go.
class LoadedModels : public QObject {
    Q_OBJECT

public:
    LoadedModels(const LibraryController& library, const SettingsStore& settings, DeviceList& devices);

    DeviceList& devices() const { return devices_; }

    Engine& engine() { return engine_; }
    ModelRequest requestFor(const InstalledModel& model) const;
    std::vector<ModelRequest> requestsFor(const Route& route) const;

    /// 0 if it is not loaded.
    std::uint64_t bytesOf(const InstalledModel& model) const { return engine_.stateOf(model.folder).bytes; }
    void load(const InstalledModel& model);

Q_SIGNALS:
    void changed();
    void noticed(const QString& message);
    /// The engine's own messages, which pages also get with their jobs.
    void logged(const QString& message);

private:
    void follow();
    void loadNext();

    const LibraryController& library_;
    const SettingsStore& settings_;
    DeviceList& devices_;
    Engine engine_;
    std::set<std::string> preloaded_;  // once each, so that unloading one by hand holds
    std::deque<ModelRequest> waiting_;
    Worker worker_;
};

}  // namespace dragoman::gui
