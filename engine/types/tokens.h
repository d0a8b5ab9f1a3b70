#pragma once

#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "engine/text/text_span.h"

namespace dragoman {

/// Numbers of pieces in a model's vocabulary.
using Tokens = std::vector<std::int32_t>;
inline constexpr int maxVocabulary = 4'000'000;

struct TokenizedText {
    std::string text;
    Tokens tokens;
    std::vector<TextSpan> spans;  // of each token, in the text
};

/// One result of a search.
struct Hypothesis {
    Tokens tokens;  // with the end token (EOS), unless the length limit came first
    std::vector<float> logProbabilities;
    std::vector<float> attention;  // [tokens, watched heads, source tokens]

    double total() const { return std::accumulate(logProbabilities.begin(), logProbabilities.end(), 0.0); }
    double mean() const { return tokens.empty() ? 0 : total() / static_cast<double>(tokens.size()); }

    bool operator==(const Hypothesis&) const = default;
};

}  // namespace dragoman
