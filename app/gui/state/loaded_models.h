#pragma once

#include <QTimer>

#include "app/gui/state/device_list.h"
#include "app/gui/state/library_controller.h"
#include "app/gui/state/settings_store.h"
#include "engine/library/routing.h"
#include "engine/service/model_pool.h"
#include "engine/service/translator.h"

namespace dragoman::gui {

/// Runs the pool as the settings say: its budget, what is loaded at the start, and when idle models go.
class LoadedModels : public QObject {
    Q_OBJECT

public:
    LoadedModels(const LibraryController& library, const SettingsStore& settings, Translator& translator,
                 DeviceList& devices);

    DeviceList& devices() const { return devices_; }

    /// Whoever loads a model into it calls announce().
    ModelPool& pool() { return pool_; }
    void announce();
    ModelRequest requestFor(const InstalledModel& model, const Direction& direction = {}) const;
    std::vector<ModelRequest> requestsFor(const Route& route) const;

    /// 0 if it is not loaded.
    std::uint64_t bytesOf(const InstalledModel& model) const;
    void load(const InstalledModel& model);
    void unload(const InstalledModel& model);
    /// As if it were that time.
    void unloadIdle(ModelPool::Clock::time_point now);

Q_SIGNALS:
    void changed();
    void noticed(const QString& message);

private:
    void follow();
    void loadNext();

    const LibraryController& library_;
    const SettingsStore& settings_;
    Translator& translator_;
    DeviceList& devices_;
    ModelPool pool_;
    std::set<std::string> preloaded_;  // once each, so that unloading one by hand holds
    std::deque<ModelRequest> waiting_;
    QTimer idleCheck_;
    Worker worker_;
};

}  // namespace dragoman::gui
