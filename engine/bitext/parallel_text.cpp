#include "engine/bitext/parallel_text.h"

#include "engine/bitext/table_header.h"
#include "engine/bitext/text_file.h"
#include "engine/bitext/tmx.h"
#include "engine/language/language_detection.h"
#include "engine/segmentation/segments.h"
#include "engine/text/unicode.h"
#include "platform/error.h"
#include "platform/files.h"

namespace dragoman {
namespace {

std::string unwrapped(std::string_view sentence) {
    std::string line;
    for (std::size_t at = 0; at < sentence.size();) {
        const std::size_t end = skipForward(sentence, at, isSpace);
        if (TextSpan{at, end}.in(sentence).find('\n') == std::string_view::npos) {
            line += sentence[at++];
            continue;
        }
        at = skipLineBreak(sentence, at);
        const char32_t last = characterBefore(line, line.size());
        const char32_t next = characterAt(sentence, at);
        if (last == '-' && isLetter(characterBefore(line, line.size() - 1))) {
            if (isLower(next)) line.pop_back();
        } else if (!isUnspaced(last) || !isUnspaced(next)) {
            line += ' ';
        }
    }
    return line;
}

/// In a corpus a quotation mark is text. A spreadsheet puts a cell that has one in quotes, and doubles it.
std::string unquoted(std::string_view cell, bool isFromSpreadsheet) {
    if (!isFromSpreadsheet || cell.size() < 2 || !cell.starts_with('"') || !cell.ends_with('"'))
        return std::string(cell);
    std::string text;
    for (std::size_t at = 1; at + 1 < cell.size(); at += cell[at] == '"' ? 2 : 1) text += cell[at];
    return text;
}

bool isQuotedAsSpreadsheetsDo(std::string_view cell) {
    if (cell.size() < 2 || !cell.starts_with('"') || !cell.ends_with('"')) return false;
    for (std::size_t at = cell.find('"', 1); at + 1 < cell.size(); at = cell.find('"', at + 2))
        if (cell[at + 1] != '"' || at + 2 == cell.size()) return false;
    return true;
}

std::vector<SheetRow> rowsOf(const std::vector<std::string>& lines) {
    std::vector<SheetRow> rows;
    bool isFromSpreadsheet = true;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (trimmed(lines[i]).empty()) continue;
        SheetRow& row = rows.emplace_back(SheetRow{i + 1});
        for (std::size_t begin = 0, end = 0; end != std::string::npos; begin = end + 1) {
            end = lines[i].find('\t', begin);
            const std::string& cell = row.cells.emplace_back(lines[i].substr(begin, end - begin));
            isFromSpreadsheet &= cell.find('"') == std::string::npos || isQuotedAsSpreadsheetsDo(cell);
        }
    }
    for (SheetRow& row : rows) {
        for (std::string& cell : row.cells) cell = trimmed(unquoted(cell, isFromSpreadsheet));
        while (row.cells.size() > 2 && row.cells.back().empty()) row.cells.pop_back();
    }
    return rows;
}

/// Fills in a blank side of the direction, if the row names two languages.
Direction directionIn(const SheetRow& row, const Direction& given) {
    if (row.cells.size() != 2) return given;
    Direction named{languageOfHeading(row.cells[0], given), languageOfHeading(row.cells[1], given)};
    if (named.from.empty() || named.to.empty() || named.from == named.to) return given;
    if (named.from == given.to || named.to == given.from) std::swap(named.from, named.to);
    return {given.from.empty() ? named.from : given.from, given.to.empty() ? named.to : given.to};
}

ParallelText readTsv(const fs::path& file, Direction direction) {
    std::vector<SheetRow> rows = rowsOf(linesOf(readTextFile(file, direction, "TSV")));
    std::optional<TableColumns> named;
    std::size_t width = 2;
    // There may be a title above the header.
    for (std::size_t i = 0; i < std::min(rows.size(), maxTitleRows + 1) && !named; ++i) {
        if (rows[i].cells.size() > maxTableColumns) break;
        const Direction headed = directionIn(rows[i], direction);
        named = columnsNamedIn(rows[i], headed, file);
        if (!named) continue;
        direction = headed;
        width = rows[i].cells.size();
        rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(i) + 1);
    }
    const TableColumns columns = named.value_or(TableColumns{});
    ParallelText text{direction};
    for (SheetRow& row : rows) {
        if (row.cells.size() == 1)
            throw FileError(file, "line {} has no tab between a source and its reference", row.line);
        if (row.cells.size() > width && named)
            throw FileError(file, "line {} has {} columns, and the header {}", row.line, row.cells.size(),
                            width);
        if (row.cells.size() > width)
            throw FileError(file,
                            "line {} has {} columns; name the two to use by their languages in the first row",
                            row.line, row.cells.size());
        row.cells.resize(width);
        text.sources.push_back(row.cells[columns.source]);
        text.references.push_back(row.cells[columns.target]);
    }
    return text;
}

