#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "kernels/tensor.h"

namespace dragoman {

/// One part of a divided range. `part` is below the pool's size, so it can index scratch memory.
struct Share {
    Index begin = 0;
    Index end = 0;
    int part = 0;
};

/// Threads that stay alive between ops. They spin briefly for the next op, then sleep. Parts go to whichever
/// thread asks first, the caller included, so an op never waits for a thread that has no core to start on.
class ThreadPool {
public:
    explicit ThreadPool(int threads);
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ~ThreadPool();

    int size() const { return static_cast<int>(workers_.size()) + 1; }

    /// Divides [0, count) into parts of at least `grain`, runs `work` on each, and returns how many there
    /// were. `work` must not throw.
    template <class Work>
    int divide(Index count, Index grain, const Work& work) {
        const int parts = static_cast<int>(std::clamp<Index>(count / std::max<Index>(grain, 1), 1, size()));
        const auto runPart = [&](int part) {
            work(Share{count * part / parts, count * (part + 1) / parts, part});
        };
        using RunPart = decltype(runPart);
        if (parts == 1)
            runPart(0);
        else
            run(parts, &runPart,
                [](const void* context, int part) { (*static_cast<RunPart*>(context))(part); });
        return parts;
    }

private:
    using Task = void (*)(const void* context, int part);

    void run(int parts, const void* context, Task task);
    bool runOnePart();
    void serve();

    // Idle workers poll this cache line; it brings them the task along with the news of it.
    alignas(64) std::atomic<int> unclaimed_ = 0;
    Task task_ = nullptr;
    const void* context_ = nullptr;
    alignas(64) std::atomic<int> unfinished_ = 0;
    alignas(64) std::atomic<int> sleepers_ = 0;
    bool stopping_ = false;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::vector<std::jthread> workers_;
};

}  // namespace dragoman
