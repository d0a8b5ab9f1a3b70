#include "app/gui/state/loaded_models.h"

#include "app/gui/parts/wording.h"

namespace dragoman::gui {

LoadedModels::LoadedModels(const LibraryController& library, const SettingsStore& settings,
                           DeviceList& devices)
    : library_(library),
      settings_(settings),
      devices_(devices),
      engine_({.cachedSentences = 500,  // few, since each keystroke adds one
               .log = [this](const std::string& message) { Q_EMIT logged(asSentence(message)); },
               .onLoadedModelsChanged =
                   [this] { QMetaObject::invokeMethod(this, [this] { Q_EMIT changed(); }); }}) {
    connect(&library, &LibraryController::changed, this, &LoadedModels::follow);
    connect(&settings, &SettingsStore::changed, this, &LoadedModels::follow);
    connect(&worker_, &Worker::noticed, this, &LoadedModels::noticed);
    // A model chooses its device when it loads.
    connect(&devices, &DeviceList::retested, this, [this] {
        for (const fs::path& folder : engine_.loadedFolders()) engine_.unload(folder);
        preloaded_.clear();
        follow();
    });
}

ModelRequest LoadedModels::requestFor(const InstalledModel& model) const {
    const Settings& settings = settings_.current();
    return {.folder = model.folder,
            .cacheFolder = library_.folders().cache,
            .precision = settings.precision,
            .threads = settings.threads,
            .device = settings.deviceFor(model.name),
            .gpus = devices_.gpus(),
            .gpuPrecision = settings.int8OnGpu ? std::optional(Precision::Int8) : std::nullopt};
}

std::vector<ModelRequest> LoadedModels::requestsFor(const Route& route) const {
    return route.requests(std::bind_front(&LoadedModels::requestFor, this));
}

void LoadedModels::follow() {
    const Settings& settings = settings_.current();
    const std::vector<InstalledModel>& installed = library_.installed();
    for (const fs::path& folder : engine_.loadedFolders()) {
        const auto model = std::ranges::find(installed, folder, &InstalledModel::folder);
        if (model == installed.end() || !model->problem.empty()) engine_.unload(folder);
    }
    engine_.setMemoryBudget(static_cast<std::uint64_t>(settings.memoryMegabytes) * 1'000'000);
    std::map<fs::path, IdlePolicy> kept;
    for (const std::string& name : settings.preloaded) kept[library_.folder() / name] = {};
    engine_.setIdlePolicies({std::chrono::minutes(settings.idleMinutes)}, std::move(kept));
    std::erase_if(preloaded_,
                  [&](const std::string& name) { return std::ranges::count(settings.preloaded, name) == 0; });
    for (const InstalledModel& model : installed)
        if (model.problem.empty() && !model.isRemote() &&
            std::ranges::count(settings.preloaded, model.name) > 0 && preloaded_.insert(model.name).second)
            load(model);
    Q_EMIT changed();
}

void LoadedModels::load(const InstalledModel& model) {
    waiting_.push_back(requestFor(model));
    if (waiting_.size() == 1) loadNext();
}

void LoadedModels::loadNext() {
    const auto finish = [this] {
        waiting_.pop_front();
        if (!waiting_.empty()) loadNext();
    };
    worker_.start(
        [this, finish, request = waiting_.front()](const Progress& progress) -> Worker::Continuation {
            engine_.preload(request, progress);
            return finish;
        },
        [this, finish](const QString& message) {
            finish();
            Q_EMIT noticed(message);
        });
}

}  // namespace dragoman::gui
