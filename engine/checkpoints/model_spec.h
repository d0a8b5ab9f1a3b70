#pragma once

#include <filesystem>
#include <vector>

#include "engine/types/tokens.h"
#include "kernels/ops.h"

namespace dragoman {

// Far above any published model; they keep a damaged configuration from asking for absurd memory.
inline constexpr int maxWidth = 65536;
inline constexpr int maxLayers = 256;
inline constexpr int maxHeads = 256;
inline constexpr int maxPositions = maxKeys;
// For a model with no hard limit: about the most that any was trained on.
inline constexpr int usualPositions = 512;

struct StackSpec {
    int vocabulary = 0;
    int layers = 0;
    int heads = 0;
    int headSize = 0;
    int feedForward = 0;

    int attentionWidth() const { return heads * headSize; }
};

enum class NormPlacement { BeforeSublayer, AfterResidual };

/// How a decoder layer remembers the tokens before.
enum class DecoderMemory { SelfAttention, Recurrent };

/// Everything in which one encoder-decoder differs from another. Nothing after checkpoints/ knows more.
struct ModelSpec {
    int width = 0;
    StackSpec encoder;
    StackSpec decoder;
    DecoderMemory decoderMemory = DecoderMemory::SelfAttention;
    bool hasCausalEncoder = false;  // a source token sees none after it

    NormKind normKind = NormKind::Layer;
    NormPlacement normPlacement = NormPlacement::AfterResidual;
    float normEpsilon = 0;
    bool normalizesEmbeddings = false;
    bool normalizesStacks = false;  // after their last layers

    Activation activation = Activation::Relu;
    bool gatedFeedForward = false;
    bool hasBiases = false;

    float embeddingScale = 1;
    bool scalesAttention = true;  // by 1/sqrt(head size)

    bool hasPositionTable = false;
    int distanceReach = 0;  // above 0, self-attention has a bias for each distance up to this
    int vectorReach = 0;    // above 0, it has a key and a value for each distance up to this
    int maxTokens = 0;      // in a source or a target

    TokenId startToken = 0;  // noToken: the decoder starts from a vector of zeros
    TokenId endToken = 0;
    std::vector<TokenId> bannedTokens;
    bool shrinksBeam = false;  // as Marian does: a finished hypothesis keeps its place

    /// Throws, naming the file that it came from, unless the network can have this shape.
    void requireSound(const std::filesystem::path& origin) const;
};

}  // namespace dragoman
