#include "engine/text/numbers.h"

#include <unicode/rbnf.h>
#include <unicode/uchar.h>

#include <cmath>
#include <cstring>
#include <map>
#include <mutex>

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// Numbers up to this are often words, months, or implied. They count only if another has taken their place.
constexpr int largestSmall = 12;
constexpr int buddhistEra = 543;
// Converted measures are rounded.
constexpr double conversionError = 0.15;

/// digits × 10^exponent, with no zero at either end of the digits.
struct Value {
    std::string digits;
    int exponent = 0;

    Value(std::string all, int decimals) : digits(std::move(all)), exponent(-decimals) {
        for (; digits.ends_with('0'); digits.pop_back()) ++exponent;
        digits.erase(0, digits.find_first_not_of('0'));
        if (digits.empty()) exponent = 0;
    }

    double size() const {
        return std::strtod(("0" + digits.substr(0, 15)).c_str(), nullptr) * std::pow(10, exponent);
    }
};

/// Groups of digits with separators between them. Which separator is the decimal mark depends on the writer.
struct Number {
    std::vector<std::string> groups;

    std::vector<Value> readings() const {
        std::string all;
        for (const std::string& group : groups) all += group;
        std::vector<Value> values;
        if (groups.size() != 2 || groups.back().size() >= 3 || isCompound) values.emplace_back(all, 0);
        if (groups.size() > 1) values.emplace_back(all, static_cast<int>(groups.back().size()));
        return values;
    }

    /// As a whole number, or -1.
    long whole() const { return groups.size() == 1 && groups[0].size() < 10 ? std::stol(groups[0]) : -1; }

    bool isCompound = false;  // such as 3万5000
};

std::vector<Number> numbersIn(std::string_view text) {
    std::vector<Number> numbers;
    for (std::size_t end = 0;;) {
        const std::size_t begin = skipForward(text, end, [](char32_t each) { return !isDigit(each); });
        if (begin == text.size()) return numbers;
        const std::u32string gap = begin - end <= 3 ? charactersOf(TextSpan{end, begin}.in(text)) : U"";
        end = skipForward(text, begin, isDigit);
        std::string group;
        for (const char32_t digit : charactersOf(TextSpan{begin, end}.in(text)))
            group += static_cast<char>('0' + u_charDigitValue(static_cast<UChar32>(digit)));
        const char32_t mark = gap.size() == 1 && !numbers.empty() ? gap[0] : 0;
        const bool isMagnitude = isOneOf(mark, U"千万萬億亿만억");
        if (!isMagnitude && !isOneOf(mark, U".,'’·٫٬，．،") && !(isSpace(mark) && group.size() == 3))
            numbers.emplace_back();
        numbers.back().groups.push_back(std::move(group));
        numbers.back().isCompound |= isMagnitude;
    }
}

/// Languages whose words for large numbers are not all powers of a thousand.
bool countsInMyriads(const std::string& language) {
    const std::string base = " " + baseLanguage(language) + " ";
    return std::string_view(" zh ja ko yue th lo km my hi bn ur mr gu pa ta te kn ml ne si ").find(base) !=
           std::string_view::npos;
}

/// A sign may become a word, but not another currency.
bool changesCurrency(std::string_view source, std::string_view target) {
    const auto isSign = [](char32_t each) {
        return u_charType(static_cast<UChar32>(each)) == U_CURRENCY_SYMBOL;
    };
    if (!hasAny(source, isSign)) return false;
    const std::u32string own = charactersOf(compatible(source));
    // These two are written nearly alike in most languages.
    const std::string lowerSource = lowerCase(source);
    const std::string lowerTarget = lowerCase(target);
    for (const auto& [name, sign] : {std::pair{"euro", U'€'}, {"dollar", U'$'}})
        for (const TextSpan& word : wordsOf(lowerTarget))
            if (word.in(lowerTarget).starts_with(name) && word.size() <= std::strlen(name) + 1 &&
                !isOneOf(sign, own) && lowerSource.find(name) == std::string::npos)
                return true;
    return hasAny(compatible(target), [&](char32_t each) { return isSign(each) && !isOneOf(each, own); });
}

bool isShortYear(long year, long twoDigits) {
    return year >= 1900 && year < 2100 && twoDigits > largestSmall && year % 100 == twoDigits;
}

/// Whether a text names an English measure by which `own` is `metric`.
bool convertsTo(std::string_view text, double own, double metric) {
    static const std::map<std::string_view, double> factors{
        {"mile", 1.609}, {"mph", 1.609},   {"yard", 0.914}, {"feet", 0.305}, {"foot", 0.305},
        {"inch", 2.54},  {"pound", 0.454}, {"lb", 0.454},   {"acre", 0.405}, {"gallon", 3.785}};
    const auto isNear = [&](double value) { return std::abs(value - metric) <= conversionError * value; };
    for (const TextSpan& word : wordsOf(text)) {
        if ((word.in(text) == "degrees" || word.in(text) == "F") && isNear((own - 32) / 1.8)) return true;
        for (const auto& [unit, factor] : factors)
            if (word.in(text).starts_with(unit) && word.size() <= unit.size() + 2 && isNear(own * factor))
                return true;
    }
    return false;
}

