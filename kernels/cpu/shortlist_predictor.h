#pragma once

#include "kernels/cpu/candidate_ranker.h"
#include "kernels/cpu/multiplier.h"

namespace dragoman {

/// Runs a PredictOp whose rows have shortlists.
class ShortlistPredictor {
public:
    ShortlistPredictor(const KernelTable& kernels, ThreadPool& pool)
        : kernels_(kernels), pool_(pool), states_(kernels, pool), parts_(pool.size()) {}

    void run(const PredictOp& op);

private:
    struct alignas(cacheLine) Part {
        CandidateRanker ranker;
    };

    float* logitsOf(Index row) const { return logits_.data() + row * stride_; }
    void scoreInt8(const PredictOp& op, std::span<const TokenConstraint> rows, Index part) const;
    void finishRow(const TokenConstraint& constraint, float* logits, CandidateRanker& ranker,
                   std::span<ScoredToken> results) const;

    const KernelTable& kernels_;
    ThreadPool& pool_;
    Multiplier states_;
    Scratch<float> logits_;
    Index stride_ = 0;
    std::vector<Part> parts_;
};

}  // namespace dragoman
