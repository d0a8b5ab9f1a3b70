#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/language/languages.h"
#include "engine/text/text_span.h"

namespace dragoman {

struct SheetRow {
    std::size_t line = 0;
    std::vector<std::string> cells;
    std::vector<TextSpan> spans;  // of the cells in a DelimitedText, with their quotes
};

/// CSV or TSV as spreadsheets save them: with commas, semicolons or tabs. Blank rows are left out.
struct DelimitedText {
    char separator = ',';
    std::vector<SheetRow> rows;

    /// With no separator given, the text tells. Throws, naming the line, at a quote that is never closed.
    explicit DelimitedText(std::string_view text, char given = '\0');
};

/// Whether a spreadsheet would work a cell out, and not show it.
bool startsFormula(std::string_view cell);

/// The rows of a file in UTF-8, in UTF-16, or in the Windows code page of `languages`. Errors name the file.
std::vector<SheetRow> readSpreadsheet(const std::filesystem::path& file, const Direction& languages);

/// As CSV in UTF-8. A cell that would be taken for a formula gets an apostrophe, which reading takes off
/// again.
std::string spreadsheetOf(const std::vector<std::vector<std::string>>& rows);

}  // namespace dragoman
