#pragma once

#include <map>

#include "engine/network/network.h"
#include "engine/search/records.h"

namespace dragoman {

/// The sizes of a lane's working memory.
struct Capacity {
    Index rows = 0;
    Index slots = 0;
    Index recordUnits = 0;

    bool operator==(const Capacity&) const = default;
};

/// A network, and the arrays that its searches work in. All is allocated here, so that no step allocates.
class SearchMemory {
public:
    SearchMemory(const Weights& weights, Backend& backend, const Capacity& capacity);

    /// About what one takes, without the backend's own working memory.
    static Index bytesFor(const Weights& weights, const Capacity& capacity);

    Backend& backend() const { return backend_; }
    Network& network() { return network_; }
    const Capacity& capacity() const { return capacity_; }

    /// Forgets any searches.
    void reset();
    /// The prefix cache. The request that first has an instruction feeds it, and later ones find it there.
    /// Another takes its place only if `isAlone`.
    SharedPrefix shareInstruction(const SearchRequest& request, bool isAlone);
    void put(std::span<const RecordUnit> record, Index start);
    /// Names the records that the next calls work on.
    void list(std::span<const int> starts);

    /// Opens the first `count` searches of the list.
    void open(Index count, Index sourceTokens);
    /// Gives up the searches with these records, which then are the list.
    void close(std::span<const int> starts);
    /// As Network::encode(), for the sources of those.
    bool encode(Index sourceTokens, int layer) {
        return network_.encode(op_.rows.first(sourceTokens), op_.records, layer);
    }
    /// One step of each search, with `rows` as roundedRows() gives them. The list must be as long.
    void step(Index rows, int best, const LowRankShortlist* lowRank);
    /// Few sizes serve all steps, so that a backend can replay them.
    Index roundedRows(Index rows) const;

    void downloadStatuses(std::span<SearchStatus> statuses) { download(backend_, op_.statuses, statuses); }
    DeviceSpan<const RecordUnit> records() const { return op_.records; }

private:
    struct StepShape {
        Index rows = 0;
        int best = 0;
        const LowRankShortlist* lowRank = nullptr;

        auto operator<=>(const StepShape&) const = default;
    };

    SearchOp opFor(Index searches, Index rows, int best) const;

    Backend& backend_;
    Capacity capacity_;
    Index sharedSlots_;   // come before those of `capacity_`
    Tokens instruction_;  // what they hold
    Network network_;
    DeviceArrays arrays_;
    DeviceSpan<int> starts_;
    SearchOp op_;
    std::map<StepShape, std::unique_ptr<CapturedGraph>> graphs_;
};

}  // namespace dragoman
