#include "engine/search/search_memory.h"

#include <bit>

namespace dragoman {
namespace {

constexpr Index maxSharedSlots = 256;

}  // namespace

SearchMemory::SearchMemory(const Weights& weights, Backend& backend, const Capacity& capacity)
    : backend_(backend),
      capacity_(capacity),
      sharedSlots_(weights.spec.isDecoderOnly ? maxSharedSlots : 0),
      network_(weights, backend, capacity.rows, sharedSlots_ + capacity.slots),
      arrays_(backend),
      starts_(arrays_.make<int>(capacity.rows)) {
    const Index rows = capacity.rows;
    op_ = {.records = arrays_.make<RecordUnit>(capacity.recordUnits),
           .starts = starts_,
           .statuses = arrays_.make<SearchStatus>(rows),
           .freeSlots = arrays_.make<KvSlot>(capacity.slots),
           .counters = arrays_.make<SearchCounters>(1).data(),
           .rows = {arrays_.make<TokenId>(rows), arrays_.make<int>(rows), arrays_.make<KvSlot>(rows),
                    arrays_.make<KvSlot>(rows), arrays_.make<KeyRange>(rows), arrays_.make<KeyRange>(rows),
                    arrays_.make<int>(rows), arrays_.make<TokenConstraint>(rows)},
           .predictions = arrays_.make<ScoredToken>(rows * (maxBeamSize + 1))};
}

Index SearchMemory::bytesFor(const Weights& weights, const Capacity& capacity) {
    return capacity.rows * Network::rowBytes(weights) + capacity.slots * Network::slotBytes(weights) +
           capacity.recordUnits * Index{sizeof(RecordUnit)};
}

void SearchMemory::reset() {
    std::vector<KvSlot> lowestOnTop(capacity_.slots);
    std::iota(lowestOnTop.rbegin(), lowestOnTop.rend(), static_cast<KvSlot>(sharedSlots_));
    instruction_.clear();
    upload(backend_, lowestOnTop, op_.freeSlots);
    const SearchCounters counters{.freeSlots = static_cast<int>(capacity_.slots)};
    upload(backend_, {&counters, 1}, DeviceSpan<SearchCounters>(op_.counters, 1));
}

SharedPrefix SearchMemory::shareInstruction(const SearchRequest& request, bool isAlone) {
    const auto wanted = std::span(request.source)
                            .first(std::min({Index{request.instructionTokens}, sharedSlots_,
                                             std::ssize(request.source) - 1}));
    const auto [own, held] = std::ranges::mismatch(wanted, instruction_);
    const auto cached = static_cast<int>(own - wanted.begin());
    if (own == wanted.end() || (held != instruction_.end() && !isAlone)) return {cached, cached};
    instruction_.assign(wanted.begin(), wanted.end());
    return {static_cast<int>(wanted.size()), cached};
}

void SearchMemory::put(std::span<const RecordUnit> record, Index start) {
    upload(backend_, record, op_.records.subspan(start));
}

void SearchMemory::list(std::span<const int> starts) {
    upload(backend_, starts, starts_);
}

SearchOp SearchMemory::opFor(Index searches, Index rows, int best) const {
    SearchOp op = op_;
    op.starts = op.starts.first(searches);
    op.rows = op.rows.first(rows);
    op.best = best;
    return op;
}

void SearchMemory::open(Index count, Index sourceTokens) {
    backend_.openSearches(opFor(count, sourceTokens, 1));
}

void SearchMemory::close(std::span<const int> starts) {
    list(starts);
    backend_.closeSearches(opFor(std::ssize(starts), 0, 1));
}

Index SearchMemory::roundedRows(Index rows) const {
    const auto power = static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(rows)));
    const Index step = power <= 16 ? power : std::max(std::min<Index>(power / 4, 64), power / 16);
    return std::min(roundUp(rows, step), capacity_.rows);
}

void SearchMemory::step(Index rows, int best, const LowRankShortlist* lowRank) {
    const auto issue = [&] {
        const SearchOp op = opFor(rows, rows, best);
        const Index count = backend_.planSearches(op);
        network_.decode(op.rows.first(count), op.records,
                        {lowRank, best, op.predictions.first(count * best)});
        backend_.advanceSearches(op);
    };
    const StepKind kind = backend_.replay(graphs_[{rows, best, lowRank}], std::cref(issue));
    StepCounts& steps = network_.clock().steps();
    ++(kind == StepKind::Graph ? steps.graph : kind == StepKind::Plain ? steps.plain : steps.uncaptured);
}

}  // namespace dragoman
