#include "engine/api/engine.h"

#include "engine/bitext/glossary_files.h"
#include "engine/library/given_model.h"
#include "engine/model/model_pool.h"
#include "engine/remote/remote_model.h"
#include "engine/scheduler/local_translator.h"

namespace dragoman {
namespace {

constexpr std::chrono::milliseconds idleCheckInterval(500);
// Working memory on the CPU otherwise stays as large as the largest job made it.
constexpr std::chrono::seconds workingMemoryTime(3);

bool isRemote(const std::vector<ModelRequest>& requests) {
    return !requests.empty() && requests.front().connection.isRemote();
}

}  // namespace

struct Engine::Parts {
    struct KnownGlossary {
        std::string stamp;
        std::shared_ptr<const Glossary> glossary;
    };

    EngineSettings settings;
    std::mutex mutex;  // for the next four, and the remote models
    std::set<std::string> logged;
    IdlePolicy usualPolicy;
    std::map<fs::path, IdlePolicy> policies;
    std::map<Direction, KnownGlossary> glossaries;
    ModelPool pool;
    Scheduler scheduler{settings.cachedSentences};
    std::list<RemoteModel> remotes;
    std::jthread timer;

    RemoteModel& remoteAt(const Connection& connection) {
        const std::lock_guard lock(mutex);
        const auto known = std::ranges::find(remotes, connection, &RemoteModel::connection);
        return known != remotes.end() ? *known
                                      : remotes.emplace_back(connection, std::bind_front(&Parts::log, this));
    }

    void announce() {
        scheduler.freeIdle({});
        if (settings.onLoadedModelsChanged) settings.onLoadedModelsChanged();
    }

    void log(const std::string& message) {
        std::unique_lock lock(mutex);
        const bool isNew = logged.insert(message).second;
        lock.unlock();
        if (isNew && settings.log) settings.log(message);
    }

