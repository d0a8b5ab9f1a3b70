#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "kernels/ops.h"

namespace dragoman {

/// Keeps the best few of the tokens that it is offered. The result does not depend on their order.
class BestTokens {
public:
    void reset(Index count) {
        count_ = count;
        threshold_ = std::numeric_limits<float>::lowest();
        tokens_.clear();
        tokens_.reserve(2 * count);
    }

    /// Scores below this cannot be among the best.
    float threshold() const { return threshold_; }

    void offer(ScoredToken token) {
        if (!(token.score >= threshold_)) return;
        tokens_.push_back(token);
        if (std::ssize(tokens_) == 2 * count_) trim();
    }

    /// The best, in no particular order.
    std::span<ScoredToken> kept() {
        if (std::ssize(tokens_) > count_) trim();
        return tokens_;
    }

private:
    void trim() {
        std::ranges::nth_element(tokens_, tokens_.begin() + count_ - 1,
                                 [](const auto& a, const auto& b) { return ranksBefore(a, b); });
        tokens_.resize(count_);
        threshold_ = tokens_.back().score;
    }

    Index count_ = 1;
    float threshold_ = 0;
    std::vector<ScoredToken> tokens_;
};

/// Fills `results` with the best candidates, as log-probabilities given the log of the row's mass.
inline void writeBest(std::span<const ScoredToken> candidates, double mass, std::span<ScoredToken> results) {
    const auto filled =
        std::partial_sort_copy(candidates.begin(), candidates.end(), results.begin(), results.end(),
                               [](const auto& a, const auto& b) { return ranksBefore(a, b); });
    for (auto each = results.begin(); each != filled; ++each)
        each->score = static_cast<float>(each->score - mass);
    std::fill(filled, results.end(), ScoredToken{});
}

}  // namespace dragoman
