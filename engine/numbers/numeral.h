#pragma once

#include <optional>
#include <string>
#include <vector>

namespace dragoman {

/// An exact value without a sign: digits × 10^exponent, with no zero at either end of the digits.
struct Decimal {
    std::string digits;
    int exponent = 0;

    Decimal() = default;
    Decimal(std::string allDigits, int power);

    Decimal scaled(int power) const { return {digits, exponent + power}; }
    double size() const;
    /// Nothing for a fraction, or above a trillion.
    std::optional<long> whole() const;

    bool operator==(const Decimal&) const = default;
};

/// Of a run of ASCII digits, or -1 if it is very long.
inline long valueOf(const std::string& group) {
    return Decimal(group, 0).whole().value_or(-1);
}

/// A number as it is written, apart from any language's marks. The digits are ASCII.
struct Numeral {
    std::string whole;
    std::string fraction;
    bool isGrouped = false;

    static Numeral of(const Decimal& value, bool isGrouped);
    /// Runs of digits with a mark between each two. Nothing if they are no number with that decimal mark.
    static std::optional<Numeral> parse(const std::vector<std::string>& groups, std::u32string_view marks,
                                        char32_t decimalMark);

    Decimal value() const { return {whole + fraction, -static_cast<int>(fraction.size())}; }
};

}  // namespace dragoman
