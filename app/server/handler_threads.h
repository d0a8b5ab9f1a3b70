#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <thread>
#include <utility>
#include <vector>

namespace dragoman::server {

/// Starts each task at once, on a thread that is free or else on a new one.
class HandlerThreads {
public:
    /// Throws if the system has no thread to give.
    void start(std::function<void()> task) {
        const std::lock_guard lock(mutex_);
        if (tasks_.size() >= free_) {
            threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
            ++free_;
        }
        tasks_.push_back(std::move(task));
        wake_.notify_one();
    }

private:
    void work(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        for (; wake_.wait(lock, stop, [this] { return !tasks_.empty(); }); ++free_) {
            std::function<void()> task = std::move(tasks_.front());
            tasks_.pop_front();
            --free_;
            lock.unlock();
            std::exchange(task, {})();
            lock.lock();
        }
    }

    std::mutex mutex_;
    std::condition_variable_any wake_;
    std::deque<std::function<void()>> tasks_;
    std::size_t free_ = 0;
    std::vector<std::jthread> threads_;
};

}  // namespace dragoman::server
