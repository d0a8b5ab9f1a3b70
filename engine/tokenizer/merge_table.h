#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "engine/text/text_span.h"

namespace dragoman {

/// The rules of byte-pair encoding (BPE): which two neighbouring symbols become which third.
class MergeTable {
public:
    struct Symbol {
        int id = -1;  // below 0, no rule has it
        TextSpan span;
    };

    /// Earlier rules come first, and a second one for the same pair is passed over.
    void add(int left, int right, int merged);
    /// Keeps applying the first rule that fits, leftmost first.
    void apply(std::vector<Symbol>& word) const;

private:
    struct Rule {
        std::size_t rank = 0;
        int merged = 0;
    };

    std::unordered_map<std::uint64_t, Rule> rules_;
};

}  // namespace dragoman
