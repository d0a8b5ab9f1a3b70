#include "engine/scheduler/scheduler.h"

#include "engine/scheduler/device_recovery.h"
#include "platform/memory.h"

namespace dragoman {
namespace {

using namespace std::chrono_literals;

// Among queues of one priority. Long turns keep a model's weights in the processor's cache.
constexpr auto shortTurn = 20ms;
constexpr auto longTurn = 500ms;
// A queue that higher priorities have kept waiting for so long is owed a short turn.
constexpr auto maxWait = 150ms;
// That keep their lanes and the memory of those. A model can have thousands of directions.
constexpr int maxIdleQueues = 8;

}  // namespace

Scheduler::~Scheduler() {
    std::unique_lock lock(mutex_);
    isClosing_ = true;
    for (ModelQueue& queue : queues_) queue.failJobs(std::make_exception_ptr(Cancelled()));
    dispatch();
    isQuiet_.wait(lock, [this] { return tasks_ == 0; });
    hasTask_.notify_all();
}

void Scheduler::submit(std::shared_ptr<const Model> model, Job job, JobListener listener) {
    const auto active = std::make_shared<ActiveJob>(std::move(model), std::move(job), std::move(listener));
    active->onCancel.emplace(active->job.stop, [this, own = active.get()] {
        const std::lock_guard lock(mutex_);
        own->fail(std::make_exception_ptr(Cancelled()));
        dispatch();
    });
    const Model& own = *active->model;
    const int threads = active->job.options.threads;
    const auto takesIt = [&](const ModelQueue& each) { return each.takes(*active); };
    const auto servesIt = [&](const ModelQueue& each) { return each.runtime()->serves(own, threads); };

    std::unique_lock lock(mutex_);
    if (const auto known = std::ranges::find_if(queues_, takesIt); known != queues_.end()) {
        queues_.splice(queues_.begin(), queues_, known);
    } else {
        const auto sibling = std::ranges::find_if(queues_, servesIt);
        queues_.emplace_front(
            *active,
            sibling != queues_.end() ? sibling->runtime() : std::make_shared<ModelRuntime>(own, threads),
            cache_);
    }
    if (isClosing_) active->fail(std::make_exception_ptr(Cancelled()));
    queues_.front().add(active);
    // Before its own lanes are made, which may need the room.
    if (queues_.front().searcher() == nullptr) {
        lock.unlock();
        freeIdle({});
        lock.lock();
    }
    dispatch();
}

std::shared_ptr<void> Scheduler::pause() {
    std::unique_lock lock(mutex_);
    ++pauses_;
    isQuiet_.wait(lock, [this] { return tasks_ == 0; });
    return {this, [this](void*) {
                const std::lock_guard later(mutex_);
                --pauses_;
                dispatch();
            }};
}

bool Scheduler::isPaused() {
    const std::lock_guard lock(mutex_);
    return pauses_ > 0;
}

Scheduler::Clock::time_point Scheduler::lastUseOf(const PreparedModel& prepared) {
    const std::lock_guard lock(mutex_);
    Clock::time_point last;
    for (const ModelQueue& queue : queues_)
        if (queue.runtime()->holds(prepared))
            last = std::max(last, queue.hasJobs() ? Clock::time_point::max() : queue.lastUse());
    return last;
}

Scheduler::Queues Scheduler::takeIdle(const std::function<bool(const ModelQueue&)>& isUnwanted) {
    Queues taken;
    for (auto next = queues_.begin(); next != queues_.end();)
        if (const auto each = next++; each->isIdle() && isUnwanted(*each))
            taken.splice(taken.end(), queues_, each);
    return taken;
}

/// Whoever moves a model to another device expects the first to be free again.
bool Scheduler::isSuperseded(const ModelQueue& queue) const {
    const auto newest = std::ranges::find_if(
        queues_, [&](const ModelQueue& each) { return each.runtime()->sharesWeightsWith(*queue.runtime()); });
    return newest->runtime() != queue.runtime();
}

void Scheduler::freeIdle(Clock::time_point since) {
    std::unique_lock lock(mutex_);
    Queues orphans =
        takeIdle([this](const ModelQueue& each) { return each.isOrphaned() || isSuperseded(each); });
    std::vector<std::unique_ptr<Searcher>> searchers;
    int idle = 0;
    for (ModelQueue& queue : queues_)
        if (queue.isIdle() && queue.searcher() != nullptr &&
            (++idle > maxIdleQueues || (!queue.runtime()->isOnGpu() && queue.lastUse() <= since)))
            searchers.push_back(queue.close());
    lock.unlock();
    if (orphans.empty() && searchers.empty()) return;
    orphans.clear();
    searchers.clear();
    returnFreedMemory();
}

bool Scheduler::leaveGpus(const PreparedModel& prepared) {
    std::unique_lock lock(mutex_);
    const Queues left = takeIdle([&](const ModelQueue& each) {
        return each.runtime()->holds(prepared) && each.runtime()->wantsGpu();
    });
    lock.unlock();
    return !left.empty();
}

void Scheduler::work() {
    std::unique_lock lock(mutex_);
    for (;;) {
        hasTask_.wait(lock, [this] { return !ready_.empty() || (isClosing_ && tasks_ == 0); });
        if (ready_.empty()) return;
        Task task = std::move(ready_.front());
        ready_.pop_front();
        lock.unlock();
        std::exception_ptr failure;
        try {
            std::exchange(task.run, {})();
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        if (task.finish) std::exchange(task.finish, {})(failure);
        --tasks_;
        dispatch(1);
        if (tasks_ == 0) isQuiet_.notify_all();
    }
}

void Scheduler::dispatch(std::size_t threadsAtHand) {
    const auto add = [this](std::optional<Task> task) {
        if (!task) return false;
        ready_.push_back(std::move(*task));
        ++tasks_;
        return true;
    };
    // A device's fault is dealt with once nothing is running.
    const auto faulty = [this] { return std::ranges::find_if(queues_, &ModelQueue::hasDeviceFault); };
    while (tasks_ == 0 && faulty() != queues_.end()) recoverFromDeviceFault(*faulty(), queues_);
    // One at a time, so that a hundred do not start a hundred threads. The next comes when it is done.
    for (ModelQueue& queue : queues_) add(queue.nextEnding());
    if (pauses_ == 0 && faulty() == queues_.end()) {
        const Clock::time_point now = Clock::now();
        std::set<int> devices;
        for (const ModelQueue& queue : queues_)
            if (queue.hasJobs() && devices.insert(queue.runtime()->device()).second)
                passTurn(queue.runtime()->device(), now);
        for (ModelQueue& queue : queues_)
            while (queue.turn.heldUntil && add(queue.nextWork())) continue;
    }
    try {
        while (threads_.size() < tasks_) threads_.emplace_back([this] { work(); });
    } catch (const std::system_error&) {
        if (threads_.empty()) throw;  // otherwise fewer threads do the work
    }
    for (std::size_t i = threadsAtHand; i < ready_.size(); ++i) hasTask_.notify_one();
}

void Scheduler::passTurn(int device, Clock::time_point now) {
    ModelQueue* holder = nullptr;
    std::vector<ModelQueue*> rivals;
    for (ModelQueue& queue : queues_) {
        if (queue.runtime()->device() != device) continue;
        if (!queue.hasJobs() || (now < queue.waitsForRoomUntil && isCrowdedOut(queue, queues_))) {
            queue.turn.heldUntil.reset();
            continue;
        }
        rivals.push_back(&queue);
        if (queue.turn.heldUntil) (holder = &queue)->turn.waitingSince = now;
    }
    if (rivals.empty()) return;
    const auto since = [](const ModelQueue* each) { return each->turn.waitingSince; };
    std::ranges::stable_sort(rivals, {}, since);
    ModelQueue* next = std::ranges::max(rivals, {}, &ModelQueue::priority);
    const auto lower =
        std::ranges::find_if(rivals, [&](ModelQueue* each) { return each->priority() < next->priority(); });
    const bool isOwed = lower != rivals.end() && now - std::max(since(*lower), lastOwed_[device]) >= maxWait;
    if (holder != nullptr && now < *holder->turn.heldUntil &&
        (holder->turn.isOwed || (holder->priority() == next->priority() && !isOwed)))
        return;
    if (holder != nullptr) holder->turn.heldUntil.reset();
    if (isOwed) {
        next = *lower;
        lastOwed_[device] = now;
    }
    if (now < next->waitsForRoomUntil) next->waitsForRoomUntil.reset();
    next->turn = {now, now + (isOwed || next->priority() >= Priority::Request ? shortTurn : longTurn),
                  isOwed};
}

}  // namespace dragoman
