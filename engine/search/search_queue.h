#pragma once

#include <deque>
#include <mutex>
#include <optional>

#include "engine/search/request.h"

namespace dragoman {

/// The searches that wait for a place in a batch. Any thread may use it.
class SearchQueue {
public:
    struct Demand {
        Index waiting = 0;
        ResourceUsage next;        // of the first that waits
        ResourceUsage unfinished;  // of all that wait or are in flight
    };

    void add(Search search, bool goesFirst) {
        const std::lock_guard lock(mutex_);
        unfinished_.add(search.usage);
        waiting_.insert(goesFirst ? waiting_.begin() : waiting_.end(), std::move(search));
    }

    /// The next search, if there is one and `fits` accepts its usage.
    template <class Fits>
    std::optional<Search> takeIf(const Fits& fits) {
        const std::lock_guard lock(mutex_);
        if (waiting_.empty() || !fits(waiting_.front().usage)) return {};
        Search next = std::move(waiting_.front());
        waiting_.pop_front();
        return next;
    }

    /// For a search that was taken, and has left its batch.
    void finish(const Search& search) {
        const std::lock_guard lock(mutex_);
        unfinished_.add(search.usage, -1);
    }

    void dropCancelled() {
        const std::lock_guard lock(mutex_);
        std::erase_if(waiting_, [this](const Search& each) {
            const bool isCancelled = each.stop.stop_requested();
            if (isCancelled) unfinished_.add(each.usage, -1);
            return isCancelled;
        });
    }

    Demand demand() const {
        const std::lock_guard lock(mutex_);
        return {std::ssize(waiting_), waiting_.empty() ? ResourceUsage() : waiting_.front().usage,
                unfinished_};
    }

private:
    mutable std::mutex mutex_;
    std::deque<Search> waiting_;
    ResourceUsage unfinished_;
};

}  // namespace dragoman
