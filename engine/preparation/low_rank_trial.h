#pragma once

#include "engine/preparation/state_sample.h"

namespace dragoman {

/// How close a low-rank shortlist comes to the whole output layer.
struct LowRankAccuracy {
    double bestRecall = 0;       // the share of states whose best token it finds
    double bestEightRecall = 0;  // the share of each state's best eight that it finds
    double meanError = 0;        // in the best token's log-probability; above 0 is too confident
    // Of a sentence's mean log-probability, in either direction.
    double usualSentenceError = 0;
    double worstSentenceError = 0;
};

/// Tries low-rank shortlists on one sample of states.
class LowRankTrial {
public:
    /// The arguments must outlive the trial, and the backend must compute in host memory.
    LowRankTrial(const Weights& weights, Backend& backend, const StateSample& sample);

    /// The mean probability that a state's best eight tokens have together.
    double concentration() const;
    LowRankAccuracy accuracyOf(const LowRankShortlist& lowRank) const;

private:
    std::vector<ScoredToken> predict(const LowRankShortlist* lowRank) const;

    const Weights& weights_;
    Backend& backend_;
    const StateSample& sample_;
    std::vector<TokenConstraint> constraints_;
    std::vector<ScoredToken> exact_;
};

}  // namespace dragoman
