#pragma once

#include "engine/scheduler/active_job.h"
#include "engine/scheduler/model_runtime.h"

namespace dragoman {

/// A piece of work for one of the scheduler's threads.
struct Task {
    /// Without the scheduler's lock.
    std::function<void()> run;
    /// With it, and with what run() threw. Optional.
    std::function<void(const std::exception_ptr&)> finish;
};

/// The jobs of one priority for one direction of a model, whose segments share the batches of its lanes. It
/// only hands out tasks. Every call needs the scheduler's lock.
class ModelQueue {
public:
    using Clock = std::chrono::steady_clock;

    /// Its place in the sharing of its device, which is the scheduler's to keep.
    struct Turn {
        Clock::time_point waitingSince;
        std::optional<Clock::time_point> heldUntil;
        bool isOwed = false;  // it is not overtaken
    };

    ModelQueue(const ActiveJob& first, std::shared_ptr<ModelRuntime> runtime, SentenceCache& cache);

    bool takes(const ActiveJob& job) const;
    void add(std::shared_ptr<ActiveJob> job);

    Priority priority() const { return priority_; }
    const std::shared_ptr<ModelRuntime>& runtime() const { return runtime_; }
    bool hasJobs() const { return !jobs_.empty(); }
    bool isIdle() const { return !hasJobs() && tasks_ == 0; }
    bool isOrphaned() const { return model_.expired(); }
    Clock::time_point lastUse() const { return lastUse_; }
    Searcher* searcher() const { return searcher_.get(); }

    /// One that tells of a job's end.
    std::optional<Task> nextEnding();
    /// Text work or a lane's turn, as far as the queue's threads are not all in use.
    std::optional<Task> nextWork();

    /// What its device has thrown since the last call.
    std::exception_ptr takeDeviceFault() { return std::exchange(deviceFault_, {}); }
    bool hasDeviceFault() const { return deviceFault_ != nullptr; }
    void failJobs(const std::exception_ptr& cause);
    /// Gives up its lanes and their memory, once no task is running. Segments that were begun start again.
    std::unique_ptr<Searcher> close();

    Turn turn;
    /// On a GPU that queues with work have filled.
    std::optional<Clock::time_point> waitsForRoomUntil;

private:
    SearchOptions optionsFor(const Model& model) const;
    Task counted(Index threads, Task task);
    Task open();
    Task textWork(const std::shared_ptr<ActiveSegment>& segment);
    Task laneWork(const Searcher::Claim& claim, Index threads);
    void enqueue(const std::shared_ptr<ActiveSegment>& segment, bool goesFirst);
    void complete(const ActiveSegment& segment);

    std::weak_ptr<const Model> model_;
    Priority priority_;
    TranslationOptions options_;  // of which `raw`, `threads` and `batch` hold for all jobs
    SentenceCache& cache_;
    std::shared_ptr<ModelRuntime> runtime_;
    std::unique_ptr<Searcher> searcher_;
    std::exception_ptr deviceFault_;

    std::list<std::shared_ptr<ActiveJob>> jobs_;             // whoever has waited longest for a turn is first
    std::deque<std::shared_ptr<ActiveSegment>> answered_;    // their searches are over
    std::map<std::size_t, std::vector<Hypothesis>> drafts_;  // of typed text: by position, the newest first
    Index threads_ = 1;
    Index busyThreads_ = 0;
    int tasks_ = 0;
    Index beginning_ = 0;  // segments whose first text work is running
    Clock::time_point lastUse_ = Clock::now();
};

}  // namespace dragoman
