#pragma once

#include <list>

#include "engine/search/lane.h"

namespace dragoman {

/// A queue of searches for one model, and the lanes that work it off. A few sentences get the whole first
/// device together; many are shared among the lanes of all devices, which then never wait for each other.
///
/// One thread at a time may call it, and meanwhile any threads may advance the lanes that they have claimed.
class Searcher {
public:
    /// A lane's next turn.
    struct Claim {
        Lane* lane = nullptr;
        Admission admission;

        std::vector<FinishedSearch> advance() const { return lane->advance(admission); }
    };

    /// The weights, and what the options point to, must outlive the searcher's work.
    Searcher(const Weights& weights, std::unique_ptr<Backend> backend, const SearchOptions& options = {});
    /// Adds the lanes of another device, which has its own copy of the weights.
    void addDevice(const Weights& weights, const Backend& backend);

    const Weights& weights() const { return whole_.weights(); }
    Backend& backend() const { return whole_.backend(); }
    SearchQueue& queue() { return queue_; }
    Index laneCount() const { return std::max<Index>(std::ssize(lanes_), 1); }

    /// Whether the next claim is for the whole device, given how many searches are about to join the queue.
    bool plansForWholeDevice(Index upcoming);
    /// After plansForWholeDevice(): a lane that has work, if any. Unless `mayStart`, an empty one waits.
    std::optional<Claim> claim(bool mayStart);
    void release(const Claim& claim);

    /// After the device with these weights ran out of memory, with no lane claimed: its searches start again
    /// in smaller batches. False if they cannot shrink.
    bool makeDoWithLess(const Weights& onDevice);
    /// Where the time went since the last call.
    Profile takeProfile() { return std::exchange(profile_, {}); }

    /// For preparing and testing a model: runs these searches alone, on threads of its own.
    void run(std::vector<Search> searches, const SearchOptions& options);
    /// The same, and gives the results of each request in order.
    std::vector<std::vector<Hypothesis>> runAll(std::span<const SearchRequest> requests,
                                                const SearchOptions& options);

private:
    bool isBusy(const Lane& lane) const { return std::ranges::count(claimed_, &lane) > 0 || !lane.isEmpty(); }
    void runClaimed();

    SearchOptions options_;
    SearchQueue queue_;
    Lane whole_;
    std::list<Lane> lanes_;
    int devices_ = 0;
    bool isShared_ = false;  // among the lanes
    Admission admission_;
    std::vector<const Lane*> claimed_;
    Profile profile_;
};

}  // namespace dragoman
