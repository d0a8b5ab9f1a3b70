#pragma once

#include <limits>

#include "kernels/search/beam.h"
#include "kernels/search/greedy.h"

namespace dragoman {

// What each search op does for entry `index` of the op's starts. A backend may run the entries in any order,
// or all at once.

DRAGOMAN_ANY_DEVICE inline void openSearch(const SearchOp& op, int index) {
    const SearchView search(op, op.starts[index]);
    SearchRecord& record = search.record;
    search.takeSlots(record[record.sourceSlots]);
    if (record.isDecoderOnly) search.prefill();
    const KeyRange keys{record.status.firstRow, record.sourceSlots.count};
    for (int i = 0, row = keys.first; i < keys.count; ++i, ++row) {
        op.rows.tokens[row] = record[record.source][i];
        op.rows.positions[row] = i;
        op.rows.slots[row] = row;
        op.rows.linkedSlots[row] = record[record.sourceSlots][i];
        op.rows.selfKeys[row] = {keys.first, record.hasCausalEncoder ? i + 1 : keys.count};
    }
    search.node(0) = {-1, record[record.prefill].back()};
    record.nodeCount = record.liveCount = 1;
    record.bestFinished = std::numeric_limits<float>::lowest();
}

/// The count of rows must start at 0.
DRAGOMAN_ANY_DEVICE inline void planSearch(const SearchOp& op, int index) {
    if (op.starts[index] < 0) return;
    const SearchView search(op, op.starts[index]);
    if (search.record.status.state != SearchState::Running) return;
    search.record.beam > 1 ? BeamSearch(search).plan() : GreedySearch(search).plan();
}

DRAGOMAN_ANY_DEVICE inline bool gotNumbers(const SearchView& search) {
    for (int row = 0; row < search.record.status.rows; ++row) {
        const ScoredToken first = search.prediction(row, 0);
        const bool isFinite = first.score >= std::numeric_limits<float>::lowest() &&
                              first.score <= std::numeric_limits<float>::max();
        if (first.token == noToken || !isFinite) return false;
    }
    return true;
}

DRAGOMAN_ANY_DEVICE inline void closeSearch(const SearchOp& op, int index) {
    const SearchView search(op, op.starts[index]);
    SearchRecord& record = search.record;
    search.returnSlots(record[record.slots].first(record.slotsTaken).subspan(record.sharedSlots));
    search.returnSlots(record[record.sourceSlots]);
}

DRAGOMAN_ANY_DEVICE inline SearchState stateAfterStep(const SearchView& search) {
    if (search.record.status.firstRow == noRow) return SearchState::Running;
    if (!gotNumbers(search)) return SearchState::GotNoNumber;
    const bool isOver =
        search.record.beam > 1 ? BeamSearch(search).advance() : GreedySearch(search).advance();
    return isOver ? SearchState::Finished : SearchState::Running;
}

DRAGOMAN_ANY_DEVICE inline void advanceSearch(const SearchOp& op, int index) {
    if (op.starts[index] < 0) return;
    const SearchView search(op, op.starts[index]);
    SearchRecord& record = search.record;
    SearchStatus& status = record.status;
    if (status.state != SearchState::Running) return;
    status.state = stateAfterStep(search);
    status.slots = record.sourceSlots.count + record.slotsTaken;
    if (status.state == SearchState::Finished)
        status.usedUnits = record.attention.first + record.fedCount * record.attentionWidth;
    if (status.state != SearchState::Running) closeSearch(op, index);
    op.statuses[index] = status;
}

}  // namespace dragoman
