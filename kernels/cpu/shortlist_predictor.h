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
    /// One thread's memory for a group of rows.
    struct alignas(cacheLine) Part {
        Scratch<float> logits;
        CandidateRanker ranker;
    };
    struct Group {
        Index begin = 0;
        Index end = 0;
        float* logits = nullptr;
        Index stride = 0;

        float* logitsOf(Index row) const { return logits + (row - begin) * stride; }
    };

    void scoreInt8(const PredictOp& op, const Group& group) const;
    static void scoreFloats(const PredictOp& op, const Group& group);
    void finishRow(const PredictOp& op, Index row, float* logits, CandidateRanker& ranker) const;

    const KernelTable& kernels_;
    ThreadPool& pool_;
    Multiplier states_;
    std::vector<Part> parts_;
};

}  // namespace dragoman
