#pragma once

#include <map>
#include <mutex>

#include "engine/sentence/lexicon.h"

namespace dragoman {

/// Where a model wrote the unknown token, with the rest of the word. Both sides may be empty.
struct UnknownSpan {
    TextSpan span;
    TextSpan word;
    std::string before;
    std::string after;
    bool startsSentence = false;
    bool precedesSmallLetter = false;

    /// The first one from `offset` on.
    static std::optional<UnknownSpan> find(std::string_view text, std::size_t offset = 0);
};

/// The letter for each unknown span, by the two sides of its word.
using ChosenLetters = std::map<std::pair<std::string, std::string>, std::string>;

struct LetterGuess {
    std::string letter;  // empty: the token was no letter
    std::string word;    // with that letter, in a spelling that the model can write
    double share = 0;
};

/// Guesses the letter that a model meant by an unknown token. The candidates are the letters of the language
/// that the vocabulary lacks. Each has a relative that it knows, such as ä for Ä or oe for œ, so the
/// vocabulary's pieces show which of them suit the letters on both sides.
class LetterGuesser {
public:
    /// The lexicon must outlive this.
    explicit LetterGuesser(const Lexicon& lexicon) : lexicon_(lexicon) {}

    /// The best few, the best first.
    std::vector<LetterGuess> guessesFor(const UnknownSpan& unknown) const;

private:
    struct Candidate {
        std::string letter;
        std::string lower;
        std::string plain;
    };

    void prepare() const;
    double occurrences(const std::string& text) const;
    std::vector<double> sharesOf(const std::vector<Candidate>& candidates, const UnknownSpan& unknown) const;

    const Lexicon& lexicon_;
    // Made on first use, which few runs reach.
    mutable std::once_flag prepared_;
    mutable std::vector<Candidate> candidates_;
    mutable std::string pieces_;
};

}  // namespace dragoman
