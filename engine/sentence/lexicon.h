#pragma once

#include <bitset>
#include <optional>

#include "engine/tokenizer/tokenizer.h"

namespace dragoman {

/// What one side of a model knows of spelling, as its vocabulary shows it.
class Lexicon {
public:
    /// The tokenizer must outlive this. The language may be blank.
    Lexicon(const Tokenizer& tokenizer, std::string language);

    const Tokenizer& tokenizer() const { return tokenizer_; }
    const std::string& language() const { return language_; }

    /// Whether every character has a piece.
    bool knows(std::string_view text) const;
    /// Whether the text is one piece, as common words are.
    bool isCommon(std::string_view word) const;
    /// Whether a word is in a script that neither the language nor Latin names use.
    bool isForeign(std::string_view word) const;

    /// The nearest spelling that is known, such as Pena for Peña, or " for «.
    std::optional<std::string> respelled(std::string_view text) const;
    /// The word in lower case, with a capital, or in capitals: whichever is the most usual.
    std::string inUsualCase(std::string_view word) const;

private:
    const Tokenizer& tokenizer_;
    std::string language_;
    std::vector<int> scripts_;
    std::bitset<128> knownAscii_;
};

/// Without accents and typography, where ASCII has an equivalent.
std::string plainSpelling(std::string_view text);

}  // namespace dragoman
