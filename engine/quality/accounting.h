#pragma once

#include "engine/quality/alignment.h"

namespace dragoman {

/// A run of words, and how much speaks against it.
struct Stretch {
    TextSpan span;
    double score = 0;
};

/// The run of spans whose scores have the largest sum.
Stretch worstStretch(std::span<const TextSpan> spans, std::span<const double> scores);

/// Which words of a source and of a model's answer account for each other, by attention.
class Accounting {
public:
    /// `tokens` has the span in the answer of each target token.
    Accounting(std::string_view source, std::string_view answer, std::span<const TextSpan> tokens,
               const Attention& attention);

    /// For each word of the answer: its attention to the source, less where another word has more claim.
    const std::vector<double>& supports() const { return supports_; }
    std::size_t sourceWords() const { return sourceWords_.size(); }

    /// Of the source: words that the answer did not draw on, and has no copy of.
    Stretch omission() const;
    /// Whether no token drew most on one of the source's names.
    bool lacksName() const;
    /// Of the answer: words with less than `minSupport`. What overlaps `given` was not the model's choice.
    Stretch addition(double minSupport, std::span<const TextSpan> given = {}) const;
    /// Brackets that the source has no cause for, and the words in them.
    TextSpan addedAside(double minSupport) const;

private:
    bool isCopied(const TextSpan& sourceWord) const;

    std::string_view source_;
    std::string_view answer_;
    std::vector<TextSpan> sourceWords_;
    std::vector<TextSpan> answerWords_;
    std::vector<double> coverages_;  // by source word
    std::vector<bool> isFocus_;      // by source word: some token drew most on it
    std::vector<double> supports_;
};

}  // namespace dragoman
