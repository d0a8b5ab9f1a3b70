#include "engine/language/language_detection.h"

// CLD2's headers use FILE without including it.
#include <cstdio>
// clang-format off
#include <cld2/public/compact_lang_det.h>
#include <cld2/public/encodings.h>
// clang-format on
#include <unicode/ulocdata.h>
#include <unicode/uniset.h>

#include <array>
#include <map>

#include "engine/language/by_language.h"
#include "engine/language/language_rules.h"
#include "engine/text/protected_spans.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr std::size_t sampleBytes = 4000;
// By weight. Below this, CLD2 calls many a guess reliable.
constexpr double minSureLength = 24;
// CLD2 scores a few words of one language above this, and a mixture or a mistake below.
constexpr double plainScore = 1200;
constexpr double minInTargetLength = 4;  // more than the "de" of a name
constexpr std::ptrdiff_t votesToOutweigh = 4;
constexpr int minPercent = 70;

std::string_view startOf(std::string_view text) {
    std::size_t end = 0;
    while (end < std::min(text.size(), sampleBytes)) nextCharacter(text, end);
    return text.substr(0, end);
}

/// The words of the start of a text, without links and code. CLD2 must not see control characters.
std::string sampleOf(std::string_view text) {
    text = startOf(text);
    const std::vector<TextSpan> spans = findProtectedSpans(text);
    std::string sample;
    for (const TextSpan& word : wordsOf(text))
        if (!spanAround(spans, word.begin + 1) && hasLetter(word.in(text)))
            sample.append(word.in(text)).append(" ");
    return sample;
}

std::string codeOf(CLD2::Language language) {
    const std::string code = CLD2::LanguageCode(language);
    return code == "un" || code.starts_with("xx") ? "" : canonicalLanguage(code);
}

/// Languages that CLD2 cannot be trusted to tell apart are one here.
std::string familyOf(const std::string& code) {
    static const std::map<std::string, std::string> twins{
        {"ms", "id"},  {"nb", "no"},  {"nn", "no"},  {"bs", "hr"},  {"sr", "hr"},
        {"fil", "tl"}, {"cmn", "zh"}, {"yue", "zh"}, {"arb", "ar"}, {"sco", "en"}};
    const auto found = twins.find(baseLanguage(code));
    return found != twins.end() ? found->second : baseLanguage(code);
}

struct Guess : DetectedLanguage {
    double score = 0;  // per kilobyte
};

Guess guess(const std::string& sample, const std::string& hints, int flags) {
    const CLD2::CLDHints given{hints.c_str(), "", CLD2::UNKNOWN_ENCODING, CLD2::UNKNOWN_LANGUAGE};
    std::array<CLD2::Language, 3> languages{};
    std::array<int, 3> percents{};
    std::array<double, 3> scores{};
    int bytes = 0;
    bool isReliable = false;
    CLD2::ExtDetectLanguageSummary(sample.c_str(), static_cast<int>(sample.size()), true, &given, flags,
                                   languages.data(), percents.data(), scores.data(), nullptr, &bytes,
                                   &isReliable);
    const std::string code = codeOf(languages[0]);
    return {{code, !code.empty() && isReliable && percents[0] >= minPercent}, scores[0]};
}

/// Sure only if no hint can change its mind.
DetectedLanguage detectIn(const std::string& sample, const std::vector<std::string>& preferred) {
    DetectedLanguage unaided = guess(sample, "", 0);
    const auto asPreferred = [&](const std::string& code) {
        const auto exact = std::ranges::find(preferred, code);
        const auto found =
            exact != preferred.end() ? exact : std::ranges::find(preferred, familyOf(code), familyOf);
        return found != preferred.end() ? *found : std::string();
    };
    if (const std::string code = asPreferred(unaided.code); !code.empty()) return {code, unaided.isSure};

    const DetectedLanguage tried = guess(sample, "", CLD2::kCLDFlagBestEffort);
    if (const std::string code = asPreferred(tried.code); !code.empty() && !unaided.isSure)
        return {code, false};
    // One at a time, since CLD2 takes only a few hints.
    for (const std::string& code : preferred)
        if (familyOf(guess(sample, baseLanguage(code), CLD2::kCLDFlagBestEffort).code) == familyOf(code))
            return {code, false};
    // Another script is a sure sign at any length.
    const bool isLatin = hasAny(sample, [](char32_t each) { return isLetter(each) && each < 0x250; });
    if (unaided.isSure && (!isLatin || weightedLength(sample) >= minSureLength)) return unaided;
    return {preferred.empty() || !isLatin ? tried.code : "", false};
}

