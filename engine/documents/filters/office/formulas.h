#pragma once

#include <compare>
#include <map>
#include <string>
#include <vector>

namespace dragoman {

struct CellPlace {
    static constexpr int any = -1;

    int sheet = 0;
    int column = 0;  // both from 1
    int row = 0;

    /// Of a name such as "B7".
    static CellPlace named(int sheet, std::string_view name);

    auto operator<=>(const CellPlace&) const = default;
};

/// By name, in lower case.
using SheetNumbers = std::map<std::string, int>;

/// What a formula of Excel or of OpenDocument does with texts.
struct Formula {
    /// How much it matters what a cell says. With Whole, it may be any text that others are equal to.
    enum class Use { Whole, Exact, Part };

    std::vector<std::string> literals;
    std::vector<std::string> columns;  // of tables, by name
    /// The cells that it names one by one.
    std::vector<std::pair<CellPlace, Use>> cells;
    /// Whether it looks for texts within texts.
    bool readsParts = false;

    /// One that is shared stands for the rows below it too.
    Formula(std::string_view text, int sheet, bool isShared, const SheetNumbers& sheets);
};

/// Whether a text is more to a formula than words: a truth value, a comparison or a pattern.
bool isOperand(std::string_view text);

}  // namespace dragoman
