#pragma once

#include <functional>

#include "engine/numbers/number_style.h"
#include "engine/numbers/number_words.h"
#include "engine/numbers/numeral.h"

namespace dragoman {

/// A number in a text, with its sign, scale and unit.
struct Amount {
    enum class Kind {
        Quantity,  // has a value, which each language writes in its own way
        Label,     // a version, a section or a code, which is copied
        Time,
        Date,
        Spelled  // in words, and with a unit
    };

    Kind kind = Kind::Label;
    TextSpan span;                    // all of it
    TextSpan digits;                  // with the marks between them
    std::vector<std::string> groups;  // runs of digits, in ASCII
    std::u32string marks;             // one between each two groups
    std::optional<Numeral> numeral;
    /// With the scale. The first is the likeliest: "5m" is 5 or 5 million, and "2 to 3 million" has 2 or
    /// 2 million.
    std::vector<Decimal> values;

    char sign = 0;  // '-' or '+'
    TextSpan signSpan;
    int scale = 0;
    TextSpan scaleSpan;
    /// What its unit or currency could be, as in NumberWord.
    std::vector<std::string> units;
    TextSpan unitSpan;
    std::vector<std::string> sharedUnits;  // of the next number, as in "2 to 4 inches"
    DayPeriod period = DayPeriod::None;
    TextSpan periodSpan;

    bool mayBeLabel = false;  // a quantity that could be a time or a version, which the model may copy
    bool isListed = false;    // among three or more with commas between them

    bool isMeasure() const { return !units.empty() || scale != 0 || sign != 0; }
    /// Without marks.
    std::string allDigits() const;
    /// Whether the next number is as near as in "2 to 3 million" and "sections 2.1 and 2.4".
    bool sharesWordsWith(const Amount& next) const;
    /// As the digits have it, if they could be a time of day.
    std::optional<int> minutesOnClock() const;
    /// If the hour or a word beside it tells which half of the day it is.
    std::optional<int> minutesOfDay() const;
};

struct ReadingRules {
    std::string language;
    NumberStyle style;
    /// Whether a word is a name even where it starts a sentence, as in "Python 3.11". By default all are.
    std::function<bool(std::string_view)> isName;
};

/// In order.
std::vector<Amount> readAmounts(std::string_view text, const ReadingRules& rules);

/// Whether a text has a number or a date that languages write differently.
bool hasLocalNotation(std::string_view text);

/// The minutes of the day for a time on a clock of twelve hours.
int inPeriod(int minutesOnClock, DayPeriod period);

inline char32_t otherMark(char32_t decimalMark) {
    return decimalMark == '.' ? ',' : '.';
}

}  // namespace dragoman
