#pragma once

#include "kernels/cpu/best_tokens.h"
#include "kernels/cpu/multiplier.h"

namespace dragoman {

/// Runs a PredictOp that has no low-rank shortlist, without ever holding a whole row of logits: it computes
/// the vocabulary a fixed chunk at a time, and keeps only each chunk's mass and the best tokens so far.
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
    };

    void scan(const PredictOp& op);
    void scanChunk(const TokenConstraint& constraint, Index row, Index chunk, std::span<float> logits,
                   RowScan& seen);
    double logMass(Index row) const;

    void finishRow(const PredictOp& op, Index row);

    const KernelTable& kernels_;
    ThreadPool& pool_;
    Multiplier states_;
    Scratch<ChunkMass> masses_;
    Scratch<float> forcedLogits_;
    Index chunks_ = 0;
    int partsUsed_ = 0;
    std::vector<Part> parts_;
};

}  // namespace dragoman
