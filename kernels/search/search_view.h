#pragma once

#include <utility>

#include "kernels/search/record.h"

namespace dragoman {

/// Adds to a counter that searches share, and returns what it held.
DRAGOMAN_ANY_DEVICE inline int claim(int& counter, int count) {
#ifdef __CUDA_ARCH__
    return atomicAdd(&counter, count);
#else
    return std::exchange(counter, counter + count);
#endif
}

/// One search among those of an op, with what greedy and beam search both do.
struct SearchView {
    DRAGOMAN_ANY_DEVICE SearchView(const SearchOp& given, int first)
        : op(given), start(first), record(*reinterpret_cast<SearchRecord*>(&given.records[first])) {}

    DRAGOMAN_ANY_DEVICE SearchNode& node(int index) const { return record[record.nodes][index]; }

    DRAGOMAN_ANY_DEVICE ScoredToken prediction(int row, int rank) const {
        return op.predictions[(record.status.firstRow + row) * op.best + rank];
    }

    DRAGOMAN_ANY_DEVICE void takeSlots(std::span<KvSlot> wanted) const {
        int top = claim(op.counters->freeSlots, -static_cast<int>(wanted.size()));
        for (KvSlot& slot : wanted) slot = op.freeSlots[--top];
    }

    DRAGOMAN_ANY_DEVICE void returnSlots(std::span<const KvSlot> used) const {
        const auto count = static_cast<int>(used.size());
        int top = claim(op.counters->freeSlots, count) + count;
        for (const KvSlot slot : used) op.freeSlots[--top] = slot;
    }

    /// Writes the rows of a decoder-only model's prompt, but for its last token and those that are cached.
    DRAGOMAN_ANY_DEVICE void prefill() const {
        const std::span<KvSlot> slots = record[record.slots].first(record.prefixLength());
        for (int i = 0; i < record.sharedSlots; ++i) slots[i] = i;
        takeSlots(slots.subspan(record.sharedSlots));
        record.slotsTaken = record.prefixLength();
        for (int i = record.cachedTokens, row = record.status.firstRow; i < record.slotsTaken; ++i, ++row) {
            feed(row, record[record.prefill][i], {record.slots.first, i + 1});
            op.rows.attentionStarts[row] = -1;
        }
    }

    /// Claims `count` rows, and slots for the first `fed` nodes. In the first step, rows that only feed the
    /// decoder prefix go just before them. False if the step has too few rows left.
    DRAGOMAN_ANY_DEVICE bool beginStep(int count, int fed) const {
        const int prefilled = record.slotsTaken == 0 ? record.prefixLength() : 0;
        const int first = claim(op.counters->rows, prefilled + count);
        const bool fits = first + prefilled + count <= op.rows.size();
        record.status.firstRow = fits ? first + prefilled : noRow;
        record.status.rows = count;
        if (!fits) return false;
        if (const int lacking = record.prefixLength() + fed - record.slotsTaken; lacking > 0) {
            takeSlots(record[record.slots].subspan(record.slotsTaken, lacking));
            record.slotsTaken += lacking;
        }
        for (int i = 0; i < prefilled; ++i) {
            feed(first + i, record[record.prefill][i], {record.slots.first, i + 1});
            op.rows.attentionStarts[first + i] = -1;
            op.rows.constraints[first + i] = {{}, {}, noToken, record[record.shortlist]};
        }
        return true;
    }

    /// Makes `row` of this search's step predict the result's token number `position`.
    DRAGOMAN_ANY_DEVICE void addRow(int row, TokenId token, int position, int firstKey, int fed) const {
        row += record.status.firstRow;
        feed(row, token, {firstKey, record.prefixLength() + position + 1});
        op.rows.attentionStarts[row] = start + record.attention.first + fed * record.attentionWidth;
        op.rows.constraints[row] = {
            record[record.banned].first(record.banned.count -
                                        (position < record.minTokens ? 0 : record.endTokens)),
            record[record.considered],
            position < record.forced.count ? record[record.forced][position] : noToken,
            record[record.shortlist]};
    }

    const SearchOp& op;
    int start;
    SearchRecord& record;

private:
    /// `keys` is a range of this record, and ends with the row's own slot.
    DRAGOMAN_ANY_DEVICE void feed(int row, TokenId token, KeyRange keys) const {
        const int last = start + keys.first + keys.count - 1;
        op.rows.tokens[row] = token;
        op.rows.positions[row] = keys.count - 1;
        op.rows.slots[row] = op.records[last];
        op.rows.linkedSlots[row] = keys.count > 1 ? op.records[last - 1] : noKvSlot;
        op.rows.selfKeys[row] = {start + keys.first, keys.count};
        op.rows.sourceKeys[row] = {start + record.sourceSlots.first, record.source.count};
    }
};

}  // namespace dragoman
