#pragma once

#include <vector>

#include "kernels/ops.h"

namespace dragoman {

/// The free slots of a network's cache. The last returned is the next taken, so only as much of the cache is
/// ever touched as was in use at one time.
class SlotPool {
public:
    explicit SlotPool(Index slots) {
        free_.reserve(slots);
        while (slots > 0) free_.push_back(static_cast<Slot>(--slots));
    }

    Slot take() {
        const Slot slot = free_.back();
        free_.pop_back();
        return slot;
    }

    void give(Slot slot) { free_.push_back(slot); }

private:
    std::vector<Slot> free_;
};

/// Slots that go back to their pool together.
class SlotList {
public:
    SlotList(SlotPool& pool, Index most) : pool_(pool) { slots_.reserve(most); }
    SlotList(const SlotList&) = delete;
    SlotList& operator=(const SlotList&) = delete;
    ~SlotList() {
        for (; !slots_.empty(); slots_.pop_back()) pool_.give(slots_.back());
    }

    /// The first `count` slots, taking more from the pool if need be.
    std::span<const Slot> first(Index count) {
        while (std::ssize(slots_) < count) slots_.push_back(pool_.take());
        return std::span(slots_).first(count);
    }

private:
    SlotPool& pool_;
    std::vector<Slot> slots_;
};

}  // namespace dragoman
