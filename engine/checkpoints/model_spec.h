#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "engine/types/tokens.h"
#include "kernels/ops.h"

namespace dragoman {

// Far above any published model; they keep a damaged configuration from asking for absurd memory.
inline constexpr int maxWidth = 65536;
inline constexpr int maxLayers = 256;
inline constexpr int maxHeads = 256;
inline constexpr int maxPositions = maxKeys;
inline constexpr int maxPromptTokens = 4096;  // of a decoder-only model
// For a model with no hard limit: about the most that any was trained on.
inline constexpr int usualPositions = 512;

struct StackSpec {
    int vocabulary = 0;
    int layers = 0;
    int heads = 0;
    int headSize = 0;
    int feedForward = 0;
    int groupSize = 1;  // in grouped-query attention, the heads that share a key and a value

    int attentionWidth() const { return heads * headSize; }
    int kvWidth() const { return attentionWidth() / groupSize; }
};

enum class NormPlacement { BeforeSublayer, AfterResidual };

/// How a decoder layer remembers the tokens before.
enum class DecoderMemory { SelfAttention, Recurrent };

/// Where each head's query and key are normalised.
enum class QkNorm { None, BeforeRope, AfterRope };

/// Everything in which one model differs from another. Nothing after checkpoints/ knows more.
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

    /// Then the encoder has only a vocabulary, the source starts the decoder's text, and positions are
    /// rotary. What follows is for such models alone.
    bool isDecoderOnly = false;
    bool ropePairsNeighbours = false;
    QkNorm qkNorm = QkNorm::None;
    bool hasQkvBiases = false;
    bool normalizesOutputs = false;  // of sublayers, before they are added to the residual stream
    float attentionScale = 1;
    float attentionCap = 0;
    float logitCap = 0;
    int window = 0;
    std::set<int> windowedLayers;
    Tokens otherEndTokens;  // a result has `endToken` in their place
    std::set<std::string> fourBitWeights;

    /// Throws, naming the file that it came from, unless the network can have this shape.
    void requireSound(const std::filesystem::path& origin) const;
};

}  // namespace dragoman
