#pragma once

#include "engine/network/weight_cache.h"
#include "engine/search/request.h"

namespace dragoman {

/// The mean error in a token's log-probability that int8 layers may cause.
inline constexpr double maxInt8Error = 0.05;

struct MixedWeights {
    Weights weights;
    std::map<std::string, Tensor> tensors;  // the same by name, with Int8Rows for the output layer
    double int8Error = 0;                   // with every layer and the KV cache in int8
    double error = 0;                       // as it is
    std::vector<std::string> float16Layers;
    std::uint64_t extraBytes = 0;
};

struct MixingRequest {
    const Checkpoint& checkpoint;
    std::function<std::vector<SearchRequest>()> sentences;  // a few, to compare on
    int threads = 0;
};

/// A model's int8 weights, with float16 for the KV cache and the layers that int8 harms most if it harms the
/// result too much. Which those are is measured once, and kept in the cache.
MixedWeights loadMixedWeights(const MixingRequest& request, const WeightCache& cache, Backend& backend,
                              const Progress& progress);

}  // namespace dragoman
