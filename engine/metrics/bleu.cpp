#include "engine/metrics/bleu.h"

#include <re2/re2.h>
#include <cmath>
#include <functional>
#include <map>

#include "engine/language/languages.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr int maxGramLength = 4;

/// sacreBLEU's ranges as they take effect: the first holds the general punctuation, and none lies beyond
/// U+FFFF.
bool standsAloneInChinese(char32_t character) {
    constexpr std::array<std::pair<char32_t, char32_t>, 13> ranges{{{0x2001, 0x2A6D},
                                                                    {0x2E80, 0x2FDF},
                                                                    {0x2FF0, 0x303F},
                                                                    {0x3100, 0x312F},
                                                                    {0x31A0, 0x31EF},
                                                                    {0x3200, 0x4DB5},
                                                                    {0x4E00, 0x9FBB},
                                                                    {0xF900, 0xFA2D},
                                                                    {0xFA30, 0xFA6A},
                                                                    {0xFA70, 0xFAD9},
                                                                    {0xFE10, 0xFE1F},
                                                                    {0xFE30, 0xFE4F},
                                                                    {0xFF00, 0xFFEF}}};
    return std::ranges::any_of(
        ranges, [&](const auto& each) { return character >= each.first && character <= each.second; });
}

template <class Test>
std::string setApart(std::string_view text, const Test& standsAlone) {
    std::string spaced;
    for (const char32_t each : charactersOf(text))
        spaced += standsAlone(each) ? " " + utf8Of(each) + " " : utf8Of(each);
    return spaced;
}

/// ASCII punctuation stands alone, but for an apostrophe, a hyphen after no digit, and a point or comma in a
/// number.
std::string withPunctuationApart(std::string_view text) {
    std::string spaced =
        setApart(text, [](char32_t each) { return isOneOf(each, U"!\"#$%&()*+/:;<=>?@[\\]^_`{|}~"); });
    static const RE2 afterNoDigit("(\\D)([.,])");
    static const RE2 beforeNoDigit("([.,])(\\D)");
    static const RE2 dash("(\\d)-");
    RE2::GlobalReplace(&spaced, afterNoDigit, "\\1 \\2 ");
    RE2::GlobalReplace(&spaced, beforeNoDigit, " \\1 \\2");
    RE2::GlobalReplace(&spaced, dash, "\\1 - ");
    return spaced;
}

std::string withoutMarkup(std::string text) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 5> changes{
        {{"<skipped>", ""}, {"&quot;", "\""}, {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}}};
    for (const auto& [from, to] : changes)
        for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
            text.replace(at, from.size(), to);
    return text;
}

std::string spacedOut(std::string_view line, BleuTokens tokens) {
    if (tokens == BleuTokens::Characters) return setApart(line, [](char32_t) { return true; });
    if (tokens == BleuTokens::Words)
        return withPunctuationApart(" " + withoutMarkup(std::string(line)) + " ");
    line = line.substr(0, skipBack(line, line.size(), separatesTokens));
    return withPunctuationApart(
        setApart(line.substr(skipForward(line, 0, separatesTokens)), standsAloneInChinese));
}

double score(const MetricCounts& counts, bool forgivesShortness) {
    const auto [translated, expected, shared] = counts.byLength.front();
    if (shared == 0) return 0;
    double logSum = 0;
    double smoothing = 1;
    int lengths = 0;
    for (; lengths < maxGramLength && counts.byLength[lengths].translated > 0; ++lengths) {
        const MetricCounts::Grams& grams = counts.byLength[lengths];
        if (grams.shared == 0) smoothing /= 2;
        logSum += std::log((grams.shared > 0 ? static_cast<double>(grams.shared) : smoothing) /
                           static_cast<double>(grams.translated));
    }
    if (lengths < maxGramLength && !forgivesShortness) return 0;
    const double brevity = std::min(0.0, 1 - static_cast<double>(expected) / static_cast<double>(translated));
    return 100 * std::exp(brevity + logSum / lengths);
}

}  // namespace

BleuTokens bleuTokensFor(const std::string& language) {
    const auto isAmong = [base = baseLanguage(language)](std::initializer_list<std::string_view> codes) {
        return std::ranges::count(codes, base) > 0;
    };
    if (isAmong({"zh", "yue"})) return BleuTokens::Chinese;
    return isAmong({"ja", "th", "lo", "km", "my", "bo", "dz"}) ? BleuTokens::Characters : BleuTokens::Words;
}

std::string bleuSettings(BleuTokens tokens) {
    constexpr std::array names{"13a", "zh", "char"};
    return std::string("nrefs:1|case:mixed|eff:no|tok:") + names.at(static_cast<std::size_t>(tokens)) +
           "|smooth:exp";
}

MetricCounts bleuCounts(std::string_view translation, std::string_view reference, BleuTokens tokens) {
    std::map<std::string, char32_t> numbers;
    const auto numbered = [&](std::string_view line) {
        const std::string text = spacedOut(line, tokens);
        std::u32string symbols;
        for (std::size_t end = 0, begin = 0;
             (begin = skipForward(text, end, separatesTokens)) < text.size();) {
            end = skipForward(text, begin, std::not_fn(separatesTokens));
            symbols += numbers.emplace(text.substr(begin, end - begin), numbers.size()).first->second;
        }
        return symbols;
    };
    const std::u32string translated = numbered(translation);
    return countGrams(translated, numbered(reference), maxGramLength);
}

double bleuOf(const MetricCounts& counts) {
    return score(counts, false);
}

double lineBleuOf(const MetricCounts& counts) {
    return score(counts, true);
}

}  // namespace dragoman