std::string kindOf(const fs::path& file) {
    return lowerCase(file.extension().string());
}

}  // namespace

void ParallelText::requireUsable() const {
    if (std::ranges::none_of(sources, hasLetter)) throw Error("the text has no words to translate");
    if (sources.size() > maxComparedRows)
        throw Error("the text has {} rows, and a comparison takes at most {}", sources.size(),
                    maxComparedRows);
    for (const std::vector<std::string>* side : {&sources, &references})
        for (std::size_t i = 0; i < side->size(); ++i)
            if ((*side)[i].size() > maxComparedRowLength)
                throw Error("line {} is longer than the {} that a comparison takes", i + 1,
                            formatBytes(maxComparedRowLength));
}

std::vector<std::string> ParallelText::doubts() const {
    std::vector<std::string> found;
    const ParallelText part = sample(50);
    for (const auto& [name, lines, language] : {std::tuple("text", &part.sources, &direction.from),
                                                {"reference", &part.references, &direction.to}}) {
        if (lines->empty()) continue;
        std::string joined;
        for (const std::string& line : *lines) joined += line + "\n";
        if (std::ranges::all_of(*lines, [](const std::string& line) {
                return trimmed(line).find('\t') != std::string_view::npos;
            }))
            found.push_back(fmt::format(
                "Each line of the {} has a tab; if they are pairs, give them as a .tsv file.", name));
        else if (const std::string other = language->empty() ? "" : otherLanguageOf(joined, *language);
                 !other.empty())
            found.push_back(fmt::format("The {} looks like {}, not {}.", name, languageName(other),
                                        languageName(*language)));
    }
    std::size_t lacking = 0;
    for (std::size_t row = 0; row < references.size(); ++row)
        lacking += hasLetter(sources[row]) && trimmed(references[row]).empty() ? 1 : 0;
    if (lacking > 0) found.push_back(fmt::format("The reference is empty in {} of the rows.", lacking));
    return found;
}

ParallelText ParallelText::sample(std::size_t maximum) const {
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < sources.size(); ++row)
        if (hasLetter(sources[row])) rows.push_back(row);
    const std::size_t count = std::min(maximum, rows.size());
    ParallelText part{direction};
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t row = rows[i * rows.size() / count];
        part.sources.push_back(sources[row]);
        if (!references.empty()) part.references.push_back(references[row]);
    }
    return part;
}

std::vector<std::string> linesOf(std::string_view text) {
    // Excel for the Mac ends lines with CR alone.
    std::string ended(text);
    if (text.find('\n') == std::string_view::npos) std::ranges::replace(ended, '\r', '\n');
    std::vector<std::string> lines;
    for (const TextSpan& line : splitLines(ended)) lines.emplace_back(line.in(ended));
    return lines;
}

std::vector<std::string> sentencesOf(std::string_view text, const Direction& direction,
                                     const std::stop_token& stop) {
    std::vector<std::string> sentences;
    for (const Segment& segment :
         splitSegments(text, {direction, LineBreaks::Rejoin, [](std::string_view) { return true; }, stop}))
        sentences.push_back(unwrapped(segment.in(text)));
    return sentences;
}

bool holdsPairs(const fs::path& file) {
    return kindOf(file) == ".tsv" || kindOf(file) == ".tmx";
}

ParallelText readReferences(const fs::path& file, const Direction& direction) {
    ParallelText text = kindOf(file) == ".tmx" ? readTmx(file, direction)
                        : kindOf(file) == ".tsv"
                            ? readTsv(file, direction)
                            : ParallelText{direction, {}, linesOf(readTextFile(file, direction, "text"))};
    if (std::ranges::all_of(text.references, [](const std::string& each) { return trimmed(each).empty(); }))
        throw FileError(file, "has no references");
    return text;
}

ParallelText aligned(ParallelText references, const std::string& referencesName,
                     std::vector<std::string> sources, const std::string& sourcesName) {
    const auto isBlank = [](const std::string& line) { return trimmed(line).empty(); };
    for (auto [longer, shorter] :
         {std::pair(&sources, &references.references), {&references.references, &sources}})
        if (longer->size() > shorter->size() &&
            std::all_of(longer->begin() + std::ssize(*shorter), longer->end(), isBlank))
            longer->resize(shorter->size());
    if (references.references.size() != sources.size())
        throw Error("{} and {} differ in their number of lines: {} and {}", sourcesName, referencesName,
                    sources.size(), references.references.size());
    for (std::size_t i = 0; i < std::min(references.sources.size(), sources.size()); ++i)
        if (composed(trimmed(sources[i])) != composed(references.sources[i]))
            throw Error("line {} of {} is not the source that {} has in that place", i + 1, sourcesName,
                        referencesName);
    references.sources = std::move(sources);
    return references;
}

}  // namespace dragoman
