#include "engine/quality/accounting.h"

#include <unicode/uchar.h>

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// A word counts against the answer by what all target tokens together draw less than this from it.
constexpr double minCoverage = 0.4;
// A long word is still one word.
constexpr double maxWordWeight = 9;

/// A sign such as % or & may become a word. Without spaces, each character is taken for one.
std::vector<TextSpan> unitsOf(std::string_view text) {
    std::vector<TextSpan> units;
    for (TextSpan word; word.end < text.size(); word.begin = word.end) {
        const char32_t first = nextCharacter(text, word.end);
        if (continuesWord(first)) word.end = skipForward(text, word.end, continuesWord);
        if (isWordPart(first) || (!isSpace(first) && (u_ispunct(static_cast<UChar32>(first)) == 0 ||
                                                      isOneOf(first, U"%&@#§/*_{}\\"))))
            units.push_back(word);
    }
    return units;
}

/// The numbers of the words that a span overlaps.
TextSpan wordsIn(const std::vector<TextSpan>& words, TextSpan span) {
    const auto first = std::ranges::upper_bound(words, span.begin, {}, &TextSpan::end);
    const auto last =
        std::find_if(first, words.end(), [&](const TextSpan& each) { return !each.overlaps(span); });
    return {static_cast<std::size_t>(first - words.begin()), static_cast<std::size_t>(last - words.begin())};
}

double countOf(std::string_view word) {
    return std::min(weightedLength(word) + (isUnspaced(characterAt(word, 0)) ? 0 : 1), maxWordWeight);
}

}  // namespace

Stretch worstStretch(std::span<const TextSpan> spans, std::span<const double> scores) {
    Stretch worst;
    Stretch running;
    for (std::size_t i = 0; i < spans.size(); ++i) {
        running = {running.span.with(spans[i]), running.score + scores[i]};
        if (running.score <= 0) running = {};
        if (running.score > worst.score) worst = running;
    }
    return worst;
}

Accounting::Accounting(std::string_view source, std::string_view answer, std::span<const TextSpan> tokens,
                       const Attention& attention)
    : source_(source),
      answer_(answer),
      sourceWords_(unitsOf(source)),
      answerWords_(unitsOf(answer)),
      coverages_(sourceWords_.size()),
      isFocus_(sourceWords_.size()),
      supports_(answerWords_.size()) {
    const std::size_t width = sourceWords_.size();
    std::vector<TextSpan> wordsOfTokens;
    for (const TextSpan& origin : attention.origins()) wordsOfTokens.push_back(wordsIn(sourceWords_, origin));
    // Of each word of the answer on each of the source.
    std::vector<double> draws(answerWords_.size() * width);
    std::vector<double> byWord(width);
    for (std::size_t token = 0; token < attention.targetTokens() && width > 0; ++token) {
        std::ranges::fill(byWord, 0);
        const auto row = attention.rowOf(token);
        for (std::size_t i = 0; i < row.size(); ++i)
            for (std::size_t word = wordsOfTokens[i].begin; word < wordsOfTokens[i].end; ++word)
                byWord[word] += row[i];
        std::ranges::transform(coverages_, byWord, coverages_.begin(), std::plus());
        const TextSpan focus = wordsIn(sourceWords_, attention.strongest(token));
        for (std::size_t word = focus.begin; word < focus.end; ++word) isFocus_[word] = true;
        const TextSpan own = wordsIn(answerWords_, tokens[token]);
        for (std::size_t word = own.begin; word < own.end; ++word) {
            const TextSpan& span = answerWords_[word];
            const auto shared =
                std::min(span.end, tokens[token].end) - std::max(span.begin, tokens[token].begin);
            const double part =
                attention.shareOnText(token) * static_cast<double>(shared) / static_cast<double>(span.size());
            for (std::size_t i = 0; i < width; ++i) draws[word * width + i] += part * byWord[i];
        }
    }
    for (std::size_t i = 0; i < width; ++i) {
        double strongest = 1e-6;
        for (std::size_t word = 0; word < supports_.size(); ++word)
            strongest = std::max(strongest, draws[word * width + i]);
        for (std::size_t word = 0; word < supports_.size(); ++word)
            supports_[word] += draws[word * width + i] * draws[word * width + i] / strongest;
    }
}

bool Accounting::isCopied(const TextSpan& sourceWord) const {
    return sourceWord.size() >= 4 && answer_.find(sourceWord.in(source_)) != std::string_view::npos;
}

Stretch Accounting::omission() const {
    std::vector<double> scores;
    for (std::size_t i = 0; i < sourceWords_.size(); ++i) {
        const double coverage =
            coverages_[i] < minCoverage && isCopied(sourceWords_[i]) ? 1 : std::min(coverages_[i], 1.0);
        scores.push_back(countOf(sourceWords_[i].in(source_)) * (minCoverage - coverage));
    }
    return worstStretch(sourceWords_, scores);
}

bool Accounting::lacksName() const {
    for (std::size_t i = 1; i < sourceWords_.size(); ++i)
        if (!isFocus_[i] && sourceWords_[i].size() >= 4 &&
            isUpper(characterAt(source_, sourceWords_[i].begin)) && !isCopied(sourceWords_[i]))
            return true;
    return false;
}

Stretch Accounting::addition(double minSupport, std::span<const TextSpan> given) const {
    std::vector<double> scores;
    for (std::size_t i = 0; i < answerWords_.size(); ++i) {
        const TextSpan& word = answerWords_[i];
        // The numbers have a check of their own.
        const bool isExempt =
            !hasLetter(word.in(answer_)) ||
            std::ranges::any_of(given, [&](const TextSpan& each) { return each.overlaps(word); });
        scores.push_back(isExempt ? 0 : countOf(word.in(answer_)) * (minSupport - supports_[i]));
    }
    return worstStretch(answerWords_, scores);
}

TextSpan Accounting::addedAside(double minSupport) const {
    const std::size_t open = answer_.find('(');
    if (open == std::string_view::npos ||
        hasAny(source_, [](char32_t each) { return isOneOf(each, U"()[]（）"); }))
        return {};
    const TextSpan aside{open, std::min(answer_.find(')', open), answer_.size() - 1) + 1};
    const TextSpan words = wordsIn(answerWords_, aside);
    for (std::size_t i = words.begin; i < words.end; ++i)
        if (supports_[i] >= minSupport) return {};
    return aside;
}

}  // namespace dragoman
