#pragma once

#include "kernels/cpu/candidate_ranker.h"
#include "kernels/cpu/multiplier.h"

namespace dragoman {

/// Runs a PredictOp that has a low-rank shortlist: it estimates every logit, and computes only those that
/// matter. Of each chunk of the vocabulary it keeps only the contenders and the rest's mass.
class LowRankPredictor {
public:
    LowRankPredictor(const KernelTable& kernels, ThreadPool& pool);

    void run(const PredictOp& op);

private:
    /// What is kept of one row's estimates in one chunk.
    struct Chunk {
        std::span<const ScoredToken> contenders;
        float restMass;  // in units of e^(the head's peak)
    };
    /// One thread's memory.
    struct alignas(cacheLine) Part {
        Scratch<float> estimates;
        Scratch<std::int32_t> found;
        Scratch<TokenId> contenders;
        Scratch<TokenId> tokens;
        Scratch<float> logits;
        CandidateRanker ranker;
    };
    class Row;

    void scoreHead(const PredictOp& op, std::span<const TokenConstraint> rows);
    void estimateRest(const PredictOp& op, std::span<const TokenConstraint> rows);

    const KernelTable& kernels_;
    ThreadPool& pool_;
    Multiplier states_;
    Multiplier reducedStates_;

    Index headStride_ = 0;
    Index chunksPerRow_ = 0;
    Scratch<float> reduced_;
    Scratch<float> headLogits_;
    Scratch<float> headPeaks_;
    Scratch<Chunk> chunks_;
    Scratch<ScoredToken> contenders_;  // each thread packs its own, so few pages are touched
    std::vector<Part> parts_;
};

}  // namespace dragoman