bool isSpelledIn(const std::string& lowerText, long value, const std::string& language) {
    static std::mutex mutex;
    static std::map<std::string, std::unique_ptr<icu::RuleBasedNumberFormat>> spellers;
    const std::lock_guard lock(mutex);
    UErrorCode status = U_ZERO_ERROR;
    auto& speller = spellers[language];
    if (!speller)
        speller = std::make_unique<icu::RuleBasedNumberFormat>(icu::URBNF_SPELLOUT,
                                                               icu::Locale(language.c_str()), status);
    // Each set of rules gives another gender, case or ordinal.
    for (int i = 0; i < speller->getNumberOfRuleSetNames(); ++i) {
        icu::UnicodeString words;
        icu::FieldPosition anywhere;
        status = U_ZERO_ERROR;
        speller->format(static_cast<std::int64_t>(value), speller->getRuleSetName(i), words, anywhere,
                        status);
        std::string spelling;
        words.findAndReplace(u"\u00AD", u"").findAndReplace(u"\u200B", u"").toLower().toUTF8String(spelling);
        if (hasLetter(spelling) && lowerText.find(spelling) != std::string::npos) return true;
    }
    return false;
}

/// One text's numbers, asked whether they hold those of the other.
class NumberFinder {
public:
    NumberFinder(std::string_view text, const std::string& language, const Direction& direction)
        : text_(text),
          language_(language),
          numbers_(numbersIn(text)),
          anyScale_(countsInMyriads(direction.from) || countsInMyriads(direction.to)),
          hasEras_(baseLanguage(direction.from) == "th" || baseLanguage(direction.to) == "th") {}

    const std::vector<Number>& numbers() const { return numbers_; }

    bool holds(const Number& wanted) const {
        for (const Number& number : numbers_)
            for (const Value& own : number.readings())
                for (const Value& value : wanted.readings())
                    if (own.digits == value.digits && (anyScale_ || (own.exponent - value.exponent) % 3 == 0))
                        return true;
        // A date, a time or a list may come apart. Minutes that are zero may go.
        return std::ranges::all_of(wanted.groups,
                                   [&](const std::string& group) {
                                       const long value = Number{{group}}.whole();
                                       return (value == 0 && group.size() == 2) ||
                                              holdsGroup(value, wanted.groups.size());
                                   }) ||
               isSpelled(wanted);
    }

private:
    bool holdsGroup(long value, std::size_t ofGroups) const {
        for (const Number& number : numbers_) {
            // The 000 of 1,000 is no number of its own.
            if (number.groups.size() > 1 && number.groups.back() == "000" && ofGroups == 1) continue;
            for (const std::string& group : number.groups) {
                const long own = Number{{group}}.whole();
                const long apart = std::abs(own - value);
                if (own >= 0 &&
                    (apart == 0 || (apart == 12 && std::max(own, value) <= 24) || isShortYear(own, value) ||
                     isShortYear(value, own) || (apart == buddhistEra && hasEras_)))
                    return true;
            }
        }
        return false;
    }

    bool isSpelled(const Number& wanted) const {
        const Value value = wanted.readings().front();
        if (value.exponent < 0 || value.digits.size() + value.exponent > 12) return false;
        return isSpelledIn(lowerCase(text_, language_),
                           std::stol("0" + value.digits + std::string(value.exponent, '0')), language_);
    }

    std::string_view text_;
    const std::string& language_;
    std::vector<Number> numbers_;
    bool anyScale_;
    bool hasEras_;
};

}  // namespace

NumberLoss lostNumbers(std::string_view source, std::string_view target, const Direction& direction) {
    if (changesCurrency(source, target)) return NumberLoss::Sure;
    const NumberFinder inSource(source, direction.from, direction);
    const NumberFinder inTarget(target, direction.to, direction);
    std::vector<Number> lost = inSource.numbers();
    std::erase_if(lost, [&](const Number& number) { return inTarget.holds(number); });
    if (lost.empty()) return NumberLoss::None;
    std::vector<Number> added = inTarget.numbers();
    std::erase_if(added, [&](const Number& number) { return inSource.holds(number); });
    const auto isSmall = [](const Number& number) {
        return number.whole() >= 0 && number.whole() <= largestSmall;
    };
    if (added.empty())
        return std::ranges::all_of(lost, isSmall) ? NumberLoss::SmallOneGone : NumberLoss::Sure;
    const bool isChanged = std::ranges::any_of(lost, [&](const Number& number) {
        return std::ranges::none_of(added, [&](const Number& other) {
            const double own = number.readings().front().size();
            const double theirs = other.readings().front().size();
            return (convertsTo(source, own, theirs) && !convertsTo(target, own, theirs)) ||
                   (convertsTo(target, theirs, own) && !convertsTo(source, theirs, own));
        });
    });
    return isChanged ? NumberLoss::Sure : NumberLoss::None;
}

}  // namespace dragoman
