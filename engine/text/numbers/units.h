#pragma once

#include <span>
#include <string_view>

namespace dragoman {

/// A unit of measurement, by the names that ICU has for it and for its kind.
struct Unit {
    std::string_view kind;
    std::string_view name;
    double factor = 1;  // in the base unit of its kind
    double offset = 0;
};

/// Those that everyday text has.
std::span<const Unit> everydayUnits();
/// Null for anything else, such as the code of a currency.
const Unit* unitNamed(std::string_view name);

inline double converted(double value, const Unit& from, const Unit& to) {
    return ((value + from.offset) * from.factor / to.factor) - to.offset;
}

}  // namespace dragoman
