#pragma once

#include "engine/numbers/numeral.h"
#include "engine/numbers/units.h"

namespace dragoman {

/// How a language writes numbers, times and dates, by ICU. All digits are ASCII. Any thread may use it.
class NumberFormat {
public:
    static const NumberFormat& of(const std::string& language);

    char32_t decimalMark() const { return decimalMark_; }
    bool putsCurrencyLast() const { return putsCurrencyLast_; }
    bool isDayFirst() const;
    bool has24Hours() const;

    /// Whether a noun has the same form after both, as it has after 2 and 5 in English but not in Polish.
    bool takeSamePlural(const Decimal& one, const Decimal& other) const;

    std::string write(const Numeral& numeral) const;
    /// With a word for thousands, millions or myriads, and no digit lost.
    std::string writeScaled(const Decimal& value) const;
    /// The name of a unit or a currency, as it stands after that value. Blank if it does not simply follow
    /// it.
    std::string nameOf(std::string_view unit, const Decimal& value) const;
    std::string writeTime(int minutesOfDay) const;
    /// With the month's name, so that no reader can mistake it.
    std::string writeDate(int year, int month, int day) const;

private:
    explicit NumberFormat(const std::string& language);

    std::string locale_;
    char32_t decimalMark_ = '.';
    bool putsCurrencyLast_ = false;
};

/// Of those that share a name or a sign, the one that the sign alone means: GBP among pounds. Blank for
/// dollars.
std::string bestKnownCurrency(const std::vector<std::string>& codes);

}  // namespace dragoman
