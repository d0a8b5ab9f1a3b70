#pragma once

#include <vector>

#include "kernels/ops.h"

namespace dragoman {

struct StackSpec {
    int vocabulary = 0;
    int layers = 0;
    int heads = 0;
    int headSize = 0;
    int feedForward = 0;

    int attentionWidth() const { return heads * headSize; }
};

enum class NormPlacement { BeforeSublayer, AfterResidual };

/// Everything in which one encoder-decoder differs from another. Nothing after checkpoints/ knows more.
struct ModelSpec {
    int width = 0;
    StackSpec encoder;
    StackSpec decoder;

    NormKind normKind = NormKind::Layer;
    NormPlacement normPlacement =
        NormPlacement::AfterResidual;  // BeforeSublayer adds a norm after each stack
    float normEpsilon = 0;
    bool normalizesEmbeddings = false;

    Activation activation = Activation::Relu;
    bool gatedFeedForward = false;
    bool hasBiases = false;

    float embeddingScale = 1;
    bool scalesAttention = true;  // by 1/sqrt(head size)

    bool hasPositionTable = false;
    int distanceReach = 0;  // above 0, self-attention has a bias for each distance up to this
    int mostTokens = 0;     // in a source or a target

    TokenId startToken = 0;
    TokenId endToken = 0;
    std::vector<TokenId> bannedTokens;
};

}  // namespace dragoman
