#include "engine/bitext/glossary_files.h"

#include "engine/bitext/spreadsheet.h"
#include "engine/bitext/table_header.h"
#include "engine/support/json_file.h"
#include "engine/support/stored_json.h"
#include "engine/text/unicode.h"
#include "platform/files.h"

namespace dragoman {
namespace {

constexpr int glossaryVersion = 1;

/// Takes the header off, with any title above it.
TableColumns takeHeader(std::vector<SheetRow>& rows, const Direction& direction, const fs::path& file) {
    for (auto row = rows.begin(); row != rows.end() && std::cmp_less_equal(row - rows.begin(), maxTitleRows);
         ++row) {
        if (auto named = columnsNamedIn(*row, direction, file)) {
            const auto note = std::ranges::find_if(row->cells, [](const std::string& cell) {
                const std::string name = lowerCase(trimmed(cell));
                return name == "note" || name == "notes" || name == "comment" || name == "comments";
            });
            if (note != row->cells.end()) named->note = note - row->cells.begin();
            rows.erase(rows.begin(), row + 1);
            return *named;
        }
        if (std::ranges::count_if(row->cells, [](const std::string& cell) { return !cell.empty(); }) > 1)
            break;
    }
    const auto isNumbered = [](const SheetRow& row) {
        return row.cells.size() > 2 && !hasLetter(row.cells.front());
    };
    if (rows.size() > 1 && std::all_of(rows.begin() + 1, rows.end(), isNumbered))
        throw FileError(
            file, "starts with a column of numbers; name the columns by their languages in its first row");
    return {};
}

/// A long note must not keep a file's terms out.
std::string noteOf(const std::string& cell) {
    if (countCharacters(cell) <= maxNoteLength) return cell;
    std::size_t end = 0;
    for (std::size_t count = 1; count < maxNoteLength; ++count) nextCharacter(cell, end);
    return cell.substr(0, end) + "…";
}

void requireFewEnough(std::size_t terms, const fs::path& file) {
    if (terms > maxTerms) throw FileError(file, "has more than the {} terms that a glossary holds", maxTerms);
}

fs::path fileFor(const Folders& folders, const Direction& direction) {
    // The codes come from a model's files.
    const auto nameOf = [](std::string code) {
        std::erase_if(code, [](char each) { return each != '-' && (!isAscii(each) || !isWordPart(each)); });
        return code.empty() ? "any" : code;
    };
    const auto pathOf = [&](const Direction& each) {
        return folders.projectFolder() / "glossaries" /
               fmt::format("{}_{}.json", nameOf(each.from), nameOf(each.to));
    };
    fs::path path = pathOf(direction);
    if (fs::exists(path)) return path;
    // Earlier releases kept a model's own codes, such as cmn-Hans.
    std::error_code absent;
    for (const fs::path& other : fs::directory_iterator(path.parent_path(), absent)) {
        const std::string stem = other.stem().string();
        const auto middle = stem.find('_');
        if (other.extension() == ".json" &&
            pathOf(canonicalDirection({stem.substr(0, middle), stem.substr(middle + 1)})) == path)
            return other;
    }
    return path;
}

}  // namespace

std::vector<Term> importTerms(const fs::path& file, const Direction& direction) {
    std::vector<SheetRow> rows = readSpreadsheet(file, direction);
    for (SheetRow& row : rows) row.cells.resize(std::min(row.cells.size(), maxTableColumns));
    const TableColumns columns = takeHeader(rows, direction, file);
    requireFewEnough(rows.size(), file);
    std::vector<Term> terms;
    for (SheetRow& row : rows) {
        row.cells.resize(std::max(
            {row.cells.size(), columns.source + 1, columns.target + 1, columns.note.value_or(0) + 1}));
        try {
            const Term term = tidied({row.cells[columns.source], row.cells[columns.target],
                                      columns.note ? noteOf(row.cells[*columns.note]) : ""});
            if (columns.allowsGaps && (term.source.empty() || term.target.empty())) continue;
            if (term.source.empty()) throw Error("the term is missing");
            for (const char* error : {"#N/A", "#NAME?", "#REF!", "#VALUE!", "#NV"})
                if (term.source == error || term.target == error)
                    throw Error("a cell holds the error {}", error);
            terms.push_back(term);
        } catch (const Error& error) {
            throw FileError(file, "line {}: {}", row.line, error.what());
        }
    }
    return terms;
}

void exportTerms(const fs::path& file, const Direction& direction, const std::vector<Term>& terms) {
    std::vector<std::vector<std::string>> rows{{direction.from.empty() ? "source" : direction.from,
                                                direction.to.empty() ? "target" : direction.to, "note"}};
    for (const Term& term : terms) rows.push_back({term.source, term.target, term.note});
    if (std::ranges::all_of(terms, &std::string::empty, &Term::note))
        for (auto& row : rows) row.pop_back();
    writeFile(file, spreadsheetOf(rows));
}

std::vector<Term> loadSavedTerms(const Folders& folders, const Direction& direction) {
    if (!fs::exists(fileFor(folders, direction))) return {};
    const JsonFile file(fileFor(folders, direction));
    file.requireVersion(glossaryVersion);
    const auto entries = file.get<std::vector<std::map<std::string, std::string>>>("terms");
    requireFewEnough(entries.size(), file.path());
    std::vector<Term> terms;
    try {
        for (const auto& entry : entries)
            terms.push_back(tidied(
                {entry.at("source"), entry.at("target"), entry.contains("note") ? entry.at("note") : ""}));
    } catch (const std::exception&) {
        throw FileError(file.path(), "is damaged at term {}", terms.size() + 1);
    }
    return terms;
}

std::string stampOfSavedTerms(const Folders& folders, const Direction& direction) {
    const FileStatus file = fileStatusOf(fileFor(folders, direction));
    return file.id == 0 ? "" : fmt::format("{} {} {}", file.id, file.stamp.size, file.stamp.changed.count());
}

void saveTerms(const Folders& folders, const Direction& direction, const std::vector<Term>& terms) {
    const fs::path file = fileFor(folders, direction);
    requireFewEnough(terms.size(), file);
    setAsideIfDamaged(file, glossaryVersion, [&] { loadSavedTerms(folders, direction); });
    Json stored{{"version", glossaryVersion}, {"terms", Json::array()}};
    for (const Term& term : terms) {
        stored["terms"].push_back({{"source", term.source}, {"target", term.target}});
        if (!term.note.empty()) stored["terms"].back()["note"] = term.note;
    }
    writeFile(file, stored.dump(2) + "\n");
}

}  // namespace dragoman
