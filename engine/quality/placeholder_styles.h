#pragma once

#include <array>
#include <string>

namespace dragoman {

/// A way to spell what a model sees in place of a protected span. Models differ in which they copy.
struct PlaceholderStyle {
    std::string_view before;
    int firstNumber = 1;
    std::string_view after;

    std::string spell(int index) const {
        return std::string(before).append(std::to_string(firstNumber + index)).append(after);
    }
};

inline constexpr std::array<PlaceholderStyle, 6> placeholderStyles{
    {{"X", 1}, {"ZX", 1}, {"QZ", 11, "X"}, {"#", 1}, {"[", 1, "]"}, {"", 7301}}};

}  // namespace dragoman
