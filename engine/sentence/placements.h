#pragma once

#include <optional>

#include "engine/sentence/model_input.h"
#include "engine/text/alignment.h"

namespace dragoman {

/// Letters that grammar may add to a term.
inline constexpr std::size_t longestEnding = 2;

/// Where a model's answer has the things that it must hold.
struct FoundPlacements {
    std::vector<std::optional<TextSpan>> places;  // by placement
    std::vector<TextSpan> extraSpans;             // stand-ins that were repeated or made up
    bool hasExtraTerms = false;
};

/// A stand-in may be in any case. A term must start a word, and may have a capital and an ending.
FoundPlacements findPlacements(const MappedText& answer, const ModelInput& input, const StandInForm& form);

/// The token of an answer, from `firstToken` on, at which a missing placement should start: the first word
/// that stands for its source, or else the word that draws on it most. Nothing if there is no such word.
std::optional<std::size_t> tokenFor(const Placement& placement, const TokenizedText& answer,
                                    const Attention& attention, std::size_t firstToken);

/// Each place where `text` has `word` as a whole, in any case of its ASCII letters.
std::vector<TextSpan> findWord(std::string_view text, std::string_view word);

}  // namespace dragoman
