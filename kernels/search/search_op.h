#pragma once

#include "kernels/ops.h"

namespace dragoman {

/// The tokens of one pass through a stack, from any number of sentences.
struct Rows {
    DeviceSpan<TokenId> tokens;
    DeviceSpan<int> positions;
    DeviceSpan<KvSlot> slots;  // where each row's key and value go
    /// In the encoder, where what cross-attention needs goes. In the decoder, the slot of the token before.
    DeviceSpan<KvSlot> linkedSlots;
    /// In the encoder these are ranges of `slots`, and in the decoder of the searches' records.
    DeviceSpan<KeyRange> selfKeys;
    // Decoder only.
    DeviceSpan<KeyRange> sourceKeys;
    DeviceSpan<int> attentionStarts;
    DeviceSpan<TokenConstraint> constraints;

    constexpr Index size() const { return static_cast<Index>(tokens.size()); }

    Rows first(Index count) const {
        return {tokens.first(count),          positions.first(count),  slots.first(count),
                linkedSlots.first(count),     selfKeys.first(count),   sourceKeys.first(count),
                attentionStarts.first(count), constraints.first(count)};
    }
};

/// The unit in which records are laid out. A list of slots in one is then a KeyRange as it stands.
using RecordUnit = KvSlot;

inline constexpr int noRow = -1;

enum class SearchState { Running, Finished, GotNoNumber };

/// All that the host learns of a search until it is over.
struct SearchStatus {
    SearchState state = SearchState::Running;
    int usedUnits = 0;  // of its record
    int slots = 0;      // that it holds
    // Of the last step, without any that only fed the decoder prefix.
    int firstRow = 0;  // noRow if the step had no room for them, and the search waited
    int rows = 0;
};

struct SearchCounters {
    int freeSlots = 0;
    int rows = 0;
};

/// The searches in flight. Each is a SearchRecord, and sees only its own rows.
struct SearchOp {
    DeviceSpan<RecordUnit> records;
    DeviceSpan<const int> starts;       // of the records to work on; negative ones are padding
    DeviceSpan<SearchStatus> statuses;  // one for each start
    /// The last slot returned is the next taken, so only as much of a cache is touched as was in use at once.
    DeviceSpan<KvSlot> freeSlots;
    SearchCounters* counters = nullptr;
    Rows rows;
    DeviceSpan<ScoredToken> predictions;  // `best` for each row
    int best = 1;
};

}  // namespace dragoman
