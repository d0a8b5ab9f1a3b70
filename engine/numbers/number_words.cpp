#include "engine/numbers/number_words.h"

#include <unicode/numberformatter.h>
#include <unicode/uchar.h>
#include <unicode/ures.h>

#include <functional>
#include <map>
#include <utility>

#include "engine/language/by_language.h"
#include "engine/language/language_rules.h"
#include "engine/language/languages.h"
#include "engine/numbers/units.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// In characters.
constexpr std::size_t maxNameLength = 28;
constexpr std::size_t minInflectedLength = 4;

using Bundle = icu::LocalUResourceBundlePointer;
using Visitor = std::function<void(std::string_view key, const std::string& text)>;

/// A table of ICU's data for that very locale. Formatters give one form at a time, and no grammatical cases.
Bundle tableAt(const char* tree, const std::string& locale, std::initializer_list<std::string_view> path) {
    UErrorCode status = U_ZERO_ERROR;
    Bundle table(ures_openDirect(tree, locale.c_str(), &status));
    for (const std::string_view key : path)
        table.adoptInstead(ures_getByKey(table.getAlias(), std::string(key).c_str(), nullptr, &status));
    return U_SUCCESS(status) ? std::move(table) : Bundle();
}

void forEachChild(const Bundle& table, const std::function<void(std::string_view, const Bundle&)>& visit) {
    for (int i = 0; i < ures_getSize(table.getAlias()); ++i) {
        UErrorCode status = U_ZERO_ERROR;
        const Bundle child(ures_getByIndex(table.getAlias(), i, nullptr, &status));
        const char* key = ures_getKey(child.getAlias());
        if (U_SUCCESS(status)) visit(key == nullptr ? "" : key, child);
    }
}

void forEachString(const Bundle& table, const Visitor& visit, std::string_view key = {}) {
    if (ures_getType(table.getAlias()) == URES_STRING) {
        UErrorCode status = U_ZERO_ERROR;
        std::string text;
        return visit(key, icu::ures_getUnicodeString(table.getAlias(), &status).toUTF8String(text));
    }
    if (ures_getType(table.getAlias()) == URES_TABLE || ures_getType(table.getAlias()) == URES_ARRAY)
        forEachChild(table, [&](auto own, const Bundle& child) { forEachString(child, visit, own); });
}

/// The language's own, and those of its regions and scripts: some write "metres", and some "quilómetros".
std::vector<std::string> localesOf(const std::string& language) {
    std::vector<std::string> locales{language};
    for (int i = 0; i < uloc_countAvailable(); ++i)
        if (std::string_view(uloc_getAvailable(i)).starts_with(language + "_"))
            locales.emplace_back(uloc_getAvailable(i));
    return locales;
}

char32_t folded(char32_t character) {
    if (character < 0x80 && character > '-')
        return character >= 'A' && character <= 'Z' ? character + 32 : character;
    if (isSpace(character) || isOneOf(character, U"-\u2010\u2011")) return ' ';
    const std::size_t variant = std::u32string_view(U"’％º").find(character);
    if (variant != std::u32string_view::npos) return U"'%°"[variant];
    return static_cast<char32_t>(u_foldCase(static_cast<UChar32>(character), U_FOLD_CASE_DEFAULT));
}

/// With any accents that follow it as characters of their own.
char32_t nextComposed(std::string_view text, std::size_t& offset) {
    const std::size_t begin = offset;
    const char32_t character = nextCharacter(text, offset);
    if (!isAccent(characterAt(text, offset))) return character;
    offset = skipForward(text, offset, isAccent);
    return characterAt(composed(TextSpan{begin, offset}.in(text)), 0);
}

std::u32string keyOf(std::string_view name) {
    std::u32string key = charactersOf(composed(trimmed(name)));
    std::ranges::transform(key, key.begin(), folded);
    return key;
}

/// What people say of a currency's name: "dollars" of "US dollars", and "libras" of "libras esterlinas".
std::string_view nounOf(std::string_view name, bool isFirst) {
    const std::vector<TextSpan> words = wordsOf(name);
    return words.empty() ? name : (isFirst ? words.front() : words.back()).in(name);
}

/// Among the names of one part of the day.
std::string_view longestWordOf(std::string_view name) {
    const std::vector<TextSpan> words = wordsOf(name);
    return words.empty() ? name : std::ranges::max(words, {}, &TextSpan::size).in(name);
}

DayPeriod periodNamed(std::string_view key) {
    if (key.starts_with("morning")) return DayPeriod::Morning;
    if (key.starts_with("evening")) return DayPeriod::Evening;
    return key.starts_with("afternoon") || key == "noon" ? DayPeriod::Afternoon : DayPeriod::Night;
}

}  // namespace

const NumberWords& NumberWords::of(const std::string& language) {
    return byLanguage<NumberWords>(language, [&] { return NumberWords(language); });
}