    Translator translatorOf(const ModelPool::Models& models) {
        SharedSegmentTranslator whole;
        for (const auto& model : models) {
            auto leg = localTranslator(scheduler, model, std::bind_front(&Parts::log, this));
            whole = whole ? pivotOf(std::move(whole), std::move(leg)) : std::move(leg);
        }
        return whole ? Translator(std::move(whole)) : Translator();
    }
};

Engine::Engine(EngineSettings settings) : parts_(new Parts{std::move(settings)}) {
    parts_->timer = std::jthread([this](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any wake;
        while (!wake.wait_for(lock, stop, idleCheckInterval, [&] { return stop.stop_requested(); }))
            retireIdle(Clock::now());
    });
}

Engine::~Engine() {
    parts_->timer = {};
}

Translator Engine::load(const std::vector<ModelRequest>& requests, const Progress& progress) {
    if (Translator known = find(requests)) return known;
    if (isRemote(requests))
        return Translator(
            parts_->remoteAt(requests[0].connection).open(requests[0].direction, progress.stop));
    const ModelPool::Models models = parts_->pool.acquire(requests, progress);
    parts_->announce();
    return parts_->translatorOf(models);
}

Translator Engine::find(const std::vector<ModelRequest>& requests) {
    if (!isRemote(requests)) return parts_->translatorOf(parts_->pool.find(requests));
    SharedSegmentTranslator known = parts_->remoteAt(requests[0].connection).find(requests[0].direction);
    return known ? Translator(std::move(known)) : Translator();
}

InstalledModel Engine::preload(const ModelRequest& request, const Progress& progress) {
    if (request.connection.isRemote()) return parts_->remoteAt(request.connection).describe(progress.stop);
    const auto prepared = parts_->pool.preload(request, progress);
    parts_->announce();
    return {.name = prepared->name(),
            .folder = request.folder,
            .format = prepared->checkpoint().format,
            .languages = prepared->checkpoint().languages};
}

InstalledModel Engine::modelMeant(const std::string& name, const Folders& folders, ModelRequest usual,
                                  const Progress& progress) {
    if (TritonAddress::looksLikeOne(name))
        usual.connection = Connection::of({name});
    else if (auto installed = installedModelMeant(name, folders))
        return std::move(*installed);
    usual.folder = name;
    return preload(usual, progress);
}

void Engine::unload(const fs::path& folder) {
    parts_->pool.unload(folder);
    parts_->announce();
}

std::vector<fs::path> Engine::loadedFolders() const {
    std::vector<fs::path> folders;
    for (const ModelPool::Loaded& each : parts_->pool.loaded()) folders.push_back(each.folder);
    return folders;
}

LoadedModel Engine::stateOf(const fs::path& folder) const {
    LoadedModel state{.isLoading = parts_->pool.isLoading(folder)};
    for (const ModelPool::Loaded& each : parts_->pool.loaded())
        if (each.folder == folder) state = {each.prepared->bytes(), state.isLoading, each.devices};
    return state;
}

std::uint64_t Engine::usualMemoryBudget() {
    return ModelPool().budget();
}

void Engine::setMemoryBudget(std::uint64_t bytes) {
    parts_->pool.setBudget(bytes);
    if (parts_->pool.trim()) parts_->announce();
}

std::uint64_t Engine::memoryBudget() const {
    return parts_->pool.budget();
}

void Engine::setIdlePolicies(const IdlePolicy& usual, std::map<fs::path, IdlePolicy> byFolder) {
    const std::lock_guard lock(parts_->mutex);
    parts_->usualPolicy = usual;
    parts_->policies = std::move(byFolder);
}

void Engine::retireIdle(Clock::time_point now) {
    bool hasChanged = parts_->pool.trim();
    for (const ModelPool::Loaded& each : parts_->pool.loaded()) {
        if (parts_->pool.isLoading(each.folder)) continue;
        std::unique_lock lock(parts_->mutex);
        const IdlePolicy policy =
            parts_->policies.contains(each.folder) ? parts_->policies[each.folder] : parts_->usualPolicy;
        lock.unlock();
        const Clock::time_point lastUse = std::max(each.lastUse, parts_->scheduler.lastUseOf(*each.prepared));
        const auto isDue = [&](std::chrono::milliseconds time) {
            return time.count() > 0 && lastUse <= now - time;
        };
        if (isDue(policy.unloadAfter)) {
            parts_->pool.unload(each.folder);
            hasChanged = true;
        } else if (isDue(policy.leaveGpusAfter) && parts_->scheduler.leaveGpus(*each.prepared)) {
            parts_->pool.noteOnCpu(each.folder);
        }
    }
    parts_->scheduler.freeIdle(now - workingMemoryTime);
    if (hasChanged) parts_->announce();
}

std::shared_ptr<const Glossary> Engine::glossaryFor(const Direction& direction,
                                                    const GlossarySource& source) {
    const std::string stamp =
        fmt::format("{}\n{} {}", source.saved ? stampOfSavedTerms(*source.saved, direction) : "",
                    source.file.string(), fileStatusOf(source.file).stamp.changed.count());
    std::unique_lock lock(parts_->mutex);
    if (const auto& known = parts_->glossaries[direction]; known.stamp == stamp) return known.glossary;
    lock.unlock();
    std::vector<Term> terms = source.saved ? loadSavedTerms(*source.saved, direction) : std::vector<Term>();
    if (!source.file.empty())
        std::ranges::move(importTerms(source.file, direction), std::back_inserter(terms));
    const auto glossary =
        terms.empty() ? nullptr : std::make_shared<Glossary>(std::move(terms), direction.from);
    lock.lock();
    parts_->glossaries[direction] = {stamp, glossary};
    return glossary;
}

Engine::Pause Engine::pause() {
    return parts_->scheduler.pause();
}

bool Engine::isPaused() const {
    return parts_->scheduler.isPaused();
}

void Engine::log(const std::string& message) {
    parts_->log(message);
}

}  // namespace dragoman
