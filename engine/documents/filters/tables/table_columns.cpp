#include "engine/documents/filters/tables/table_columns.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <charconv>

#include "engine/documents/filters/office/code_columns.h"
#include "engine/documents/markup/tag.h"
#include "engine/support/remedies.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

// As in Excel.
constexpr std::size_t maxTableColumns = 16'384;
constexpr std::size_t maxHeadingWords = 4;
constexpr std::size_t maxColumnsNamed = 8;

/// Headings are short and differ. None is a number, unless it is a year, and none is a sentence.
bool isHeader(const std::vector<SheetRow>& rows) {
    static const RE2 year(R"((?:19|20)\d\d)");
    if (rows.size() < 2) return false;
    std::set<std::string_view> seen;
    const bool isOneColumn = rows.front().cells.size() == 1;
    return std::ranges::all_of(rows.front().cells, [&](const std::string& cell) {
        const std::string_view text = trimmed(cell);
        if (text.empty() || RE2::FullMatch(text, year)) return true;
        const auto words = static_cast<std::size_t>(std::ranges::count(text, ' ')) + 1;
        return hasLetter(text) && words <= (isOneColumn ? 1 : maxHeadingWords) && seen.insert(text).second &&
               (words == 1 || !isOneOf(characterBefore(text, text.size()), U".!"));
    });
}

bool namesKeys(std::string_view heading) {
    static const RE2 pattern(
        "(?i)(?:.*[ _.-])?(?:id|key|code|sku|slug|handle|url|uuid|guid|isbn|e-?mail|locale|lang|language"
        "|currency|user ?name|login|vendor|brand|manufacturer|surname"
        "|(?:first|last|full|family|given)[ _]?name)|(?-i:.*[a-z](?:Id|ID|Key|Code|Url))");
    return RE2::FullMatch(trimmed(heading), pattern);
}

/// Such as "status", with "draft" and "active": words that a program reads.
bool holdsStates(std::span<const SheetRow> rows, std::size_t column) {
    static const RE2 heading(
        "(?i).*(?:status|state|type|kind|visibility|policy|mode|role|service|tracker|unit).*");
    static const RE2 state("[a-z_-]*");
    return RE2::FullMatch(rows.front().cells[column], heading) &&
           std::ranges::all_of(rows.subspan(1), [&](const SheetRow& row) {
               return column >= row.cells.size() || RE2::FullMatch(row.cells[column], state);
           });
}

/// Whether nearly all values are such as "home.title", "btn_save" or "A-102", or the column has codes.
bool holdsKeys(std::span<const SheetRow> rows, std::size_t column) {
    static const RE2 identifier(R"(\S*(?:\w[_./]\w|\d|[a-z][A-Z])\S*)");
    CodeColumns codes;
    std::string_view sample;
    std::size_t values = 0;
    std::size_t identifiers = 0;
    bool hasPhrase = false;
    for (const SheetRow& row : rows) {
        const std::string_view cell = column < row.cells.size() ? trimmed(row.cells[column]) : "";
        if (!hasLetter(cell)) continue;
        codes.add({}, cell);
        if (hasShapeOfCode(cell)) sample = cell;
        ++values;
        identifiers += RE2::FullMatch(cell, identifier) ? 1 : 0;
        hasPhrase |= hasAny(cell, isSpace);
    }
    return !hasPhrase && (2 * identifiers > values || codes.has(sample));
}

/// In a table of "key,en,de", the columns of the other languages are translations already.
bool namesOtherLanguage(const SheetRow& header, std::size_t column, const std::string& source) {
    static const RE2 code("[a-z]{2}(?:[-_][A-Za-z]{2,4})?");
    const auto languageOf = [](const std::string& heading) {
        return heading != "id" && heading != "no" && RE2::FullMatch(heading, code)
                   ? baseLanguage(languageMeant(heading))
                   : "";
    };
    std::vector<std::string> languages;
    for (const std::string& heading : header.cells)
        if (std::string language = languageOf(heading); !language.empty())
            languages.push_back(std::move(language));
    const std::string own = languageOf(header.cells[column]);
    return languages.size() > 1 && !own.empty() &&
           own != (source.empty() ? languages.front() : baseLanguage(source));
}

/// By its heading, or its number from 1. Whether it was a heading.
std::pair<std::size_t, bool> columnNamed(const std::string& name, const SheetRow& first, std::size_t count) {
    for (std::size_t column = 0; column < first.cells.size(); ++column)
        if (hasLetter(name) && lowerCase(trimmed(first.cells[column])) == lowerCase(trimmed(name)))
            return {column, true};
    std::size_t number = 0;
    if (std::from_chars(name.data(), name.data() + name.size(), number).ptr != name.data() + name.size() ||
        number < 1 || number > count)
        throw Error("has no column \"{}\": give a heading of its first row, or a number from 1 to {}", name,
                    count);
    return {number - 1, false};
}

}  // namespace

TextColumns::TextColumns(const std::vector<SheetRow>& rows, Pass& pass) : hasHeader(isHeader(rows)) {
    if (rows.empty()) return;
    const SheetRow& first = rows.front();
    for (const SheetRow& row : rows) isText.resize(std::max(isText.size(), row.cells.size()));
    if (isText.size() > maxTableColumns)
        throw Error("has more than the limit of {} columns", maxTableColumns);
    for (const std::string& name : pass.columns) {
        const auto [column, isHeading] = columnNamed(name, first, isText.size());
        isText[column] = true;
        hasHeader |= isHeading;
    }
    if (!pass.columns.empty()) return;
    std::vector<std::string> left;
    for (std::size_t column = 0; column < isText.size(); ++column) {
        const bool hasHeading = hasHeader && column < first.cells.size();
        isText[column] = !(hasHeading && (namesKeys(first.cells[column]) || holdsStates(rows, column) ||
                                          namesOtherLanguage(first, column, pass.givenLanguage))) &&
                         !holdsKeys(std::span(rows).subspan(hasHeader ? 1 : 0), column);
        if (!isText[column] && left.size() < maxColumnsNamed)
            left.push_back(hasHeading ? "\"" + first.cells[column] + "\"" : std::to_string(column + 1));
    }
    if (hasHeader) pass.notice("its first row is taken for the names of its columns, and stays as it is");
    if (!left.empty())
        pass.notice(fmt::format("{} {} {} as data; other {}", left.size() == 1 ? "column" : "columns",
                                fmt::join(left, ", "), left.size() == 1 ? "is kept" : "are kept",
                                remedy::chooseColumns));
}

bool isDataValue(std::string_view cell) {
    cell = trimmed(cell);
    return cell.starts_with('=') || cell.starts_with("{\"") || cell.starts_with("[\"") ||
           cell.starts_with("[{") || isAmong(lowerCase(cell), "true false null nan inf -inf n/a #n/a \\n") ||
           cell == "NA";
}

}  // namespace dragoman
