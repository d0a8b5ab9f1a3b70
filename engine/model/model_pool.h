#pragma once

#include <chrono>
#include <condition_variable>
#include <list>

#include "engine/model/model.h"

namespace dragoman {

/// The models that are loaded, kept within a memory budget. To unload one is only to let go of it: a job that
/// has it goes on, and the next request loads it again. Any thread may use the pool.
class ModelPool {
public:
    using Clock = std::chrono::steady_clock;
    using Models = std::vector<std::shared_ptr<const Model>>;

    struct Loaded {
        fs::path folder;
        std::shared_ptr<const PreparedModel> prepared;
        Clock::time_point lastUse;
        DevicesUsed devices;
    };

    /// 0 is half of the computer's memory.
    void setBudget(std::uint64_t bytes);
    std::uint64_t budget() const;
    /// Unloads what is over the budget, but for models in use and those last asked for. Says whether it did.
    bool trim();

    // As Engine::load(), find() and preload().
    Models acquire(const std::vector<ModelRequest>& requests, const Progress& progress = {});
    Models find(const std::vector<ModelRequest>& requests);
    std::shared_ptr<const PreparedModel> preload(const ModelRequest& request, const Progress& progress = {});

    void unload(const fs::path& folder);
    void noteOnCpu(const fs::path& folder);
    /// The most recently used first.
    std::vector<Loaded> loaded() const;
    bool isLoading(const fs::path& folder) const;

private:
    struct Entry : Loaded {
        std::list<std::pair<ModelRequest, std::shared_ptr<const Model>>> directions;  // the newest first
    };

    /// Whoever comes second for a folder waits, and does not prepare the model again.
    std::shared_ptr<void> takeTurn(const fs::path& folder, const std::stop_token& stop);
    std::shared_ptr<const PreparedModel> prepare(const ModelRequest& request,
                                                 const std::vector<ModelRequest>& needed,
                                                 const Progress& progress);
    // These need the lock.
    Entry* touch(const ModelRequest& request);
    std::shared_ptr<const Model> lookUp(const ModelRequest& request);
    bool makeRoom(std::uint64_t bytes, const std::vector<ModelRequest>& needed);

    mutable std::mutex mutex_;
    std::condition_variable_any loadEnded_;
    std::set<fs::path> loading_;
    std::uint64_t budget_ = 0;
    std::list<Entry> entries_;  // the most recently used first
    std::vector<ModelRequest> lastNeeded_;
};

}  // namespace dragoman
