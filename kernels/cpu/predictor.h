#pragma once

#include "kernels/cpu/best_tokens.h"
#include "kernels/cpu/multiplier.h"

namespace dragoman {

/// Runs PredictOp without ever holding a whole row of logits: it computes the vocabulary a fixed chunk at a
/// time, and keeps only each chunk's mass and the best tokens so far.
class Predictor {
public:
    Predictor(const KernelTable& kernels, ThreadPool& pool);

    void run(const PredictOp& op);

private:
    struct ChunkMass {
        float peak;
        float sum;  // of exp(logit - peak)
    };
    /// What one thread has seen of one row.
    struct RowScan {
        BestTokens best;
        float peak = 0;
    };
    struct alignas(cacheLine) Part {
        std::vector<RowScan> rows;
        Scratch<float> logits;
        std::vector<ScoredToken> candidates;
    };

    void scan(const PredictOp& op, const Projection& projection, const Multiplier& multiplier, Index keep);
    void scanChunk(const TokenConstraint& constraint, Index row, Index chunk, std::span<float> logits,
                   RowScan& seen);
    double logMass(Index row) const;
    double rescore(const PredictOp& op, Index row, double estimatedMass,
                   std::vector<ScoredToken>& candidates) const;
    void finishRow(const PredictOp& op, Index row, std::vector<ScoredToken>& candidates);

    const KernelTable& kernels_;
    ThreadPool& pool_;
    Multiplier states_;
    Multiplier reducedStates_;
    Scratch<float> reduced_;
    Scratch<ChunkMass> masses_;
    Scratch<float> forcedLogits_;
    Index chunks_ = 0;
    int partsUsed_ = 0;
    std::vector<Part> parts_;
};

}  // namespace dragoman
