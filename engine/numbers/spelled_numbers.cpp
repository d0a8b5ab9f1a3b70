#include "engine/numbers/spelled_numbers.h"

#include <unicode/rbnf.h>

#include <algorithm>
#include <array>

#include "engine/language/by_language.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr long maxWord = 100;
constexpr long maxRoman = 3999;

/// Each set of ICU's rules gives another gender, case or ordinal.
std::vector<std::string> spellingsOf(long value, const std::string& language, std::string_view kind = {}) {
    using Speller = std::unique_ptr<icu::RuleBasedNumberFormat>;
    const Speller& speller = byLanguage<Speller>(language, [&] {
        UErrorCode status = U_ZERO_ERROR;
        return std::make_unique<icu::RuleBasedNumberFormat>(
            icu::URBNF_SPELLOUT, icu::Locale(language.empty() ? "en" : language.c_str()), status);
    });
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    std::vector<std::string> spellings;
    for (int i = 0; i < speller->getNumberOfRuleSetNames(); ++i) {
        const icu::UnicodeString rules = speller->getRuleSetName(i);
        if (std::string name; !contains(rules.toUTF8String(name), kind)) continue;
        icu::UnicodeString words;
        icu::FieldPosition anywhere;
        UErrorCode status = U_ZERO_ERROR;
        speller->format(static_cast<std::int64_t>(value), rules, words, anywhere, status);
        std::string spelling;
        words.findAndReplace(u"\u00AD", u"").findAndReplace(u"\u200B", u"").toUTF8String(spelling);
        if (hasLetter(spelling)) spellings.push_back(replaced(lowerCase(spelling, language), "-", " "));
    }
    return spellings;
}

std::string romanOf(long value) {
    constexpr std::array<std::pair<long, std::string_view>, 13> signs{{{1000, "M"},
                                                                       {900, "CM"},
                                                                       {500, "D"},
                                                                       {400, "CD"},
                                                                       {100, "C"},
                                                                       {90, "XC"},
                                                                       {50, "L"},
                                                                       {40, "XL"},
                                                                       {10, "X"},
                                                                       {9, "IX"},
                                                                       {5, "V"},
                                                                       {4, "IV"},
                                                                       {1, "I"}}};
    std::string roman;
    for (const auto& [worth, sign] : signs)
        for (; value >= worth; value -= worth) roman += sign;
    return roman;
}

/// An ordinal's ending may follow, as in "XIXe".
bool hasRoman(std::string_view text, long value) {
    if (value < 1 || value > maxRoman) return false;
    const std::string roman = romanOf(value);
    return std::ranges::any_of(wordsOf(text), [&](const TextSpan& span) {
        const std::string_view word = span.in(text);
        const std::string_view ending = word.substr(std::min(roman.size(), word.size()));
        return word.starts_with(roman) && !hasAny(ending, isUpper) &&
               ending.size() <= (roman.size() > 1 ? 4 : 0);
    });
}

}  // namespace

bool spellsOut(std::string_view text, long value, const std::string& language) {
    if (hasRoman(text, value)) return true;
    const std::string lower = replaced(lowerCase(composed(text), language), "-", " ");
    return std::ranges::any_of(spellingsOf(value, language),
                               [&](const std::string& spelling) { return contains(lower, spelling); });
}

std::optional<long> valueOfWord(std::string_view word, const std::string& language) {
    using Values = std::map<std::string, long>;
    const Values& values = byLanguage<Values>(language, [&] {
        Values all;
        for (long value = 1; value <= maxWord; ++value)
            for (const std::string& spelling : spellingsOf(value, language, "cardinal"))
                all.emplace(spelling, value);
        return all;
    });
    const auto found = values.find(lowerCase(composed(word), language));
    return found == values.end() ? std::nullopt : std::optional(found->second);
}

std::string wordForMinus(const std::string& language) {
    const std::vector<std::string> negative = spellingsOf(-7, language, "cardinal");
    const std::vector<std::string> positive = spellingsOf(7, language, "cardinal");
    if (negative.empty() || positive.empty() || !negative.front().ends_with(positive.front())) return {};
    return std::string(trimmed(
        std::string_view(negative.front()).substr(0, negative.front().size() - positive.front().size())));
}

}  // namespace dragoman