NumberWords::NumberWords(const std::string& language)
    : language_(baseLanguage(language.empty() ? "en" : language)) {
    // ICU files Norwegian under its macrolanguage.
    const std::string own = language_ == "nb" ? "no" : language_;
    for (const std::string& locale : localesOf(own))
        for (const char* width : {"units", "unitsShort"}) addUnits(locale, width);
    for (const char* locale : {"root", "en"}) addUnits(locale, "unitsShort");
    addCurrencies(own);
    addCurrencySigns();
    addScales(language.empty() ? "en" : language);
    addPeriods(own);
    for (const std::string& each : {language_, std::string("en")}) {
        const LanguageRules& rules = LanguageRules::of(each);
        for (const auto& [name, unit] : rules.units) addUnit(name, unit);
        for (const auto& [name, scale] : rules.scales) {
            const bool isCopied = each == language_ || name.size() <= 2;
            if (isCopied && entry(name).scale == 0) entry(name).scale = std::stoi(scale);
        }
    }
    words_.erase(U"");
    std::erase_if(words_, [](const auto& each) {
        return each.second.units.empty() && each.second.scale == 0 && each.second.period == DayPeriod::None;
    });
}

NumberWord& NumberWords::entry(std::string_view name) {
    return words_[keyOf(name)];
}

void NumberWords::addUnit(std::string_view name, std::string_view unit) {
    if (name.ends_with('.')) addUnit(name.substr(0, name.size() - 1), unit);
    std::vector<std::string>& units = entry(name).units;
    const auto place = std::ranges::lower_bound(units, unit);
    if (place == units.end() || *place != unit) units.emplace(place, unit);
}

void NumberWords::addUnits(const std::string& locale, const char* width) {
    forEachChild(tableAt("ICUDATA-unit", locale, {width}), [&](auto, const Bundle& kind) {
        forEachChild(kind, [&](std::string_view name, const Bundle& forms) {
            // Degrees alone are of either scale.
            const Unit* unit = unitNamed(name == "degree" ? "celsius" : name);
            if (unit == nullptr) return;
            forEachString(forms, [&](std::string_view key, const std::string& pattern) {
                const std::string bare = replaced(pattern, "{0}", "");
                if (key == "per" && name == "hour" && pattern.starts_with("{0}")) {
                    addUnit("km" + bare, "kilometer-per-hour");
                    addUnit("mi" + bare, "mile-per-hour");
                }
                if (key == "per" || key == "gender" || key == "dnam") return;
                const std::string_view text = trimmed(bare);
                // The "s" of "1990s" is no second.
                const bool isLoneLetter = text.size() == 1 && unit->kind == "duration" && text != "h";
                if (isLoneLetter || isQuote(characterAt(text, 0))) return;
                addUnit(text, unit->name);
                if (name == "degree") addUnit(text, "fahrenheit");
            });
        });
    });
}

void NumberWords::addCurrencies(const std::string& locale) {
    std::multimap<std::string, std::string> names;  // by code
    const auto collect = [&](std::string_view code, const Bundle& forms) {
        forEachString(forms, [&](auto, const std::string& name) {
            if (!contains(name, "(") && name != code && hasLetter(name) && !hasAny(name, [](char32_t each) {
                    return u_charType(static_cast<UChar32>(each)) == U_CURRENCY_SYMBOL;
                }))
                names.emplace(code, name);
        });
    };
    for (const char* table : {"Currencies", "CurrencyPlurals"})
        forEachChild(tableAt("ICUDATA-curr", locale, {table}), collect);
    const auto lastNameOf = [&](const char* code) {
        return names.contains(code) ? std::prev(names.upper_bound(code))->second : "";
    };
    const std::string first = lastNameOf("AUD");
    const std::string second = lastNameOf("CAD");
    const bool isNounFirst = nounOf(first, true) == nounOf(second, true);
    for (const auto& [code, name] : names) {
        addUnit(name, code);
        if (const std::string_view noun = nounOf(name, isNounFirst); countCharacters(noun) > 2)
            addUnit(noun, code);
    }
}

void NumberWords::addCurrencySigns() {
    for (const char* table : {"Currencies", "Currencies%narrow"})
        forEachChild(tableAt("ICUDATA-curr", "root", {table}),
                     [&](std::string_view code, const Bundle& signs) {
                         forEachString(signs, [&](auto, const std::string& sign) {
                             if (sign == code || sign.size() > 3 || !hasLetter(sign) || contains(sign, "$"))
                                 addUnit(sign, code);
                         });
                     });
}

