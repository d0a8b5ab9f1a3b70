#include "engine/service/documents/translation_memory.h"

#include "engine/documents/markup/references.h"
#include "engine/support/files.h"
#include "engine/text/tmx.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr Database::Schema schema{0x4472544D, 1,
                                  "CREATE TABLE units (source TEXT NOT NULL, source_language TEXT NOT NULL, "
                                  "target_language TEXT NOT NULL, target TEXT NOT NULL,"
                                  "PRIMARY KEY (source, source_language, target_language))"};

constexpr const char* ofLanguages =
    " FROM units WHERE (?1 = '' OR source_language = ?1 OR source_language LIKE ?1 || '-%')"
    " AND (?2 = '' OR target_language = ?2 OR target_language LIKE ?2 || '-%')";

/// Without its region, but with its script.
std::string withoutRegion(const std::string& code) {
    const std::size_t last = code.rfind('-');
    return last != std::string::npos && code.size() - last <= 4 ? code.substr(0, last) : code;
}

}  // namespace

std::string TranslationMemory::keyOf(std::string_view source) {
    std::string key;
    for (const char32_t each : charactersOf(trimmed(source)))
        if (!isSpace(each) || !key.ends_with(' ')) key += isSpace(each) ? " " : utf8Of(each);
    return composed(key);
}

TranslationMemory::TranslationMemory(const Folders& folders) : database_(fileIn(folders), schema) {}

std::optional<std::string> TranslationMemory::find(const Direction& direction, std::string_view source) {
    std::optional<std::string> near;
    for (const Database::Row& row : database_.query(
             "SELECT source_language, target_language, target FROM units WHERE source = ? ORDER BY rowid",
             {keyOf(source)})) {
        if (Direction{row[0], row[1]} == direction) return row[2];
        if (withoutRegion(row[0]) == withoutRegion(direction.from) &&
            withoutRegion(row[1]) == withoutRegion(direction.to))
            near = row[2];
    }
    return near;
}

void TranslationMemory::add(const std::vector<Unit>& units) {
    database_.transact([&] {
        for (const Unit& unit : units) {
            if (unit.direction.from.empty() || unit.direction.to.empty())
                throw Error("a translation memory needs both languages");
            if (!isUtf8(unit.source) || !isUtf8(unit.target))
                throw Error("a translation memory takes only UTF-8");
            if (trimmed(unit.source).empty() || trimmed(unit.target).empty())
                throw Error("a sentence and its translation cannot be empty");
            database_.query(
                "INSERT OR REPLACE INTO units VALUES (?, ?, ?, ?)",
                {keyOf(unit.source), unit.direction.from, unit.direction.to, trimmed(unit.target)});
        }
    });
}

bool TranslationMemory::remove(const Direction& direction, std::string_view source) {
    return !database_
                .query(std::string("DELETE") + ofLanguages + " AND source = ?3 RETURNING 1",
                       {direction.from, direction.to, keyOf(source)})
                .empty();
}

std::vector<TranslationMemory::Unit> TranslationMemory::list(const Direction& direction) {
    std::vector<Unit> units;
    for (const Database::Row& row :
         database_.query(std::string("SELECT source_language, target_language, source, target") +
                             ofLanguages + " ORDER BY rowid",
                         {direction.from, direction.to}))
        units.push_back({{row[0], row[1]}, row[2], row[3]});
    return units;
}

std::size_t TranslationMemory::clear(const Direction& direction) {
    const std::size_t count =
        database_.query(std::string("DELETE") + ofLanguages + " RETURNING 1", {direction.from, direction.to})
            .size();
    database_.compact();
    return count;
}

std::size_t TranslationMemory::importTmx(const fs::path& file, const Direction& direction) {
    std::vector<Unit> units;
    for (const ParallelText& text :
         direction == Direction{} ? readAllOfTmx(file) : std::vector{readTmx(file, direction)})
        for (std::size_t i = 0; i < text.sources.size(); ++i)
            if (!text.sources[i].empty() && !text.references[i].empty())
                units.push_back({text.direction, text.sources[i], text.references[i]});
    // Documents are looked up by sentence, and many memories hold paragraphs.
    std::vector<Unit> all;
    for (const Unit& unit : units) {
        const std::vector<std::string> sources = sentencesOf(unit.source, {unit.direction.from});
        const std::vector<std::string> targets =
            sources.size() > 1 ? sentencesOf(unit.target, {unit.direction.to}) : std::vector<std::string>();
        for (std::size_t i = 0; sources.size() == targets.size() && i < sources.size(); ++i)
            all.push_back({unit.direction, sources[i], targets[i]});
    }
    all.insert(all.end(), units.begin(), units.end());
    add(all);
    return units.size();
}

std::size_t TranslationMemory::exportTmx(const fs::path& file, const Direction& direction) {
    const std::vector<Unit> units = list(direction);
    const bool hasOneSource = !units.empty() && std::ranges::all_of(units, [&](const Unit& each) {
        return each.direction.from == units.front().direction.from;
    });
    std::string tmx = fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<tmx version=\"1.4\">\n"
        "<header creationtool=\"Dragoman\" creationtoolversion=\"{}\" segtype=\"sentence\" "
        "o-tmf=\"Dragoman\" adminlang=\"en\" srclang=\"{}\" datatype=\"plaintext\"/>\n<body>\n",
        DRAGOMAN_VERSION, hasOneSource ? escapedAttribute(units.front().direction.from) : "*all*");
    for (const Unit& unit : units)
        tmx += fmt::format(
            "<tu srclang=\"{0}\">\n  <tuv xml:lang=\"{0}\"><seg>{2}</seg></tuv>\n  <tuv "
            "xml:lang=\"{1}\"><seg>{3}</seg></tuv>\n</tu>\n",
            escapedAttribute(unit.direction.from), escapedAttribute(unit.direction.to),
            escapedContent(unit.source), escapedContent(unit.target));
    writeFile(file, tmx + "</body>\n</tmx>\n");
    return units.size();
}

}  // namespace dragoman
