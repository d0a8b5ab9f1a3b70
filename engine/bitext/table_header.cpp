#include "engine/bitext/table_header.h"

#include <set>

#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {

std::string languageOfHeading(std::string_view cell, const Direction& direction) {
    std::string named = languageNamed(cell, direction);
    const std::size_t open = cell.find('(');
    return named.empty() && open != std::string_view::npos
               ? languageNamed(cell.substr(open + 1, cell.find(')', open) - open - 1), direction)
               : named;
}

std::optional<TableColumns> columnsNamedIn(const SheetRow& row, const Direction& direction,
                                           const std::filesystem::path& file) {
    const auto columnOf = [&](const std::string& language, const std::set<std::string>& words) {
        const auto isNamed = [&](const std::string& cell) {
            return words.contains(lowerCase(trimmed(cell))) ||
                   (!language.empty() && languageOfHeading(cell, direction) == baseLanguage(language));
        };
        return static_cast<std::size_t>(std::ranges::find_if(row.cells, isNamed) - row.cells.begin());
    };
    TableColumns columns{
        columnOf(direction.from, {"source", "source term", "source text", "term", "original"}),
        columnOf(direction.to, {"target", "target term", "target text", "translation", "reference"})};
    const std::size_t count = row.cells.size();
    std::set<std::string> languages;
    for (const std::string& cell : row.cells)
        if (!cell.empty() && lowerCase(cell) != "id") languages.insert(languageOfHeading(cell, direction));
    columns.allowsGaps = languages.size() - languages.count("") > 2;
    if (columns.source < count && columns.target < count && columns.source != columns.target) return columns;

    if (languages.size() > 1 && !languages.contains("") && (columns.source < count || columns.target < count))
        throw FileError(file, "has no column for {}",
                        languageName(columns.source < count ? direction.to : direction.from));
    return {};
}

}  // namespace dragoman
