#pragma once

#include <optional>

#include "engine/quality/alignment.h"
#include "engine/sentence/model_input.h"

namespace dragoman {

/// Letters that grammar may add to a term.
inline constexpr std::size_t maxEndingLength = 2;

/// Where a model's answer has the things that it must hold.
struct FoundConstraints {
    std::vector<std::optional<TextSpan>> places;  // by constraint
    std::vector<TextSpan> extraSpans;             // placeholders that were repeated or made up
    bool hasExtraTerms = false;
};

/// A placeholder may be in any case. A term must start a word, and may have a capital and an ending.
FoundConstraints findConstraints(const MappedText& answer, const ModelInput& input,
                                 const PlaceholderStyle& form);

/// The token of an answer, from `firstToken` on, at which a missing constraint should start: the first word
/// that stands for its source, or else the word that draws on it most. Nothing if there is no such word.
std::optional<std::size_t> tokenFor(const OutputConstraint& constraint, const TokenizedText& answer,
                                    const Attention& attention, std::size_t firstToken);

std::vector<TextSpan> findAll(std::string_view text, std::string_view part);
/// Each place where `text` has `word` as a whole, in any case of its ASCII letters.
std::vector<TextSpan> findWord(std::string_view text, std::string_view word);

}  // namespace dragoman
