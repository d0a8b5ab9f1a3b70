#include "engine/numbers/conversions.h"

#include <cmath>

#include "engine/numbers/units.h"

namespace dragoman {
namespace {

constexpr double conversionError = 0.06;

}  // namespace

bool isConversion(const Amount& source, const Amount& target, const Amount* rest) {
    if (source.values.empty() || target.values.empty()) return false;
    const auto signedSize = [](const Amount& each) {
        return (each.sign == '-' ? -1 : 1) * each.values[0].size();
    };
    const auto unitsOf = [](const Amount& each) -> auto& {
        return each.units.empty() ? each.sharedUnits : each.units;
    };
    return anyUnitsOfOneKind(unitsOf(source), unitsOf(target), [&](const Unit& from, const Unit& to) {
        if (&from == &to) return false;
        double exact = converted(signedSize(source), from, to);
        if (rest != nullptr && !rest->values.empty())
            anyUnitsOfOneKind(rest->units, unitsOf(target), [&](const Unit& small, const Unit& same) {
                exact += &same == &to ? converted(rest->values[0].size(), small, to) : 0;
                return &same == &to;
            });
        if (source.values[0] == target.values[0]) return std::abs(exact - signedSize(target)) < 1e-9;
        const double rounding = std::min(std::pow(10, target.values[0].exponent) / 2, std::abs(exact) / 4);
        return std::abs(exact - signedSize(target)) <= std::max(conversionError * std::abs(exact), rounding);
    });
}

bool hasOtherUnit(const Amount& source, const Amount& target) {
    if (source.units.empty() || target.units.empty() || shareAny(source.units, target.units)) return false;
    return anyUnitsOfOneKind(source.units, target.units, [](const Unit&, const Unit&) { return true; }) ||
           (std::ranges::any_of(source.units, isCurrency) && std::ranges::any_of(target.units, isCurrency));
}

}  // namespace dragoman
