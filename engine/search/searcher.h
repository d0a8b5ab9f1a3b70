#pragma once

#include "engine/search/batch.h"

namespace dragoman {

/// Runs searches with one set of weights on one device. A few sentences get the whole device together; many
/// are shared among its lanes, which then never wait for each other.
class Searcher {
public:
    /// The weights must outlive the searcher.
    Searcher(const Weights& weights, std::unique_ptr<Backend> backend);

    const Weights& weights() const { return weights_; }
    Backend& backend() { return *whole_.backend; }

    /// Reports each result as it is found, from any thread but never from two at once. After a stop is
    /// requested, it returns within one step or encoder layer.
    void run(std::span<const SearchRequest> requests, SearchOptions options, const SearchListener& listener,
             const std::stop_token& stop = {});

    /// The results of each request, in order.
    std::vector<std::vector<Hypothesis>> runAll(std::span<const SearchRequest> requests,
                                                const SearchOptions& options);

    /// Where the time went since the last call.
    Profile takeProfile();

private:
    struct Lane {
        std::unique_ptr<Backend> backend;
        std::unique_ptr<Network> network;
    };

    Network& networkOf(Lane& lane, Index slots);
    void runOnLanes(RequestQueue& queue, Index slots, const SearchOptions& options,
                    const SearchListener& listener, const std::stop_token& stop);

    const Weights& weights_;
    Lane whole_;
    std::vector<Lane> lanes_;
};

}  // namespace dragoman
