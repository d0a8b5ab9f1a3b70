#pragma once

#include <functional>
#include <string>

#include "engine/checkpoints/model_spec.h"
#include "engine/types/precision.h"

namespace dragoman {

/// Attention or feed-forward: project in, transform, project out, add to the residual stream. A recurrent
/// unit has only the first projection.
struct Sublayer {
    Norm norm;
    Projection input;         // queries, keys and values; queries alone in cross-attention
    Projection crossKv;       // cross-attention's keys and values
    Projection upProjection;  // the linear half of a gated feed-forward
    Projection output;
    DistanceVectors distanceVectors;
    // Of a decoder-only model.
    Projection values;  // apart from `input`, since files often have them in more bits
    Norm queryNorm;
    Norm keyNorm;
    Norm outputNorm;
};

struct Layer {
    Sublayer self;
    Sublayer cross;
    Sublayer feedForward;
};

struct Stack {
    Tensor embedding;     // [vocabulary, width]
    Tensor positions;     // [max tokens, width], if positions are added
    Tensor distanceBias;  // [heads, 2 * reach + 1], if they are relative
    Tensor rope;          // [2 * max tokens, head size], if they are rotary
    Tensor windowRope;    // the same for layers with a window
    Norm embeddingNorm;
    Norm finalNorm;
    std::vector<Layer> layers;
};

struct Weights {
    ModelSpec spec;
    Precision precision = Precision::Int8;
    /// The decoder's. Each step reads all of it from far memory, but some models need more precision.
    bool hasInt8KvCache = false;
    Stack encoder;
    Stack decoder;
    Projection output;  // [vocabulary, width]
    Tensor outputRows;  // the output weights again, laid out for shortlists
};

using WeightResolver = std::function<Tensor(const std::string& name, const Layout& layout)>;

/// The one list of what the network needs: `resolve` is asked for each weight, in the order of use.
Weights bindWeights(const ModelSpec& spec, Precision precision, const WeightResolver& resolve);

/// About the memory that translating with such a model takes: that of its layers and its output layer.
std::uint64_t memoryFor(const ModelSpec& spec, Precision precision);

}  // namespace dragoman
