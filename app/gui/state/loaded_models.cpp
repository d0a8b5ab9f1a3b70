#include "app/gui/state/loaded_models.h"

namespace dragoman::gui {

LoadedModels::LoadedModels(const LibraryController& library, const SettingsStore& settings,
                           Translator& translator, DeviceList& devices)
    : library_(library), settings_(settings), translator_(translator), devices_(devices) {
    connect(&library, &LibraryController::changed, this, &LoadedModels::follow);
    connect(&settings, &SettingsStore::changed, this, &LoadedModels::follow);
    connect(&idleCheck_, &QTimer::timeout, this, [this] { unloadIdle(ModelPool::Clock::now()); });
    connect(&worker_, &Worker::noticed, this, &LoadedModels::noticed);
    idleCheck_.start(std::chrono::seconds(20));
}

void LoadedModels::announce() {
    translator_.tidy();
    Q_EMIT changed();
}

ModelRequest LoadedModels::requestFor(const InstalledModel& model, const Direction& direction) const {
    const Settings& settings = settings_.current();
    return {.folder = model.folder,
            .cacheFolder = library_.folders().cache,
            .direction = direction,
            .precision = settings.precision,
            .threads = settings.threads,
            .device = settings.deviceFor(model.name),
            .gpus = devices_.gpus()};
}

std::vector<ModelRequest> LoadedModels::requestsFor(const Route& route) const {
    std::vector<ModelRequest> requests;
    requests.reserve(route.legs.size());
    for (const Route::Leg& leg : route.legs) requests.push_back(requestFor(leg.model, leg.direction));
    return requests;
}

std::uint64_t LoadedModels::bytesOf(const InstalledModel& model) const {
    std::uint64_t bytes = 0;
    for (const ModelPool::Resident& each : pool_.residents())
        bytes += each.folder == model.folder ? each.bytes : 0;
    return bytes;
}

void LoadedModels::follow() {
    const Settings& settings = settings_.current();
    const std::vector<InstalledModel>& installed = library_.installed();
    for (const ModelPool::Resident& each : pool_.residents()) {
        const auto model = std::ranges::find(installed, each.folder, &InstalledModel::folder);
        if (model == installed.end() || !model->problem.empty()) pool_.unload(each.folder);
    }
    pool_.setBudget(static_cast<std::uint64_t>(settings.memoryMegabytes) * 1'000'000);
    std::erase_if(preloaded_,
                  [&](const std::string& name) { return std::ranges::count(settings.preloaded, name) == 0; });
    for (const InstalledModel& model : installed)
        if (model.problem.empty() && std::ranges::count(settings.preloaded, model.name) > 0 &&
            preloaded_.insert(model.name).second)
            load(model);
    announce();
}

void LoadedModels::load(const InstalledModel& model) {
    waiting_.push_back(requestFor(model));
    if (waiting_.size() == 1) loadNext();
}

void LoadedModels::loadNext() {
    const auto finish = [this] {
        waiting_.pop_front();
        if (!waiting_.empty()) loadNext();
        announce();
    };
    worker_.start(
        [this, finish, request = waiting_.front()](const Progress& progress) -> Worker::Sequel {
            pool_.preload(request, progress);
            return finish;
        },
        [this, finish](const QString& message) {
            finish();
            Q_EMIT noticed(message);
        });
}

void LoadedModels::unload(const InstalledModel& model) {
    pool_.unload(model.folder);
    announce();
}

void LoadedModels::unloadIdle(ModelPool::Clock::time_point now) {
    const Settings& settings = settings_.current();
    if (settings.idleMinutes == 0) return;
    std::vector<fs::path> spared;
    spared.reserve(settings.preloaded.size());
    for (const std::string& name : settings.preloaded) spared.push_back(library_.folder() / name);
    const std::size_t before = pool_.residents().size();
    pool_.unloadIdleSince(now - std::chrono::minutes(settings.idleMinutes), spared);
    if (pool_.residents().size() != before) announce();
}

}  // namespace dragoman::gui
