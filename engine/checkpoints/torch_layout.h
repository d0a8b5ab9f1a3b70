#pragma once

#include "engine/checkpoints/checkpoint.h"

namespace dragoman {

/// How a PyTorch model names the modules of one stack. Each has a `.weight`, and may have a `.bias`.
struct StackNames {
    struct Attention {
        std::string module;
        std::string norm;
    };

    std::string layers;  // before a layer's number
    // Inside a layer.
    Attention self;
    Attention cross;
    std::array<std::string, 4> projections;  // inside an attention: queries, keys, values, output
    std::string feedNorm;
    std::string feedInput;
    std::string feedOutput;
    std::string feedGated;
    // Outside the layers.
    std::string embeddingNorm;
    std::string finalNorm;
    bool hasOptionalBiases = false;  // where a tensor is absent, there are zeros
};

/// Those of fairseq's `stack`, and of the families that Transformers has from there.
StackNames fairseqNames(const std::string& prefix, const std::string& stack);

/// Its vocabulary is the rows of `embedding`. Throws if the heads do not divide the width.
StackSpec stackSpecOf(const TensorFile& file, const StackNames& names, const StoredTensor& embedding,
                      int heads);

/// Adds all of the "encoder" or the "decoder" but its embedding and positions.
void addTorchStack(const TensorFile& file, const ModelSpec& spec, const std::string& stack,
                   const StackNames& names, WeightSources& sources);

}  // namespace dragoman
