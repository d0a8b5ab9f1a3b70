#pragma once

#include <functional>
#include <span>
#include <vector>

#include "kernels/tensor.h"

namespace dragoman {

/// An output layer that is read a block of rows at a time, since its float form may not fit in memory.
struct OutputLayer {
    Index vocabulary = 0;
    Index width = 0;
    std::function<void(Index firstRow, std::span<float> rows)> read;
    std::vector<float> bias;
};

/// logits ≈ expand * (reduce * state + reduceBias) + expandBias. The matrices are row after row.
struct LowRankFactors {
    std::vector<float> reduce;
    std::vector<float> reduceBias;
    std::vector<float> expand;
    std::vector<float> expandBias;
};

/// The factors with the least squared error in the logits, over states distributed like `states`.
LowRankFactors factorize(const OutputLayer& layer, std::span<const float> states, Index rank);

}  // namespace dragoman
