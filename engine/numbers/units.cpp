#include "engine/numbers/units.h"

#include <algorithm>
#include <array>

namespace dragoman {
namespace {

constexpr auto units = std::to_array<Unit>({
    {"length", "millimeter", 0.001},
    {"length", "centimeter", 0.01},
    {"length", "meter", 1},
    {"length", "kilometer", 1000},
    {"length", "inch", 0.0254},
    {"length", "foot", 0.3048},
    {"length", "yard", 0.9144},
    {"length", "mile", 1609.344},
    {"length", "nautical-mile", 1852},
    {"area", "square-meter", 1},
    {"area", "square-kilometer", 1e6},
    {"area", "hectare", 1e4},
    {"area", "square-foot", 0.092903},
    {"area", "square-mile", 2589988},
    {"area", "acre", 4046.86},
    {"volume", "milliliter", 0.001},
    {"volume", "centiliter", 0.01},
    {"volume", "liter", 1},
    {"volume", "cubic-meter", 1000},
    {"volume", "cubic-foot", 28.3168},
    {"volume", "teaspoon", 0.005},
    {"volume", "tablespoon", 0.015},
    {"volume", "fluid-ounce", 0.0295735},
    {"volume", "pint", 0.473176},
    {"volume", "quart", 0.946353},
    {"volume", "gallon", 3.78541},
    {"mass", "microgram", 1e-6},
    {"mass", "milligram", 0.001},
    {"mass", "gram", 1},
    {"mass", "kilogram", 1000},
    {"mass", "ounce", 28.3495},
    {"mass", "pound", 453.592},
    {"mass", "stone", 6350.29},
    // People write one for the other.
    {"mass", "ton", 1e6},
    {"mass", "tonne", 1e6},
    {"speed", "meter-per-second", 3.6},
    {"speed", "kilometer-per-hour", 1},
    {"speed", "mile-per-hour", 1.609344},
    {"speed", "knot", 1.852},
    {"temperature", "celsius", 1},
    {"temperature", "fahrenheit", 5.0 / 9, -32},
    {"duration", "millisecond", 0.001},
    {"duration", "second", 1},
    {"duration", "minute", 60},
    {"duration", "hour", 3600},
    {"duration", "day", 86400},
    {"duration", "week", 604800},
    {"duration", "month", 2629746},
    {"duration", "year", 31556952},
    {"digital", "kilobyte", 1e3},
    {"digital", "megabyte", 1e6},
    {"digital", "gigabyte", 1e9},
    {"digital", "terabyte", 1e12},
    {"power", "watt", 1},
    {"power", "kilowatt", 1e3},
    {"power", "megawatt", 1e6},
    {"power", "gigawatt", 1e9},
    {"power", "horsepower", 745.7},
    {"concentr", "percent", 0.01},
    {"concentr", "permille", 0.001},
});

}  // namespace

const Unit* unitNamed(std::string_view name) {
    const auto* const found = std::ranges::find(units, name, &Unit::name);
    return found == units.end() ? nullptr : &*found;
}

}  // namespace dragoman
