// CSV and TSV.
#include "engine/documents/filters/filters.h"
#include "engine/documents/filters/messages/placeholders.h"
#include "engine/documents/filters/tables/table_columns.h"
#include "engine/documents/markup/rewriter.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

/// Exports of shops and of programs have HTML and placeholders in their cells.
std::optional<std::string> translateCell(const std::string& cell, Pass& pass) {
    PassageBuilder builder;
    Placeholders(cell, {}).addText(cell, builder);
    std::optional<std::string> text = pass.rewrite(builder.finish(), {.lineBreak = "\n"});
    const auto startsAnew = [&](std::string_view own) {
        return startsFormula(own) && characterAt(own, 0) != characterAt(trimmed(cell), 0);
    };
    if (text && (startsAnew(*text) || startsAnew(trimmed(*text)))) text->insert(0, "'");
    return text;
}

/// In quotes if it was, or if it has to be.
std::string writtenLike(std::string_view old, const std::string& text, char separator) {
    const bool wasQuoted = old.size() > 1 && old.starts_with('"') && old.ends_with('"');
    // Many readers of TSV know no quotes, and need none unless a cell starts with one.
    if (!wasQuoted && separator == '\t' && (!text.starts_with('"') || old.starts_with('"')))
        return replaced(replaced(text, "\t", " "), "\n", " / ");
    const bool isPlain = text.find_first_of({separator, '"', '\n', '\r'}) == std::string::npos;
    return !wasQuoted && isPlain ? text : "\"" + replaced(text, "\"", "\"\"") + "\"";
}

std::string filterTable(std::string_view text, char separator, Pass& pass) {
    const DelimitedText table(text, separator);
    const TextColumns columns(table.rows, pass);
    Rewriter file(text);
    for (const SheetRow& row : std::span(table.rows).subspan(columns.hasHeader ? 1 : 0))
        for (std::size_t i = 0; i < row.cells.size(); ++i)
            if (columns.isText[i] && hasLetter(row.cells[i]) && !isDataValue(row.cells[i]))
                if (const auto translation = translateCell(row.cells[i], pass))
                    file.replace(row.spans[i],
                                 writtenLike(row.spans[i].in(text), *translation, table.separator));
    return file.result();
}

}  // namespace

std::string filterCsv(std::string_view text, Pass& pass) {
    return filterTable(text, '\0', pass);
}

std::string filterTsv(std::string_view text, Pass& pass) {
    return filterTable(text, '\t', pass);
}

}  // namespace dragoman
