#include "engine/search/lane.h"

#include <bit>

namespace dragoman {
namespace {

// A slot's share of the records, with the attention of four heads over a source of usual length.
constexpr Index unitsPerSlot = 256;
// Enough for any usual sentence, so that typing does not make the memory grow again and again.
constexpr Capacity smallest{512, 4096, 4096 * unitsPerSlot};
// The rest is for the backend's own working memory, the other lanes and other programs.
constexpr Index shareOfFreeMemory = 4;

template <class Combine>
Capacity combined(const Capacity& a, const Capacity& b, const Combine& combine) {
    return {combine(a.rows, b.rows), combine(a.slots, b.slots), combine(a.recordUnits, b.recordUnits)};
}

Capacity larger(const Capacity& a, const Capacity& b) {
    return combined(a, b, std::ranges::max);
}

Capacity capacityFor(const ResourceUsage& usage) {
    return {std::max(usage.sourceTokens, usage.rows + usage.prefillRows), usage.slots, usage.recordUnits};
}

/// Takes from the rows or from the slots, whichever cost more, until it fits or is `minimum`.
Capacity fitted(Capacity capacity, const Capacity& minimum, const Weights& weights, Index bytes) {
    const auto cost = [&](const Capacity& each) { return SearchMemory::bytesFor(weights, each); };
    while (cost(capacity) > bytes && capacity != minimum) {
        const Capacity fewerRows =
            larger({capacity.rows * 3 / 4, capacity.slots, capacity.recordUnits}, minimum);
        const Capacity fewerSlots =
            larger({capacity.rows, capacity.slots * 3 / 4, capacity.recordUnits * 3 / 4}, minimum);
        capacity = cost(fewerRows) < cost(fewerSlots) ? fewerRows : fewerSlots;
    }
    return capacity;
}

}  // namespace

Lane::Lane(const Weights& weights, std::unique_ptr<Backend> backend, SearchQueue& queue,
           const SearchOptions& options)
    : weights_(weights),
      backend_(std::move(backend)),
      queue_(queue),
      options_(options),
      ceiling_(fullCapacity()) {}

Capacity Lane::fullCapacity() const {
    const BatchLimits limits = backend_->batchLimits();
    return {limits.rows, limits.slots, limits.slots * unitsPerSlot};
}

std::vector<FinishedSearch> Lane::advance(const Admission& admission) {
    if (batch_ && batch_->isCancelled()) clear();
    queue_.dropCancelled();
    const SearchQueue::Demand demand = queue_.demand();
    Index maxSentences = admission.maxSentences;
    if (maxSentences > 0 && demand.waiting > 0) {
        if (isEmpty()) makeRoomFor(demand, admission);
        // The memory can grow only once the batch has drained.
        else if (wantedFor(demand, admission) != asked_)
            maxSentences = 0;
    }
    return batch_ ? batch_->advance(maxSentences) : std::vector<FinishedSearch>();
}

Capacity Lane::wantedFor(const SearchQueue::Demand& demand, const Admission& admission) const {
    Capacity needed = capacityFor(demand.unfinished);
    if (backend_->batchLimits().overcommitsSlots)
        needed.slots = std::min(needed.slots, demand.unfinished.usualSlots * 3 / 2);
    const Capacity share = combined(needed, smallest, [&](Index all, Index floor) {
        return std::max(static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(all / admission.lanes))),
                        floor);
    });
    return larger(larger(asked_, capacityFor(demand.next)),
                  admission.expectsMore ? ceiling_ : combined(share, ceiling_, std::ranges::min));
}

void Lane::makeRoomFor(const SearchQueue::Demand& demand, const Admission& admission) {
    minimum_ = capacityFor(demand.next);
    if (memory_ && ceiling_ != fullCapacity() &&
        backend_->freeMemory() - freeAfterSetUp_ >
            shareOfFreeMemory * SearchMemory::bytesFor(weights_, asked_))
        ceiling_ = fullCapacity();
    if (const Capacity wanted = wantedFor(demand, admission); !memory_ || wanted != asked_) {
        release();
        asked_ = fitted(wanted, minimum_, weights_, backend_->freeMemory() / shareOfFreeMemory);
        if (asked_ != wanted) ceiling_ = combined(asked_, ceiling_, std::ranges::min);
        memory_ = std::make_unique<SearchMemory>(weights_, *backend_, asked_);
        freeAfterSetUp_ = backend_->freeMemory();
    }
    if (!batch_) batch_.emplace(*memory_, queue_, options_);
}

void Lane::release() {
    clear();
    memory_.reset();
    backend_->reserve({});
    asked_ = {};
}

bool Lane::halve() {
    const Capacity before = asked_;
    release();
    if (larger(before, minimum_) == minimum_) return false;
    ceiling_ =
        combined(before, ceiling_, [](Index had, Index maximum) { return std::min(had / 2, maximum); });
    return true;
}

}  // namespace dragoman
