#include "engine/numbers/numeral.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace dragoman {
namespace {

constexpr std::size_t maxExactDigits = 15;

/// In threes, or as in India, in twos before the last three.
bool areThousands(std::span<const std::string> groups) {
    if (groups.front().empty() || groups.front().size() > 3 || groups.front().starts_with('0') ||
        groups.back().size() != 3)
        return false;
    const auto middle = groups.subspan(1, groups.size() - 2);
    const auto allHave = [&](std::size_t size) {
        return std::ranges::all_of(middle, [&](const std::string& each) { return each.size() == size; });
    };
    return allHave(3) || (allHave(2) && groups.front().size() < 3);
}

}  // namespace

Decimal::Decimal(std::string allDigits, int power) : digits(std::move(allDigits)), exponent(power) {
    for (; digits.ends_with('0'); digits.pop_back()) ++exponent;
    digits.erase(0, digits.find_first_not_of('0'));
    if (digits.empty()) exponent = 0;
}

double Decimal::size() const {
    const std::string first = digits.substr(0, maxExactDigits);
    return static_cast<double>(std::stol("0" + first)) *
           std::pow(10, exponent + static_cast<int>(digits.size() - first.size()));
}

std::optional<long> Decimal::whole() const {
    if (exponent < 0 || digits.size() + exponent > 13) return {};
    return std::stol("0" + digits + std::string(exponent, '0'));
}

Numeral Numeral::of(const Decimal& value, bool isGrouped) {
    const std::size_t decimals = std::max(-value.exponent, 0);
    std::string all = value.digits + std::string(std::max(value.exponent, 0), '0');
    all.insert(0, std::max(all.size(), decimals + 1) - all.size(), '0');
    return {all.substr(0, all.size() - decimals), all.substr(all.size() - decimals), isGrouped};
}

std::optional<Numeral> Numeral::parse(const std::vector<std::string>& groups, std::u32string_view marks,
                                      char32_t decimalMark) {
    Numeral numeral;
    std::span<const std::string> whole = groups;
    if (marks.ends_with(decimalMark)) {
        numeral.fraction = groups.back();
        whole = whole.first(whole.size() - 1);
        marks.remove_suffix(1);
    }
    numeral.isGrouped = !marks.empty();
    if (numeral.isGrouped && (marks.front() == decimalMark || !areThousands(whole) ||
                              marks.find_first_not_of(marks.front()) != std::u32string_view::npos))
        return {};
    for (const std::string& group : whole) numeral.whole += group;
    if (numeral.whole.empty()) numeral.whole = "0";
    return numeral;
}

}  // namespace dragoman
