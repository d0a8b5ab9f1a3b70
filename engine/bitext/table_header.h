#pragma once

#include <optional>

#include "engine/bitext/spreadsheet.h"

namespace dragoman {

inline constexpr std::size_t maxTitleRows = 4;
/// Each language is looked for in each cell of a header.
inline constexpr std::size_t maxTableColumns = 100;

struct TableColumns {
    std::size_t source = 0;
    std::size_t target = 1;
    /// In a table of several languages, an empty cell is a gap, not a wish to keep the word.
    bool allowsGaps = false;
    std::optional<std::size_t> note;
};

/// By the two languages, or by words such as "source" and "translation". Nothing if the row is no header.
/// Throws if it names only one of the languages among others.
std::optional<TableColumns> columnsNamedIn(const SheetRow& row, const Direction& direction,
                                           const std::filesystem::path& file);

/// Of a heading such as "German", "de-AT" or "Term (DE)". Blank if it names none.
std::string languageOfHeading(std::string_view cell, const Direction& direction);

}  // namespace dragoman