/// A language that CLD2 lacks always looks like some other.
bool isKnown(const std::string& language) {
    return !language.empty() &&
           CLD2::GetLanguageFromName(familyOf(language).c_str()) != CLD2::UNKNOWN_LANGUAGE;
}

/// The family that CLD2 finds even when it is told to expect another.
std::string familyDespite(const std::string& sample, const std::string& expected) {
    return familyOf(guess(sample, baseLanguage(expected), CLD2::kCLDFlagBestEffort).code);
}

std::string allWordsOf(std::string_view text) {
    std::string words;
    for (const TextSpan& word : wordsOf(text)) words.append(word.in(text)).append(" ");
    return words;
}

/// Names and titles are often foreign.
std::string withoutCapitalized(const std::string& sample) {
    std::string plain;
    for (const TextSpan& word : wordsOf(sample))
        if (!hasAny(word.in(sample), isUpper)) plain.append(word.in(sample)).append(" ");
    return plain;
}

std::string otherLanguageIn(const std::string& sample, const std::string& language) {
    const std::string plain = withoutCapitalized(sample);
    if (weightedLength(plain) < minSureLength) return {};
    const DetectedLanguage detected = detectIn(plain, {language});
    return detected.isSure && detected.code != language ? detected.code : "";
}

/// Without their marks.
std::vector<TextSpan> quotationsIn(std::string_view text) {
    std::vector<TextSpan> quotations;
    const auto isNoMark = [](char32_t each) { return !isOneOf(each, U"\"“”„«»"); };
    for (std::size_t at = 0; (at = skipForward(text, at, isNoMark)) < text.size();) {
        nextCharacter(text, at);
        const TextSpan inside{at, skipForward(text, at, isNoMark)};
        if (inside.end == text.size()) break;
        quotations.push_back(TextSpan::of(trimmed(inside.in(text)), text));
        nextCharacter(text, at = inside.end);
    }
    return quotations;
}

/// Whether a word is one of a language's commonest, or has a letter of its alphabet, and the other's has not.
bool pointsTo(std::string_view word, const std::string& language, const std::string& other) {
    const std::string lower = lowerCase(word);
    if (LanguageRules::of(language).smallWords.contains(lower))
        return !LanguageRules::of(other).smallWords.contains(lower);
    const auto alphabetOf = [](const std::string& code) -> const icu::UnicodeSet& {
        return byLanguage<icu::UnicodeSet>(code, [&] {
            UErrorCode status = U_ZERO_ERROR;
            icu::UnicodeSet letters;
            const icu::LocalULocaleDataPointer data(ulocdata_open(code.c_str(), &status));
            ulocdata_getExemplarSet(data.getAlias(), letters.toUSet(), 0, ULOCDATA_ES_STANDARD, &status);
            return letters;
        });
    };
    // Names keep their letters in any language, and all languages borrow words in plain Latin ones.
    return lower == word && hasAny(word, [&](char32_t each) {
               const auto code = static_cast<UChar32>(each);
               return each > 0x7F && alphabetOf(language).contains(code) != 0 &&
                      alphabetOf(other).contains(code) == 0;
           });
}

