#pragma once

#include "engine/network/weight_cache.h"
#include "engine/preparation/state_sample.h"

namespace dragoman {

/// A low-rank shortlist must find the best token of this share of states that it was not fitted to.
inline constexpr double minLowRankRecall = 0.999;

struct PreparedLowRank {
    /// Absent where it would gain little, or where no margin was accurate enough.
    std::optional<LowRankShortlist> lowRank;
    double recall = 0;  // as measured when it was made
};

struct LowRankRequest {
    const Weights& weights;
    Prompt prompt;  // states differ by target language, so each has its own low-rank shortlist
    std::function<std::vector<TokenId>()> sourcePieces;
    int threads = 0;
};

/// Maps a model's low-rank shortlist from its cache, first fitting and trying it if that has not been done.
PreparedLowRank loadLowRank(const LowRankRequest& request, const WeightCache& cache, Backend& backend,
                            const Progress& progress);

}  // namespace dragoman
