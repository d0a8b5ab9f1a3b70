#include "kernels/cpu/thread_pool.h"

#include <chrono>

namespace dragoman {
namespace {

// Longer than the gap between two ops of a step, and far shorter than a time slice.
constexpr std::chrono::microseconds spinTime{200};

template <class Condition>
bool spinUntil(const Condition& condition) {
    const auto deadline = std::chrono::steady_clock::now() + spinTime;
    do {
        for (int i = 0; i < 64; ++i) {
            if (condition()) return true;
#ifdef __x86_64__
            __builtin_ia32_pause();
#elif defined(__aarch64__)
            asm volatile("isb");  // `yield` takes no time on most cores
#endif
        }
    } while (std::chrono::steady_clock::now() < deadline);
    return false;
}

}  // namespace

ThreadPool::ThreadPool(int threads) {
    for (int i = 1; i < threads; ++i) workers_.emplace_back([this] { serve(); });
}

ThreadPool::~ThreadPool() {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    wake_.notify_all();
}

void ThreadPool::run(int parts, const void* context, Task task) {
    task_ = task;
    context_ = context;
    unfinished_.store(parts - 1, std::memory_order_relaxed);
    unclaimed_ = parts - 1;
    if (sleepers_ > 0) {
        const std::lock_guard lock(mutex_);
        wake_.notify_all();
    }
    task(context, 0);
    while (runOnePart()) continue;
    while (!spinUntil([this] { return unfinished_ == 0; })) std::this_thread::yield();
}

bool ThreadPool::runOnePart() {
    int part = unclaimed_;
    while (part > 0 && !unclaimed_.compare_exchange_weak(part, part - 1)) continue;
    if (part <= 0) return false;
    task_(context_, part);
    --unfinished_;
    return true;
}

void ThreadPool::serve() {
    while (true) {
        if (spinUntil([this] { return runOnePart(); })) continue;
        std::unique_lock lock(mutex_);
        ++sleepers_;
        if (!stopping_ && unclaimed_ == 0) wake_.wait(lock);
        --sleepers_;
        if (stopping_) return;
    }
}

}  // namespace dragoman
