#pragma once

#include "kernels/cpu/multiplier.h"

namespace dragoman {

/// Runs a PredictOp that has a low-rank shortlist: it estimates every logit, and computes only those that
/// matter.
class LowRankPredictor {
public:
    LowRankPredictor(const KernelTable& kernels, ThreadPool& pool);

    void run(const PredictOp& op);

private:
    /// One thread's memory for the row that it is on.
    struct alignas(cacheLine) Part {
        Scratch<TokenId> found;
        Scratch<TokenId> tokens;
        Scratch<float> logits;
        std::vector<ScoredToken> best;
    };
    class Row;

    const KernelTable& kernels_;
    ThreadPool& pool_;
    Multiplier states_;

    Scratch<float> reduced_;
    Scratch<float> estimates_;
    std::vector<Part> parts_;
};

}  // namespace dragoman
