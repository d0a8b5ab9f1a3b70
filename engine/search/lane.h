#pragma once

#include "engine/search/batch.h"

namespace dragoman {

/// What a lane may take from the queue.
struct Admission {
    Index maxSentences = 0;    // in flight
    Index lanes = 1;           // that share the queue
    bool expectsMore = false;  // than the queue has now
};

/// A backend with one batch, and the working memory of that: the KV cache, activations and search states. The
/// memory grows to what the queue needs and the device can spare. One thread at a time may use it.
class Lane {
public:
    /// All that it is given must outlive it.
    Lane(const Weights& weights, std::unique_ptr<Backend> backend, SearchQueue& queue,
         const SearchOptions& options);

    const Weights& weights() const { return weights_; }
    Backend& backend() const { return *backend_; }
    bool isEmpty() const { return !batch_ || batch_->isEmpty(); }

    /// As Batch::advance().
    std::vector<FinishedSearch> advance(const Admission& admission);
    /// Puts the searches in flight back in the queue.
    void clear() { batch_.reset(); }
    /// Also frees its working memory, and takes half as much from now on, until the device has more to spare.
    /// False if it took the least that it could.
    bool halve();
    Profile takeProfile() { return memory_ ? memory_->network().clock().take() : Profile(); }

private:
    Capacity fullCapacity() const;
    Capacity wantedFor(const SearchQueue::Demand& demand, const Admission& admission) const;
    void makeRoomFor(const SearchQueue::Demand& demand, const Admission& admission);
    void release();

    const Weights& weights_;
    std::unique_ptr<Backend> backend_;
    SearchQueue& queue_;
    const SearchOptions& options_;
    Capacity ceiling_;
    Capacity asked_;    // last
    Capacity minimum_;  // for the search that was next then
    Index freeAfterSetUp_ = 0;
    std::unique_ptr<SearchMemory> memory_;
    std::optional<Batch> batch_;
};

}  // namespace dragoman
