#include "engine/sentence/lone_names.h"

#include "engine/language/languages.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr std::size_t maxWords = 5;
// Unknown words come out a little likelier with a capital too.
constexpr double nameMargin = 0.8;

std::vector<std::string_view> wordTextsOf(std::string_view text) {
    std::vector<std::string_view> words;
    for (const TextSpan& word : wordsOf(text)) words.push_back(word.in(text));
    return words;
}

/// Short words are such as "von", "de" and the "s" of "McDonald's".
bool couldBeInName(std::string_view word) {
    return !hasAny(word, isLower) || hasAny(word, isUpper) || word.size() <= 3;
}

}  // namespace

bool hasShapeOfName(std::string_view segment) {
    constexpr std::size_t maxBytes = 80;
    if (segment.size() > maxBytes ||
        hasAny(segment, [](char32_t each) { return !isWordPart(each) && !isOneOf(each, U" -&'’.,"); }))
        return false;
    const std::vector<std::string_view> words = wordTextsOf(segment);
    const auto isCapitalized = [](std::string_view word) { return hasAny(word, isUpper); };
    return !words.empty() && words.size() <= maxWords && isCapitalized(words.front()) &&
           (isCapitalized(words.back()) || words.back().size() == 1) &&
           std::ranges::all_of(
               words, [&](std::string_view each) { return isCapitalized(each) || each.size() <= 3; });
}

bool isUsuallyCapitalized(std::string_view word, const Lexicon& lexicon, double margin) {
    const Tokenizer& tokenizer = lexicon.tokenizer();
    return tokenizer.likelihood(word) > tokenizer.likelihood(lowerCase(word, lexicon.language())) + margin;
}

bool couldBeName(std::string_view segment, const Lexicon& lexicon) {
    return hasShapeOfName(segment) && !segment.ends_with(',') && hasAny(segment, isLower) &&
           std::ranges::any_of(wordTextsOf(segment),
                               [&](std::string_view word) {
                                   return word.size() > 2 && hasAny(word, isLower) &&
                                          isUsuallyCapitalized(word, lexicon, nameMargin);
                               }) &&
           languageNamed(segment, {lexicon.language(), ""}).empty();
}

bool holdsName(std::string_view text, std::string_view name) {
    const std::string composedText = composed(text);
    const std::string composedName = composed(name);
    const std::vector<std::string_view> words = wordTextsOf(composedText);
    return !std::ranges::search(words, wordTextsOf(composedName)).empty();
}

bool isOrdinaryWord(std::string_view lowerCaseWord, std::string_view itsAnswer,
                    std::string_view answerWithCapital) {
    const std::string answer = lowerCase(itsAnswer);
    return !holdsName(answer, lowerCaseWord) && holdsName(lowerCase(answerWithCapital), answer);
}

bool looksTranslated(std::string_view answer) {
    return !std::ranges::all_of(wordTextsOf(answer), couldBeInName);
}

}  // namespace dragoman