/// ICU writes 1,000,000 as "1 million" and 50,000 as "5万", which gives each word its power.
void NumberWords::addScales(const std::string& locale) {
    using icu::number::Notation;
    for (const Notation& notation : {Notation(Notation::compactLong()), Notation(Notation::compactShort())}) {
        const auto formatter = icu::number::NumberFormatter::withLocale((locale + "@numbers=latn").c_str())
                                   .notation(notation)
                                   .grouping(UNUM_GROUPING_OFF);
        for (int power = 3; power <= 12; ++power) {
            for (const char* first : {"1", "2", "5"}) {
                UErrorCode status = U_ZERO_ERROR;
                std::string text;
                formatter.formatDecimal(first + std::string(power, '0'), status)
                    .toString(status)
                    .toUTF8String(text);
                const std::size_t digits = skipForward(text, 0, isDigit);
                if (digits == 0 || !hasLetter(text)) continue;
                const std::string_view name = std::string_view(text).substr(digits);
                for (const std::string_view each : {name, name.substr(0, name.find_last_not_of('.') + 1)})
                    if (entry(each).scale == 0) entry(each).scale = power + 1 - static_cast<int>(digits);
            }
        }
    }
}

void NumberWords::addPeriods(const std::string& locale) {
    forEachString(tableAt(nullptr, locale, {"calendar", "gregorian", "dayPeriod", "format", "wide"}),
                  [&](std::string_view key, const std::string& name) {
                      for (NumberWord* each : {&entry(name), &entry(longestWordOf(name))})
                          if (each->period == DayPeriod::None) each->period = periodNamed(key);
                  });
    bool isFirst = true;
    forEachString(
        tableAt(nullptr, locale, {"calendar", "gregorian", "AmPmMarkers"}), [&](auto, const auto& name) {
            entry(name).period = std::exchange(isFirst, false) ? DayPeriod::Morning : DayPeriod::Afternoon;
        });
    for (const std::string rest : {"m", ".m", ".m.", ". m."}) {
        entry("a" + rest).period = DayPeriod::Morning;
        entry("p" + rest).period = DayPeriod::Afternoon;
    }
}

const NumberWord* NumberWords::find(std::u32string key, std::size_t lettersOfLastWord) const {
    for (std::size_t ending = 0;; ++ending, key.pop_back()) {
        if (const auto found = words_.find(key); found != words_.end()) return &found->second;
        // A longer word may have a longer ending.
        if (ending == 3 || lettersOfLastWord < minInflectedLength + 2 * ending + 1) return nullptr;
    }
}

std::optional<NumberWords::Match> NumberWords::at(std::string_view text, std::size_t offset) const {
    std::optional<Match> longest;
    std::u32string key;
    std::size_t letters = 0;
    for (std::size_t end = offset; end < text.size() && key.size() < maxNameLength;) {
        const char32_t character = nextComposed(text, end);
        if (isDigit(character) && character != '2' && character != '3') break;
        key += folded(character);
        letters = continuesWord(character) ? letters + 1 : 0;
        const char32_t next = characterAt(text, end);
        const bool isCut = letters > 0 && continuesWord(next) && !isDigit(next);
        // The dot at the end of a sentence is not an abbreviation's alone.
        if (isCut || key.back() == ' ' || (character == '.' && end == text.size())) continue;
        const NumberWord* word = find(key, letters);
        if (word != nullptr) longest = {{offset, end}, word};
    }
    // English "in" is seldom an inch, and German "am" is no time of day.
    if (longest && longest->span.size() <= 3 && !isDigit(characterBefore(text, offset)) &&
        !hasAny(longest->span.in(text), isUpper) &&
        LanguageRules::of(language_).starters.contains(capitalized(longest->span.in(text))))
        return {};
    return longest;
}

std::optional<NumberWords::Match> NumberWords::before(std::string_view text, std::size_t offset) const {
    constexpr int maxCharacters = 5;
    std::optional<Match> longest;
    std::size_t begin = offset;
    for (int i = 0; i < maxCharacters && begin > 0; ++i) {
        const char32_t first = previousCharacter(text, begin);
        if (isSpace(first) || (continuesWord(first) && continuesWord(characterBefore(text, begin)))) continue;
        const auto found = words_.find(keyOf(TextSpan{begin, offset}.in(text)));
        if (found != words_.end()) longest = {{begin, offset}, &found->second};
    }
    return longest;
}

std::vector<NumberWords::Match> NumberWords::allIn(std::string_view text) const {
    std::vector<Match> matches;
    for (std::size_t offset = 0; offset < text.size();) {
        const char32_t first = characterAt(text, offset);
        const auto match = isSpace(first) ? std::nullopt : at(text, offset);
        if (match)
            offset = matches.emplace_back(*match).span.end;
        else if (continuesWord(first) && !isDigit(first))
            offset = skipForward(text, offset, continuesWord);
        else
            nextCharacter(text, offset);
    }
    return matches;
}

bool NumberWords::isUnitName(std::string_view word) const {
    if (word.size() < minInflectedLength) return false;
    const auto found = words_.find(keyOf(word));
    return found != words_.end() && !found->second.units.empty();
}

}  // namespace dragoman
