#include "engine/quality/alignment.h"

#include <unicode/uchar.h>

#include <numeric>

#include "engine/text/unicode.h"

namespace dragoman {

namespace {

/// Attention to and from it says little.
bool isPunctuation(std::string_view text) {
    return !hasAny(
        text, [](char32_t each) { return !isSpace(each) && u_ispunct(static_cast<UChar32>(each)) == 0; });
}

}  // namespace

std::vector<Link> linksOf(const MappedText& target, std::string_view source) {
    std::vector<Link> links;
    for (std::size_t begin = 0, end = 0; begin < target.size(); begin = end) {
        while (end < target.size() && target.originAt(end) == target.originAt(begin)) ++end;
        const Link link{wholeWords(source, target.originAt(begin)),
                        TextSpan::of(trimmed(TextSpan{begin, end}.in(target.text())), target.text())};
        if (link.source.empty() || link.target.empty() || isPunctuation(link.source.in(source)) ||
            isPunctuation(link.target.in(target.text())))
            continue;
        if (!links.empty() && links.back().source == link.source)
            links.back().target.end = link.target.end;
        else
            links.push_back(link);
    }
    return links;
}

Attention::Attention(std::span<const float> weights, const Shape& shape, std::vector<TextSpan> origins)
    : targetTokens_(shape.targetTokens),
      origins_(std::move(origins)),
      weights_(targetTokens_ * origins_.size()),
      shares_(targetTokens_, 1) {
    const std::size_t width = origins_.size();
    for (std::size_t target = 0; target < targetTokens_ && width > 0; ++target) {
        const auto row = std::span(weights_).subspan(target * width, width);
        for (std::size_t head = 0; head < shape.heads; ++head) {
            const auto own = weights.subspan(
                (target * shape.heads + head) * shape.sourceTokens + shape.firstOfText, width);
            std::ranges::transform(row, own, row.begin(), std::plus());
        }
        const float total = std::accumulate(row.begin(), row.end(), 0.0F);
        if (shape.heads > 0) shares_[target] = total / static_cast<float>(shape.heads);
        if (total > 0)
            for (float& weight : row) weight /= total;
        else
            row[target * width / targetTokens_] = 1;
    }
}

TextSpan Attention::strongest(std::size_t target) const {
    if (origins_.empty()) return {};
    const auto row = rowOf(target);
    return origins_[std::ranges::max_element(row) - row.begin()];
}

float Attention::weightOn(std::size_t target, TextSpan source) const {
    float sum = 0;
    for (std::size_t i = 0; i < origins_.size(); ++i)
        sum += origins_[i].overlaps(source) ? weights_[target * origins_.size() + i] : 0;
    return sum;
}

}  // namespace dragoman
