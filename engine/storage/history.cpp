#include "engine/storage/history.h"

#include <sstream>

#include "engine/text/unicode.h"
#include "platform/files.h"

namespace dragoman {
namespace {

constexpr Database::Schema schema{
    0x44724869, 1,
    "CREATE TABLE entries (id INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER NOT NULL, "
    "source_language TEXT NOT NULL, target_language TEXT NOT NULL, source TEXT NOT NULL, "
    "translation TEXT NOT NULL, folded TEXT NOT NULL)"};
// After this, a longer text is a new one and not the same one typed on.
constexpr std::chrono::minutes typingPause(10);
constexpr std::size_t maxWords = 20;

std::string folded(std::string_view text) {
    return lowerCase(composed(text));
}

std::string textOf(std::chrono::sys_seconds time) {
    return std::to_string(time.time_since_epoch().count());
}

}  // namespace

void History::add(const Entry& entry) const {
    const std::string_view source = trimmed(entry.source);
    if (source.empty() || source.size() > maxSourceBytes) return;
    const auto& [from, to] = entry.direction;
    Database database(file_, schema);
    database.transact([&] {
        // The language that is detected may change as a text grows.
        database.query(
            "DELETE FROM entries WHERE target_language = ?2 "
            "AND ((source_language = ?1 AND source = ?3 AND translation = ?5) "
            "OR (id = (SELECT max(id) FROM entries) AND time >= ?4 AND instr(?3, source) = 1 "
            "AND (source != ?3 OR ?6 != '')))",
            {from, to, source, textOf(entry.time - typingPause), trimmed(entry.translation),
             entry.isCorrected ? "yes" : ""});
        database.query("INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                       {textOf(entry.time), from, to, source, trimmed(entry.translation),
                        folded(entry.source + "\n" + entry.translation)});
        database.query(fmt::format(
            "DELETE FROM entries WHERE id <= (SELECT id FROM entries ORDER BY id DESC LIMIT 1 OFFSET {})",
            maxEntries));
    });
}

std::vector<History::Entry> History::search(std::string_view words, std::size_t maximum) const {
    if (!fs::exists(file_)) return {};
    std::vector<std::string> wanted;
    std::string statement =
        "SELECT source_language, target_language, source, translation, time, id FROM entries WHERE 1";
    std::istringstream stream(folded(words));
    for (std::string word; wanted.size() < maxWords && stream >> word; wanted.push_back(word))
        statement += " AND instr(folded, ?) > 0";
    std::vector<Entry> entries;
    for (const Database::Row& row :
         Database(file_, schema)
             .query(fmt::format("{} ORDER BY id DESC LIMIT {}", statement, maximum),
                    {wanted.begin(), wanted.end()}))
        entries.push_back({{row[0], row[1]},
                           row[2],
                           row[3],
                           std::chrono::sys_seconds(std::chrono::seconds(std::stoll(row[4]))),
                           std::stoll(row[5])});
    return entries;
}

void History::remove(const std::vector<std::int64_t>& ids) const {
    Database database(file_, schema);
    database.transact([&] {
        for (const std::int64_t id : ids)
            database.query("DELETE FROM entries WHERE id = ?", {std::to_string(id)});
    });
}

void History::clear() const {
    if (!fs::exists(file_)) return;
    try {
        Database database(file_, schema);
        database.query("DELETE FROM entries");
        database.compact();
    } catch (const DamagedDatabase&) {
        fs::remove(file_);
    }
}

}  // namespace dragoman
