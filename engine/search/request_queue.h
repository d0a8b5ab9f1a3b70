#pragma once

#include <algorithm>
#include <deque>
#include <mutex>
#include <optional>

#include "engine/search/request.h"

namespace dragoman {

/// The requests of one run, shared by its lanes. The longest go first, so that the run ends on short ones and
/// no lane is left working alone.
class RequestQueue {
public:
    explicit RequestQueue(std::span<const SearchRequest> requests)
        : requests_(requests), order_(requests.size()), isFinished_(requests.size()) {
        std::iota(order_.begin(), order_.end(), 0);
        std::ranges::stable_sort(order_, std::greater(),
                                 [&](std::size_t i) { return requests[i].source.size(); });
    }

    const SearchRequest& operator[](std::size_t index) {
        if (index < requests_.size()) return requests_[index];
        const std::lock_guard lock(mutex_);
        return latecomers_[index - requests_.size()];
    }

    /// It gets the next index, and goes last.
    void add(const SearchRequest& request) {
        const std::lock_guard lock(mutex_);
        latecomers_.push_back(request);
        order_.push_back(isFinished_.size());
        isFinished_.push_back(false);
    }

    bool isEmpty() {
        const std::lock_guard lock(mutex_);
        return next_ == order_.size();
    }

    /// The index of the next request, if there is one and `fits` accepts it.
    template <class Fits>
    std::optional<std::size_t> takeIf(const Fits& fits) {
        const std::lock_guard lock(mutex_);
        if (next_ == order_.size()) return {};
        const std::size_t index = order_[next_];
        if (!fits(index < requests_.size() ? requests_[index] : latecomers_[index - requests_.size()]))
            return {};
        return order_[next_++];
    }

    void finish(std::size_t index) {
        const std::lock_guard lock(mutex_);
        isFinished_[index] = true;
    }

    /// Puts back the requests that were taken but not finished. No lane may be at work.
    void restart() {
        std::erase_if(order_, [&](std::size_t index) { return isFinished_[index]; });
        next_ = 0;
    }

private:
    std::span<const SearchRequest> requests_;
    std::deque<SearchRequest> latecomers_;
    std::vector<std::size_t> order_;
    std::vector<bool> isFinished_;
    std::size_t next_ = 0;
    std::mutex mutex_;
};

}  // namespace dragoman
