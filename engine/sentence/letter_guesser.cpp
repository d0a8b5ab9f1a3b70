#include "engine/sentence/letter_guesser.h"

#include <unicode/ulocdata.h>
#include <unicode/uniset.h>

#include <cmath>
#include <cstring>
#include <numeric>

#include "engine/text/unicode.h"
#include "platform/system.h"

namespace dragoman {
namespace {

constexpr std::size_t maxContextLength = 5;
// A match of one more letter counts this many times as much.
constexpr double contextGain = 4;
constexpr std::size_t maxGuesses = 4;
// An alphabet is this small. A script of thousands has no relatives to go by.
constexpr int maxLetters = 200;

std::vector<std::string> alphabetOf(const std::string& language) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalULocaleDataPointer data(ulocdata_open(language.c_str(), &status));
    icu::UnicodeSet letters;
    if (language.empty() || U_FAILURE(status)) return {};
    ulocdata_getExemplarSet(data.getAlias(), letters.toUSet(), 0, ULOCDATA_ES_STANDARD, &status);
    std::vector<std::string> alphabet;
    for (int i = 0; letters.size() <= maxLetters && i < letters.size() && letters.charAt(i) > 0; ++i)
        alphabet.push_back(utf8Of(static_cast<char32_t>(letters.charAt(i))));
    return alphabet;
}

std::string joined(std::u32string_view characters) {
    std::string text;
    for (const char32_t each : characters) text += utf8Of(each);
    return text;
}

}  // namespace

std::optional<UnknownSpan> UnknownSpan::find(std::string_view text, std::size_t offset) {
    TextSpan span{text.find(unknownMark, offset)};
    if (span.begin == std::string_view::npos) return {};
    for (span.end = span.begin; text.substr(span.end).starts_with(unknownMark);)
        span.end += unknownMark.size();
    const TextSpan word{skipBack(text, span.begin, continuesWord),
                        skipForward(text, span.end, continuesWord)};
    return UnknownSpan{span,
                       word,
                       std::string(TextSpan{word.begin, span.begin}.in(text)),
                       std::string(TextSpan{span.end, word.end}.in(text)),
                       !hasLetter(text.substr(0, word.begin)),
                       isLower(characterAt(text, skipForward(text, word.end, isSpace)))};
}

void LetterGuesser::prepare() const {
    const std::string& language = lexicon_.language();
    for (const std::string& lower : alphabetOf(language))
        for (const std::string& letter : {lower, upperCase(lower, language)})
            if (countCharacters(letter) == 1 && !lexicon_.knows(letter))
                candidates_.push_back({letter, lower, plainSpelling(lower)});
    if (candidates_.empty()) return;
    const Tokenizer& tokenizer = lexicon_.tokenizer();
    for (const TokenId token : tokenizer.ordinaryTokens())
        pieces_.append(tokenizer.piece(token)).append("\n");
    pieces_ = lowerCase(pieces_, language);
}

double LetterGuesser::occurrences(const std::string& text) const {
    double count = 0;
    for (std::string_view rest = pieces_;; ++count) {
        const std::size_t found = findBytes(rest, text);
        if (found == std::string_view::npos) return count;
        rest.remove_prefix(found + 1);
    }
}

std::vector<double> LetterGuesser::sharesOf(const std::vector<Candidate>& candidates,
                                            const UnknownSpan& unknown) const {
    // The marks of a piece's start and end are context too.
    const std::u32string left = U"\u2581" + charactersOf(lowerCase(unknown.before, lexicon_.language()));
    const std::u32string right = charactersOf(lowerCase(unknown.after, lexicon_.language())) + U"\n";
    std::vector<double> shares(candidates.size(), 1);
    std::vector<double> counts(candidates.size());
    for (std::size_t back = 0; back <= std::min(left.size(), maxContextLength); ++back) {
        for (std::size_t ahead = 0; ahead <= std::min(right.size(), maxContextLength); ++ahead) {
            const auto around = [&](const std::string& letter) {
                return occurrences(joined(left.substr(left.size() - back)) + letter +
                                   joined(right.substr(0, ahead)));
            };
            // A single plain letter is everywhere, and says nothing.
            for (std::size_t i = 0; i < candidates.size(); ++i)
                counts[i] = around(candidates[i].lower) +
                            (candidates[i].plain.size() > 1 ? around(candidates[i].plain) : 0);
            const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
            if (total == 0) break;
            for (std::size_t i = 0; i < candidates.size(); ++i)
                shares[i] +=
                    std::pow(contextGain, static_cast<double>(back + ahead)) * counts[i] / (total + 1);
        }
    }
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& share : shares) share /= total;
    return shares;
}

std::vector<LetterGuess> LetterGuesser::guessesFor(const UnknownSpan& unknown) const {
    std::call_once(prepared_, &LetterGuesser::prepare, this);
    // Alone, it is a word only where it needs a capital.
    const bool isAlone = !hasLetter(unknown.before + unknown.after);
    if (isAlone && !unknown.startsSentence) return {};
    std::vector<Candidate> fitting = candidates_;
    std::erase_if(fitting, [&](const Candidate& each) {
        if (each.letter == each.lower) return unknown.before.empty() && unknown.startsSentence;
        return hasAny(unknown.before, isLower) || (!unknown.before.empty() && hasAny(unknown.after, isLower));
    });
    const std::vector<double> shares = sharesOf(fitting, unknown);
    std::vector<LetterGuess> guesses;
    for (std::size_t i = 0; i < fitting.size(); ++i) {
        std::string word = unknown.before + fitting[i].lower + unknown.after;
        if (!lexicon_.knows(word)) word = unknown.before + fitting[i].plain + unknown.after;
        // Of a small letter and its capital, the small one comes first.
        if (lexicon_.knows(word) && std::ranges::count(guesses, word, &LetterGuess::word) == 0)
            guesses.push_back({fitting[i].letter, word, shares[i]});
    }
    std::ranges::stable_sort(guesses, std::greater(), &LetterGuess::share);
    guesses.resize(std::min(guesses.size(), maxGuesses));
    if (isAlone && !guesses.empty() && !unknown.precedesSmallLetter)
        guesses.insert(guesses.begin(), {"", unknown.before + unknown.after, 1});
    return guesses;
}

}  // namespace dragoman