/// Whether the first or the last few words are in the source language even to one who expects the target.
bool hasEdgeInSource(const std::string& sample, const Direction& direction) {
    const std::vector<TextSpan> words = wordsOf(sample);
    const std::size_t edge = std::min<std::size_t>(words.size(), 3);
    return edge > 1 &&
           std::ranges::any_of(
               std::array{words.front().with(words[edge - 1]), words.back().with(words[words.size() - edge])},
               [&](const TextSpan& span) {
                   const std::string part(span.in(sample));
                   const Guess found = guess(part, baseLanguage(direction.to), CLD2::kCLDFlagBestEffort);
                   return wordsOf(withoutCapitalized(part)).size() + 1 >= edge && found.score >= plainScore &&
                          familyOf(found.code) == familyOf(direction.from);
               });
}

/// To copy a source sentence is worse than to translate one that needs none, so CLD2's word is not enough.
bool isInTarget(const std::string& sample, const Direction& direction) {
    const std::vector<TextSpan> words = wordsOf(sample);
    const Guess found = guess(sample, baseLanguage(direction.from), CLD2::kCLDFlagBestEffort);
    if (familyOf(found.code) != familyOf(direction.to) || familyOf(found.code) == familyOf(direction.from) ||
        words.size() < 2 || weightedLength(withoutCapitalized(sample)) < minInTargetLength)
        return false;
    const auto votesFor = [&](const std::string& language, const std::string& other) {
        const auto isCapitalized = [&](std::size_t i) {
            return i < words.size() && hasAny(words[i].in(sample), isUpper);
        };
        std::ptrdiff_t votes = 0;
        for (std::size_t i = 0; i < words.size(); ++i) {
            const bool isInName = i > 1 && isCapitalized(i - 1) && isCapitalized(i + 1);
            votes += !isInName && pointsTo(words[i].in(sample), language, other) ? 1 : 0;
        }
        return votes;
    };
    const auto forTarget = votesFor(direction.to, direction.from);
    const auto forSource = votesFor(direction.from, direction.to);
    if (forTarget < votesToOutweigh * forSource) return false;
    if (forTarget >= votesToOutweigh) return true;
    const bool isPlain = found.score >= plainScore || !otherLanguageIn(sample, direction.from).empty();
    return (forTarget > 0 || isPlain) && !hasEdgeInSource(sample, direction);
}

/// What a sentence quotes says little of its own language, if it has words of its own.
std::string sampleOutsideQuotations(std::string_view text) {
    std::string outside(text);
    for (const TextSpan& quotation : quotationsIn(text))
        outside.replace(quotation.begin, quotation.size(), quotation.size(), ' ');
    std::string sample = sampleOf(outside);
    return withoutCapitalized(sample).empty() ? sampleOf(text) : sample;
}

}  // namespace

DetectedLanguage detectLanguage(std::string_view text, const std::vector<std::string>& preferred) {
    return detectIn(sampleOf(text), preferred);
}

std::string otherLanguageOf(std::string_view text, const std::string& language) {
    return isKnown(language) ? otherLanguageIn(sampleOf(text), language) : "";
}

std::string otherLanguageOfSentence(std::string_view text, const Direction& direction) {
    if (!isKnown(direction.from)) return {};
    text = startOf(text);
    // Most sentences are settled before the slow search for links and code.
    if (familyDespite(allWordsOf(text), direction.from) == familyOf(direction.from)) return {};
    const std::string sample = sampleOutsideQuotations(text);
    if (isInTarget(sample, direction)) return direction.to;
    const std::string other = otherLanguageIn(sample, direction.from);
    return familyOf(other) == familyOf(direction.to) ? "" : other;
}

std::vector<TextSpan> quotationsInTarget(std::string_view text, const Direction& direction) {
    std::vector<TextSpan> quotations = quotationsIn(text);
    std::erase_if(quotations, [&](const TextSpan& each) {
        const std::string_view words = each.in(text);
        return !isKnown(direction.from) ||
               familyDespite(allWordsOf(words), direction.from) != familyOf(direction.to) ||
               !isInTarget(sampleOf(words), direction);
    });
    return quotations;
}

}  // namespace dragoman
