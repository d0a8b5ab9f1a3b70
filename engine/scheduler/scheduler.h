#pragma once

#include <condition_variable>
#include <thread>

#include "engine/scheduler/model_queue.h"

namespace dragoman {

/// Runs the jobs of all models, from a queue for each model, direction and priority. On a device one queue at
/// a time has the turn. A queue that loses it keeps all that it has in flight.
///
/// Any thread may use it. Its own threads start as they are needed, and sleep when there is no work.
class Scheduler {
public:
    using Clock = ModelQueue::Clock;

    explicit Scheduler(std::size_t cachedSentences = 0) : cache_(cachedSentences) {}
    /// Cancels what is left.
    ~Scheduler();

    void submit(std::shared_ptr<const Model> model, Job job, JobListener listener);

    /// While the result exists, jobs wait, but can be cancelled. It waits for the running tasks to end.
    [[nodiscard]] std::shared_ptr<void> pause();
    bool isPaused();

    /// When a model's last job ended. The end of time while it has one.
    Clock::time_point lastUseOf(const PreparedModel& prepared);
    /// Frees all that it keeps for models that are gone, and the CPU's working memory for those idle since
    /// then.
    void freeIdle(Clock::time_point since);
    /// Frees what an idle model has on GPUs, and says whether it was meant for any.
    bool leaveGpus(const PreparedModel& prepared);

private:
    using Queues = std::list<ModelQueue>;

    // All but work() need the lock.
    Queues takeIdle(const std::function<bool(const ModelQueue&)>& isUnwanted);
    bool isSuperseded(const ModelQueue& queue) const;
    void work();
    /// Makes tasks of all that can be done now, and finds threads for them.
    void dispatch(std::size_t threadsAtHand = 0);
    void passTurn(int device, Clock::time_point now);

    std::mutex mutex_;
    std::condition_variable hasTask_;
    std::condition_variable isQuiet_;
    SentenceCache cache_;
    Queues queues_;                              // the most recently used first
    std::map<int, Clock::time_point> lastOwed_;  // by device: when a lower priority was last given its share
    std::deque<Task> ready_;
    std::size_t tasks_ = 0;  // ready or running
    int pauses_ = 0;
    bool isClosing_ = false;
    std::vector<std::jthread> threads_;
};

}  // namespace dragoman
