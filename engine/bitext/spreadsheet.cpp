#include "engine/bitext/spreadsheet.h"

#include <optional>

#include "engine/bitext/text_file.h"
#include "engine/text/unicode.h"
#include "platform/error.h"
#include "platform/files.h"

namespace dragoman {
namespace {

constexpr std::size_t sniffedBytes = 64'000;

/// With any apostrophes before it, so that taking one off is never wrong.
bool looksLikeFormula(std::string_view cell) {
    return startsFormula(cell.substr(std::min(cell.find_first_not_of('\''), cell.size())));
}

class Parser {
public:
    Parser(std::string_view text, char separator, std::size_t start = 0)
        : whole_(text), text_(text.substr(start)), separator_(separator) {}

    /// Stops at a quote that is never closed.
    std::vector<SheetRow> rows() {
        std::vector<SheetRow> rows;
        while (!text_.empty() && unclosedLine_ == 0) {
            SheetRow row{line_};
            do addCell(row);
            while (skip(separator_));
            skip('\r');
            skip('\n');
            ++line_;
            if (std::ranges::any_of(row.cells,
                                    [](const std::string& each) { return !trimmed(each).empty(); }))
                rows.push_back(std::move(row));
        }
        return rows;
    }

    std::size_t unclosedLine() const { return unclosedLine_; }

private:
    bool skip(char wanted) {
        const bool isThere = text_.starts_with(wanted);
        text_.remove_prefix(isThere ? 1 : 0);
        return isThere;
    }

    bool endsCell(std::size_t at) const {
        return at >= text_.size() || text_[at] == separator_ || text_[at] == '\r' || text_[at] == '\n';
    }

    /// The place of the quote that closes a cell, if the cell is quoted as a whole.
    std::optional<std::size_t> closingQuote() {
        if (!text_.starts_with('"')) return {};
        std::size_t at = text_.find('"', 1);
        while (at != std::string_view::npos && text_.substr(at).starts_with("\"\""))
            at = text_.find('"', at + 2);
        // Most programs that write tabs quote nothing.
        if (at == std::string_view::npos && separator_ != '\t') unclosedLine_ = line_;
        if (at == std::string_view::npos || !endsCell(text_.find_first_not_of(' ', at + 1))) return {};
        return at;
    }

    void addCell(SheetRow& row) {
        while (skip(' ')) continue;
        std::string content;
        std::size_t at = 0;
        const auto close = closingQuote();
        for (at = close ? 1 : 0; close ? at < *close : !endsCell(at); ++at) {
            content += text_[at];
            line_ += text_[at] == '\n' ? 1 : 0;
            if (close && text_[at] == '"') ++at;
        }
        while (!endsCell(at)) ++at;
        row.cells.push_back(std::move(content));
        row.spans.push_back(TextSpan::of(text_.substr(0, close ? *close + 1 : at), whole_));
        text_.remove_prefix(at);
    }

    std::string_view whole_;
    std::string_view text_;  // what is left
    char separator_;
    std::size_t line_ = 1;
    std::size_t unclosedLine_ = 0;
};

/// The one that parts the most rows. A comma comes last, since it is also found in text.
char separatorOf(std::string_view text) {
    const auto partedRows = [&](char each) {
        return std::ranges::count_if(Parser(text.substr(0, sniffedBytes), each).rows(),
                                     [](const SheetRow& row) { return row.cells.size() > 1; });
    };
    const char best = std::ranges::max({'\t', ';', '|', ','}, {}, partedRows);
    // In a table of one column, a text may hold any of them.
    const std::vector<SheetRow> rows = Parser(text.substr(0, sniffedBytes), best).rows();
    return partedRows(best) == 0 || (best == '|' && rows.front().cells.size() == 1) ? ',' : best;
}

}  // namespace

DelimitedText::DelimitedText(std::string_view text, char given) {
    // Excel's way to name it.
    const bool isNamed = text.starts_with("sep=") && isOneOf(characterAt(text, 5), U"\r\n");
    separator = isNamed ? text[4] : given != '\0' ? given : separatorOf(text);
    Parser parser(text, separator, isNamed ? 5 : 0);
    rows = parser.rows();
    if (parser.unclosedLine() > 0)
        throw Error("line {}: a quotation mark is never closed", parser.unclosedLine());
}

bool startsFormula(std::string_view cell) {
    return isOneOf(characterAt(cell, 0), U"=+-@\t\r");
}

std::vector<SheetRow> readSpreadsheet(const fs::path& file, const Direction& languages) {
    const std::string text = readTextFile(file, languages, "CSV");
    std::vector<SheetRow> rows;
    try {
        rows = DelimitedText(text, file.extension() == ".tsv" ? '\t' : '\0').rows;
    } catch (const Error& error) {
        throw FileError(file, "{}", error.what());
    }
    for (SheetRow& row : rows)
        for (std::string& cell : row.cells)
            if (cell.starts_with('\'') && looksLikeFormula(cell)) cell.erase(0, 1);
    // A table need not start in the sheet's first column.
    const auto indentOf = [](const SheetRow& row) {
        return std::ranges::find_if(row.cells, [](const std::string& cell) { return !cell.empty(); }) -
               row.cells.begin();
    };
    const auto indent = rows.empty() ? 0 : indentOf(*std::ranges::min_element(rows, {}, indentOf));
    for (SheetRow& row : rows) row.cells.erase(row.cells.begin(), row.cells.begin() + indent);
    return rows;
}

std::string spreadsheetOf(const std::vector<std::vector<std::string>>& rows) {
    std::string text = "\uFEFF";  // without which Excel takes it for the local code page
    for (const auto& row : rows) {
        for (const std::string& cell : row) {
            text += looksLikeFormula(cell) ? "\"'" : "\"";
            for (const char each : cell) text.append(each == '"' ? 2 : 1, each);
            text += &cell == &row.back() ? "\"\r\n" : "\",";
        }
    }
    return text;
}

}  // namespace dragoman
