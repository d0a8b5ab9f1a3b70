#pragma once

#include <span>
#include <string>

namespace dragoman {

/// A unit of measurement, by the names that ICU has for it and for its kind.
struct Unit {
    std::string_view kind;
    std::string_view name;
    double factor = 1;  // in the base unit of its kind
    double offset = 0;
};

/// One that everyday text has. Null for anything else, such as the code of a currency.
const Unit* unitNamed(std::string_view name);

/// Whether `test` passes for any two units of one kind, one from each list of names.
template <class Test>
bool anyUnitsOfOneKind(std::span<const std::string> first, std::span<const std::string> second,
                       const Test& test) {
    for (const std::string& own : first) {
        const Unit* a = unitNamed(own);
        for (std::size_t i = 0; a != nullptr && i < second.size(); ++i)
            if (const Unit* b = unitNamed(second[i]); b != nullptr && a->kind == b->kind && test(*a, *b))
                return true;
    }
    return false;
}

inline bool isCurrency(std::string_view name) {
    return unitNamed(name) == nullptr;
}

inline double converted(double value, const Unit& from, const Unit& to) {
    return ((value + from.offset) * from.factor / to.factor) - to.offset;
}

}  // namespace dragoman
