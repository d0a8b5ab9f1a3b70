#pragma once

#include <chrono>
#include <list>

#include "engine/service/model.h"

namespace dragoman {

/// The models that are loaded, kept within a memory budget. To unload one is only to let go of it: a job that
/// has it goes on, and the next request loads it again. Any thread may use the pool.
class ModelPool {
public:
    using Clock = std::chrono::steady_clock;

    struct Resident {
        fs::path folder;
        std::uint64_t bytes = 0;
    };

    /// 0 is half of the computer's memory.
    void setBudget(std::uint64_t bytes);
    std::uint64_t budget() const;

    /// Loads one model, or the two of a chain, unless they are loaded. The least recently used make room, but
    /// these are loaded even if they alone are over the budget.
    ModelChain acquire(const std::vector<ModelRequest>& requests, const Progress& progress = {});
    /// The same without waiting: nothing unless all are loaded, and their files are as they were.
    ModelChain find(const std::vector<ModelRequest>& requests);
    /// Loads a model's weights, in no direction yet.
    std::shared_ptr<const PreparedModel> preload(const ModelRequest& request, const Progress& progress = {});

    void unload(const fs::path& folder);
    /// Unloads what has not been asked for since then, except for the models in `spared`.
    void unloadIdleSince(Clock::time_point time, const std::vector<fs::path>& spared = {});
    std::vector<Resident> residents() const;

private:
    struct Entry {
        fs::path folder;
        std::shared_ptr<const PreparedModel> prepared;
        std::list<std::pair<ModelRequest, std::shared_ptr<const Model>>> directions;  // the newest first
        Clock::time_point lastUse;
    };

    std::shared_ptr<const PreparedModel> prepare(const ModelRequest& request,
                                                 const std::vector<ModelRequest>& needed,
                                                 const Progress& progress);
    /// These need the lock.
    Entry* touch(const ModelRequest& request);
    std::shared_ptr<const Model> lookUp(const ModelRequest& request);
    void makeRoom(std::uint64_t bytes, const std::vector<ModelRequest>& needed);

    mutable std::mutex mutex_;
    std::uint64_t budget_ = 0;
    std::list<Entry> entries_;  // the most recently used first
};

}  // namespace dragoman
