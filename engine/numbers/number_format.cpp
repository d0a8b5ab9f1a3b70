#include "engine/numbers/number_format.h"

#include <unicode/dcfmtsym.h>
#include <unicode/dtptngen.h>
#include <unicode/gregocal.h>
#include <unicode/numberformatter.h>
#include <unicode/plurrule.h>
#include <unicode/smpdtfmt.h>

#include "engine/language/by_language.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

using icu::number::NumberFormatter;
using icu::number::Precision;

std::string utf8(const icu::UnicodeString& text) {
    std::string bytes;
    return text.toUTF8String(bytes);
}

std::string formatted(const icu::number::LocalizedNumberFormatter& formatter, const Numeral& numeral) {
    UErrorCode status = U_ZERO_ERROR;
    return utf8(
        formatter
            .formatDecimal(numeral.whole + (numeral.fraction.empty() ? "" : ".") + numeral.fraction, status)
            .toString(status));
}

icu::UnicodeString patternFor(const char16_t* skeleton, const std::string& locale) {
    UErrorCode status = U_ZERO_ERROR;
    const std::unique_ptr<icu::DateTimePatternGenerator> generator(
        icu::DateTimePatternGenerator::createInstance(locale.c_str(), status));
    return generator ? generator->getBestPattern(skeleton, status) : icu::UnicodeString(skeleton);
}

std::string formatted(const char16_t* skeleton, const std::string& locale, icu::Calendar& when) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::SimpleDateFormat format(patternFor(skeleton, locale), icu::Locale(locale.c_str()), status);
    icu::UnicodeString text;
    icu::FieldPosition anywhere;
    if (U_SUCCESS(status)) format.format(when, text, anywhere);
    return replaced(utf8(text), "\u202F", " ");
}

}  // namespace

const NumberFormat& NumberFormat::of(const std::string& language) {
    return byLanguage<NumberFormat>(language, [&] { return NumberFormat(language); });
}

// A blank locale would be the computer's own.
NumberFormat::NumberFormat(const std::string& language)
    : locale_((language.empty() ? "en" : language) + "@numbers=latn;calendar=gregorian") {
    UErrorCode status = U_ZERO_ERROR;
    const icu::DecimalFormatSymbols symbols(locale_.c_str(), status);
    decimalMark_ = symbols.getSymbol(icu::DecimalFormatSymbols::kDecimalSeparatorSymbol) == u"," ? ',' : '.';
    const auto price = NumberFormatter::withLocale(locale_.c_str()).unit(icu::CurrencyUnit(u"EUR", status));
    const std::string sample = formatted(price, {"1"});
    putsCurrencyLast_ = sample.find("€") > sample.find('1');
}

bool NumberFormat::isDayFirst() const {
    struct Order {
        bool isDayFirst;
    };
    return byLanguage<Order>(locale_,
                             [&] {
                                 const icu::UnicodeString pattern = patternFor(u"yMd", locale_);
                                 return Order{pattern.indexOf(u'd') < pattern.indexOf(u'M')};
                             })
        .isDayFirst;
}

bool NumberFormat::has24Hours() const {
    return patternFor(u"j", locale_).indexOf(u'H') >= 0;
}

std::string NumberFormat::write(const Numeral& numeral) const {
    if (!numeral.isGrouped)
        return numeral.whole + (numeral.fraction.empty() ? "" : utf8Of(decimalMark_)) + numeral.fraction;
    const auto formatter = NumberFormatter::withLocale(locale_.c_str()).grouping(UNUM_GROUPING_ON_ALIGNED);
    return formatted(formatter, {numeral.whole}) + write({"", numeral.fraction});
}

std::string NumberFormat::writeScaled(const Decimal& value) const {
    return formatted(NumberFormatter::withLocale(locale_.c_str())
                         .notation(icu::number::Notation::compactLong())
                         .precision(Precision::unlimited()),
                     Numeral::of(value, false));
}

bool NumberFormat::takeSamePlural(const Decimal& one, const Decimal& other) const {
    UErrorCode status = U_ZERO_ERROR;
    const std::unique_ptr<icu::PluralRules> rules(icu::PluralRules::forLocale(locale_.c_str(), status));
    return U_SUCCESS(status) != 0 && rules->select(one.size()) == rules->select(other.size());
}

std::string NumberFormat::nameOf(std::string_view unit, const Decimal& value) const {
    UErrorCode status = U_ZERO_ERROR;
    const std::string name(unit);
    const icu::MeasureUnit measure = unitNamed(unit) != nullptr
                                         ? icu::MeasureUnit::forIdentifier(name, status)
                                         : icu::CurrencyUnit(name, status);
    const std::string text = formatted(NumberFormatter::withLocale(locale_.c_str())
                                           .unit(measure)
                                           .unitWidth(UNUM_UNIT_WIDTH_FULL_NAME)
                                           .precision(Precision::unlimited()),
                                       Numeral::of(value, false));
    if (!isDigit(characterAt(text, 0))) return {};
    return std::string(trimmed(std::string_view(text).substr(text.find_last_of("0123456789") + 1)));
}

std::string NumberFormat::writeTime(int minutesOfDay) const {
    UErrorCode status = U_ZERO_ERROR;
    icu::GregorianCalendar when(2001, 0, 15, minutesOfDay / 60, minutesOfDay % 60, status);
    return formatted(u"jm", locale_, when);
}

std::string NumberFormat::writeDate(int year, int month, int day) const {
    UErrorCode status = U_ZERO_ERROR;
    icu::GregorianCalendar when(year, month - 1, day, 12, 0, status);
    return formatted(u"yMMMMd", locale_, when);
}

std::string bestKnownCurrency(const std::vector<std::string>& codes) {
    const auto found = std::ranges::find_if(codes, [](const std::string& code) {
        UErrorCode status = U_ZERO_ERROR;
        std::int32_t length = 0;
        const std::u16string wide(code.begin(), code.end());
        const char16_t* sign =
            ucurr_getName(wide.c_str(), "en", UCURR_SYMBOL_NAME, nullptr, &length, &status);
        return unitNamed(code) == nullptr && length == 1 && *sign != u'$';
    });
    return found != codes.end()                                  ? *found
           : codes.size() == 1 && unitNamed(codes[0]) == nullptr ? codes[0]
                                                                 : "";
}

}  // namespace dragoman
