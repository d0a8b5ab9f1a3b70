#pragma once

#include <vector>

#include "kernels/ops.h"

namespace dragoman {

/// For each row, the cache slots that it attends to.
struct KeyLists {
    std::vector<KeyRange> ranges;
    std::vector<Slot> slots;

    /// Adds slots that several rows can then share.
    KeyRange append(std::span<const Slot> list) {
        const KeyRange range{static_cast<int>(slots.size()), static_cast<int>(list.size())};
        slots.insert(slots.end(), list.begin(), list.end());
        return range;
    }
};

/// The tokens of one pass through a stack, from any number of sentences, with no padding.
struct Rows {
    std::vector<TokenId> tokens;
    std::vector<int> positions;
    std::vector<Slot> slots;  // where each row's key and value go
    KeyLists self;
    KeyLists source;                           // decoder only
    std::vector<TokenConstraint> constraints;  // decoder only

    Index size() const { return std::ssize(tokens); }

    void add(TokenId token, int position, Slot slot, KeyRange keys) {
        tokens.push_back(token);
        positions.push_back(position);
        slots.push_back(slot);
        self.ranges.push_back(keys);
    }

    /// Keeps the capacity.
    void clear() {
        tokens.clear();
        positions.clear();
        slots.clear();
        constraints.clear();
        for (KeyLists* lists : {&self, &source}) {
            lists->ranges.clear();
            lists->slots.clear();
        }
    }
};

}  // namespace dragoman
