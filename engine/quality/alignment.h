#pragma once

#include "engine/text/mapped_text.h"

namespace dragoman {

/// A part of a translation, and the part of the source that it stands for.
struct Link {
    TextSpan source;
    TextSpan target;

    bool operator==(const Link&) const = default;
};

/// In the order of the target. The source side is whole words, and the target side may be a part of a
/// compound.
std::vector<Link> linksOf(const MappedText& target, std::string_view source);

/// How much each target token draws on each token of the source's text. A row sums to 1: what the model parks
/// on its prompt and its end token is left out.
class Attention {
public:
    /// Where the text lies among a request's tokens.
    struct Shape {
        std::size_t heads = 0;
        std::size_t sourceTokens = 0;
        std::size_t firstOfText = 0;
        std::size_t targetTokens = 0;
    };

    /// Averages the heads of Hypothesis::attention. With no heads, it assumes that the order stays.
    /// `origins` has the span in the source of each token of the text.
    Attention(std::span<const float> weights, const Shape& shape, std::vector<TextSpan> origins);

    /// The span of the source token that a target token draws on most.
    TextSpan strongest(std::size_t target) const;
    /// What a target token draws from a span of the source.
    float weightOn(std::size_t target, TextSpan source) const;
    /// What it draws from each token of the text.
    std::span<const float> rowOf(std::size_t target) const {
        return std::span(weights_).subspan(target * origins_.size(), origins_.size());
    }
    /// The share of its attention that was on the text at all.
    float shareOnText(std::size_t target) const { return shares_[target]; }
    const std::vector<TextSpan>& origins() const { return origins_; }
    std::size_t targetTokens() const { return targetTokens_; }

private:
    std::size_t targetTokens_;
    std::vector<TextSpan> origins_;
    std::vector<float> weights_;
    std::vector<float> shares_;
};

}  // namespace dragoman
