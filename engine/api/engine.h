#pragma once

#include <map>

#include "engine/api/errors.h"
#include "engine/api/routing.h"
#include "engine/api/source_finder.h"
#include "engine/api/translator.h"
#include "engine/support/folders.h"

namespace dragoman {

struct EngineSettings {
    /// At least so many recent sentences are remembered, and at most twice that. Long typed text raises it.
    std::size_t cachedSentences = 30000;
    // These two are called on any thread.
    /// For what the user should know although the work goes on. Each message comes once, and holds no user's
    /// text.
    std::function<void(const std::string& message)> log;
    std::function<void()> onLoadedModelsChanged;
};

/// What becomes of a model that has had no work for so long. 0 is never.
struct IdlePolicy {
    std::chrono::milliseconds unloadAfter{};
    /// It comes back with its next job.
    std::chrono::milliseconds leaveGpusAfter = std::chrono::minutes(5);
};

struct LoadedModel {
    std::uint64_t bytes = 0;  // 0 if it is not loaded
    bool isLoading = false;
    DevicesUsed devices;  // where it was last meant to run
};

/// Where a job's terms come from. Those of the file count over the saved ones.
struct GlossarySource {
    std::optional<Folders> saved;
    std::filesystem::path file;
};

/// The one way into the engine for every front end. It loads models, keeps them within a memory budget,
/// unloads those that are idle, and schedules all their jobs. Any thread may use it.
class Engine {
public:
    using Clock = std::chrono::steady_clock;
    /// While one exists, jobs wait, but can be cancelled.
    using Pause = std::shared_ptr<void>;

    explicit Engine(EngineSettings settings = {});
    /// Cancels the jobs that are left.
    ~Engine();

    /// Loads one model, or the two of a pivot, unless they are loaded. The least recently used make room, but
    /// these are loaded even if they alone are over the budget.
    Translator load(const std::vector<ModelRequest>& requests, const Progress& progress = {});
    /// The same without waiting: nothing unless all are loaded, and their files are as they were.
    Translator find(const std::vector<ModelRequest>& requests);
    /// Loads a model's weights, in no direction yet, and gives its name, folder and languages.
    InstalledModel preload(const ModelRequest& request, const Progress& progress = {});
    /// What a user means by a model: an installed one, a Triton address, or a path, which is loaded as
    /// `usual` says.
    InstalledModel modelMeant(const std::string& name, const Folders& folders, ModelRequest usual,
                              const Progress& progress = {});
    /// A job or a translator that has the model goes on, and the next load() loads it again.
    void unload(const std::filesystem::path& folder);

    std::vector<std::filesystem::path> loadedFolders() const;
    LoadedModel stateOf(const std::filesystem::path& folder) const;

    /// Half of the computer's memory.
    static std::uint64_t usualMemoryBudget();
    /// 0 is the usual one.
    void setMemoryBudget(std::uint64_t bytes);
    std::uint64_t memoryBudget() const;
    void setIdlePolicies(const IdlePolicy& usual, std::map<std::filesystem::path, IdlePolicy> byFolder = {});
    /// Follows the policies and the budget as if it were `now`. The engine does this by itself, twice a
    /// second.
    void retireIdle(Clock::time_point now);

    /// Null if there are no terms. It is read again only when a file has changed.
    std::shared_ptr<const Glossary> glossaryFor(const Direction& direction, const GlossarySource& source);

    /// Waits for the work in hand to step aside.
    [[nodiscard]] Pause pause();
    bool isPaused() const;

    void log(const std::string& message);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace dragoman
