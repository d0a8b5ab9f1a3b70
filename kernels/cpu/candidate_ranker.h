#pragma once

#include "kernels/cpu/best_tokens.h"
#include "kernels/cpu/kernel_table.h"
#include "kernels/cpu/scratch.h"

namespace dragoman {

/// Lists the places of the best `wanted` scores and of not many more, and returns how many those are. A few
/// vector passes cost less than selecting among all.
inline Index findLeaders(const KernelTable& kernels, std::span<const float> scores, float peak, Index wanted,
                         std::int32_t* places) {
    Index found = 0;
    for (const float gap : {wanted == 1 ? 0.0F : 2.0F, 3.0F, 4.0F, 5.0F, 6.5F, 8.0F, 11.0F, 16.0F,
                            std::numeric_limits<float>::infinity()})
        if (found < wanted)
            found = kernels.findAtLeast(scores.data(), std::ssize(scores),
                                        std::max(peak - gap, std::numeric_limits<float>::lowest()), places);
    return found;
}

/// The softmax and top-k of one row, over the tokens that a shortlist has left.
class CandidateRanker {
public:
    struct Row {
        std::span<const TokenId> tokens;
        const float* logits = nullptr;
        float peak = 0;         // of the logits
        float droppedMass = 0;  // of all other tokens, in units of e^peak
    };

    void reserve(Index tokens) {
        positions_.reserve(tokens + listSlack);
        best_.reserve(tokens);
    }

    void rank(const KernelTable& kernels, const Row& row, TokenId forced, std::span<ScoredToken> results) {
        const Index count = std::ssize(row.tokens);
        best_.clear();
        if (forced == noToken) {
            const Index found = findLeaders(kernels, {row.logits, row.tokens.size()}, row.peak,
                                            std::ssize(results), positions_.data());
            for (const Index i : std::span(positions_.data(), found))
                best_.push_back({row.tokens[i], row.logits[i]});
        } else if (const Index i = std::ranges::find(row.tokens, forced) - row.tokens.begin();
                   i < count && row.logits[i] >= std::numeric_limits<float>::lowest()) {
            best_.push_back({forced, row.logits[i]});
        }
        writeBest(best_, row.peak + std::log(kernels.sumExp(row.logits, count, row.peak) + row.droppedMass),
                  results);
    }

private:
    Scratch<std::int32_t> positions_;
    std::vector<ScoredToken> best_;
};

}  // namespace dragoman
