#pragma once

#include <map>
#include <optional>
#include <set>

#include "engine/documents/filters/office/formulas.h"

namespace dragoman {

/// Two or three capital letters.
bool hasShapeOfCode(std::string_view text);

/// Finds the columns of a workbook that hold codes, such as those of countries. There NO is not "no".
class CodeColumns {
public:
    void add(const CellPlace& place, std::string_view text);
    /// After all cells have been added.
    bool has(std::string_view text);

private:
    struct Column {
        std::set<std::string> codes;
        int codeCells = 0;
        int otherCells = 0;
    };

    std::map<CellPlace, Column> columns_;
    std::optional<std::set<std::string, std::less<>>> codes_;
};

}  // namespace dragoman
