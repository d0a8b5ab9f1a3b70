#include "engine/storage/translation_memory.h"

#include <ranges>

#include "engine/bitext/tmx.h"
#include "engine/documents/markup/references.h"
#include "engine/text/unicode.h"
#include "platform/files.h"

namespace dragoman {
namespace {

constexpr Database::Schema memorySchema{
    0x4472544D, 1,
    "CREATE TABLE units (source TEXT NOT NULL, source_language TEXT NOT NULL, "
    "target_language TEXT NOT NULL, target TEXT NOT NULL,"
    "PRIMARY KEY (source, source_language, target_language))"};

// An import adds it. A release that does not know it passes over it, so the version stays.
constexpr const char* inferredTable =
    "CREATE TABLE IF NOT EXISTS inferred (source TEXT NOT NULL, target TEXT NOT NULL, "
    "language TEXT NOT NULL, paragraph TEXT NOT NULL, PRIMARY KEY (source, target))";

constexpr const char* ofLanguages =
    " FROM units WHERE (?1 = '' OR source_language = ?1 OR source_language LIKE ?1 || '-%')"
    " AND (?2 = '' OR target_language = ?2 OR target_language LIKE ?2 || '-%')";

/// Without its region, but with its script.
std::string withoutRegion(const std::string& code) {
    const std::size_t last = code.rfind('-');
    return last != std::string::npos && code.size() - last <= 4 ? code.substr(0, last) : code;
}

/// Each of these letters with each accent that it can have.
std::string accentedForms(std::string_view letters) {
    std::string forms;
    for (const char letter : letters)
        for (const char32_t accent : std::u32string_view(
                 U"\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030A\u030B\u030C\u0327\u0328"))
            if (const std::string form = composed(letter + utf8Of(accent)); countCharacters(form) == 1)
                forms += form;
    return forms;
}

/// Whether two sentences are alike in length, in their numbers, and in asking or telling.
bool arePlainlyPaired(std::string_view source, std::string_view target, double usualRatio) {
    constexpr double slack = 4;  // in letters, since short sentences vary most
    constexpr double maxFactor = 1.6;
    const double ratio = (weightedLength(target) + slack) / (usualRatio * weightedLength(source) + slack);
    const auto digitsOf = [](std::string_view text) {
        std::string digits;
        std::ranges::copy_if(text, std::back_inserter(digits),
                             [](char each) { return each >= '0' && each <= '9'; });
        std::ranges::sort(digits);
        return digits;
    };
    const auto asks = [](std::string_view text) {
        return hasAny(text, [](char32_t each) { return isOneOf(each, U"?？؟"); });
    };
    return ratio < maxFactor && ratio > 1 / maxFactor && digitsOf(source) == digitsOf(target) &&
           asks(source) == asks(target);
}

/// None unless all are plainly right. A translator may have joined two sentences, and split another.
std::vector<TranslationMemory::Unit> sentencePairsOf(const TranslationMemory::Unit& paragraph) {
    const std::vector<std::string> sources = sentencesOf(paragraph.source, {paragraph.direction.from});
    if (sources.size() < 2) return {};
    const std::vector<std::string> targets = sentencesOf(paragraph.target, {paragraph.direction.to});
    if (targets.size() != sources.size()) return {};
    std::vector<TranslationMemory::Unit> pairs;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        if (!arePlainlyPaired(sources[i], targets[i],
                              weightedLength(paragraph.target) / weightedLength(paragraph.source)))
            return {};
        pairs.push_back({paragraph.direction, sources[i], targets[i]});
    }
    return pairs;
}

}  // namespace

std::string TranslationMemory::keyOf(std::string_view source) {
    std::string key;
    for (const char32_t each : charactersOf(trimmed(source)))
        if (!isSpace(each) || !key.ends_with(' ')) key += isSpace(each) ? " " : utf8Of(each);
    return composed(key);
}

TranslationMemory::TranslationMemory(const Folders& folders) : database_(fileIn(folders), memorySchema) {}

std::optional<std::string> TranslationMemory::find(const Direction& direction, std::string_view source) {
    std::vector<Unit> units = unitsOf(source);
    std::erase_if(units, [&](const Unit& unit) { return !serves(unit.direction, direction); });
    // The region of the target matters more than that of the source.
    for (const auto side : {&Direction::to, &Direction::from}) {
        if (units.size() < 2) break;
        std::vector<std::string> codes;
        codes.reserve(units.size());
        for (const Unit& unit : units) codes.push_back(unit.direction.*side);
        const std::string closest = codes.at(closestLanguage(direction.*side, codes));
        std::erase_if(units, [&](const Unit& unit) { return unit.direction.*side != closest; });
    }
    return units.empty() ? std::nullopt : std::optional(units.front().target);
}

bool TranslationMemory::serves(const Direction& unit, const Direction& wanted) {
    return withoutRegion(unit.from) == withoutRegion(wanted.from) &&
           withoutRegion(unit.to) == withoutRegion(wanted.to);
}

std::vector<TranslationMemory::Unit> TranslationMemory::select(const std::string& rest,
                                                               const std::vector<std::string_view>& values) {
    std::vector<Unit> units;
    for (Database::Row& row :
         database_.query("SELECT source_language, target_language, source, target, rowid " + rest, values))
        units.push_back({{row[0], row[1]}, std::move(row[2]), std::move(row[3]), std::stoll(row[4])});
    return units;
}

std::vector<TranslationMemory::Unit> TranslationMemory::unitsOf(std::string_view source) {
    return select("FROM units WHERE source = ? ORDER BY rowid DESC", {keyOf(source)});
}

std::optional<TranslationMemory::Unit> TranslationMemory::at(std::int64_t id) {
    const std::vector<Unit> units = select("FROM units WHERE rowid = ?", {std::to_string(id)});
    return units.empty() ? std::nullopt : std::optional(units.front());
}

std::vector<TranslationMemory::Unit> TranslationMemory::after(std::int64_t id, std::size_t maximum) {
    return select("FROM units WHERE rowid > ? ORDER BY rowid LIMIT ?",
                  {std::to_string(id), std::to_string(maximum)});
}

std::vector<TranslationMemory::Unit> TranslationMemory::search(std::string_view words, std::size_t maximum) {
    constexpr std::size_t maxWords = 20;
    const std::string wanted = composed(words);
    std::string rest = "FROM units WHERE 1";
    std::vector<std::string> patterns;
    for (const TextSpan& word : splitAtSpaces(wanted) | std::views::take(maxWords)) {
        // Unlike LIKE, GLOB can be told the capital of any letter.
        std::string& pattern = patterns.emplace_back("*");
        for (const char32_t each : charactersOf(word.in(wanted))) {
            const std::string own = utf8Of(each);
            std::string cases = lowerCase(own) + upperCase(own);
            const bool hasCases = isLetter(each) && countCharacters(cases) == 2;
            if (hasCases && isAscii(own.front())) cases += accentedForms(cases);
            pattern += isOneOf(each, U"*?[") ? "[" + own + "]" : hasCases ? "[" + cases + "]" : own;
        }
        pattern += '*';
        rest += " AND source || ' ' || target GLOB ?";
    }
    return select(fmt::format("{} ORDER BY rowid DESC LIMIT {}", rest, maximum),
                  {patterns.begin(), patterns.end()});
}

std::size_t TranslationMemory::size() {
    return std::stoull(*database_.find("SELECT count(*) FROM units"));
}

void TranslationMemory::erase(const std::vector<Unit>& units) {
    for (const Unit& unit : units)
        database_.query(
            "DELETE FROM units WHERE source = ? AND source_language = ? AND target_language = ? AND target = "
            "?",
            {keyOf(unit.source), unit.direction.from, unit.direction.to, trimmed(unit.target)});
}

void TranslationMemory::replace(const std::vector<Unit>& removed, const std::vector<Unit>& added) {
    database_.transact([&] {
        erase(removed);
        if (std::ranges::any_of(added, [this](const Unit& unit) { return inPlaceOf(unit).has_value(); }))
            throw Error("the memory has another translation of that sentence, so nothing was changed");
        insertGiven(added);
    });
}

std::size_t TranslationMemory::restore(const std::vector<Unit>& removed, std::vector<Unit> added) {
    std::size_t left = 0;
    database_.transact([&] {
        erase(removed);
        left = std::erase_if(added, [this](const Unit& unit) {
            const std::optional<Unit> other = inPlaceOf(unit);
            return other && other->target != trimmed(unit.target);
        });
        for (const Unit& unit : added) insert(unit);
    });
    return left;
}

std::vector<std::string> TranslationMemory::rivalsOf(std::string_view source, std::string_view target) {
    std::vector<std::string> rivals;
    if (!hasInferred()) return rivals;
    for (const Database::Row& row :
         database_.query("SELECT paragraph, language FROM inferred WHERE source = ? AND target = ?",
                         {keyOf(source), target}))
        rivals = sentencesOf(row[0], {row[1]});
    std::erase(rivals, target);
    return rivals;
}

std::optional<TranslationMemory::Unit> TranslationMemory::inPlaceOf(const Unit& unit) {
    const std::vector<Unit> units = unitsOf(unit.source);
    const auto found = std::ranges::find(units, unit.direction, &Unit::direction);
    return found == units.end() ? std::nullopt : std::optional(*found);
}

bool TranslationMemory::hasInferred() {
    return database_.find("SELECT 1 FROM sqlite_schema WHERE name = 'inferred'").has_value();
}

void TranslationMemory::reset(std::string_view source, const std::vector<Unit>& units) {
    database_.transact([&] {
        database_.query("DELETE FROM units WHERE source = ?", {keyOf(source)});
        for (const Unit& unit : units | std::views::reverse) insert(unit);
    });
}

void TranslationMemory::insert(const Unit& unit) {
    if (unit.direction.from.empty() || unit.direction.to.empty())
        throw Error("a translation memory needs both languages");
    if (!isUtf8(unit.source) || !isUtf8(unit.target)) throw Error("a translation memory takes only UTF-8");
    if (trimmed(unit.source).empty() || trimmed(unit.target).empty())
        throw Error("a sentence and its translation cannot be empty");
    database_.query("INSERT OR REPLACE INTO units VALUES (?, ?, ?, ?)",
                    {keyOf(unit.source), unit.direction.from, unit.direction.to, trimmed(unit.target)});
}

/// A pair that a person gives is no longer in doubt, even if it was inferred before.
void TranslationMemory::insertGiven(const std::vector<Unit>& units) {
    const bool mayBeInferred = hasInferred();
    for (const Unit& unit : units) {
        insert(unit);
        if (mayBeInferred)
            database_.query("DELETE FROM inferred WHERE source = ? AND target = ?",
                            {keyOf(unit.source), trimmed(unit.target)});
    }
}

void TranslationMemory::add(const std::vector<Unit>& units) {
    database_.transact([&] { insertGiven(units); });
}

bool TranslationMemory::remove(const Direction& direction, std::string_view source) {
    return !database_
                .query(std::string("DELETE") + ofLanguages + " AND source = ?3 RETURNING 1",
                       {direction.from, direction.to, keyOf(source)})
                .empty();
}

std::vector<TranslationMemory::Unit> TranslationMemory::list(const Direction& direction) {
    return select(std::string(ofLanguages) + " ORDER BY rowid", {direction.from, direction.to});
}

std::size_t TranslationMemory::clear(const Direction& direction) {
    const std::size_t count =
        database_.query(std::string("DELETE") + ofLanguages + " RETURNING 1", {direction.from, direction.to})
            .size();
    if (hasInferred())
        database_.query(
            "DELETE FROM inferred WHERE (source, target) NOT IN (SELECT source, target FROM units)");
    database_.compact();
    return count;
}

std::size_t TranslationMemory::importTmx(const fs::path& file, const Direction& direction, Changes* changes) {
    std::vector<Unit> units;
    for (const ParallelText& text :
         direction == Direction{} ? readAllOfTmx(file) : std::vector{readTmx(file, direction)})
        for (std::size_t i = 0; i < text.sources.size(); ++i)
            if (!text.sources[i].empty() && !text.references[i].empty())
                units.push_back({text.direction, text.sources[i], text.references[i]});
    database_.transact([&] {
        // What the memory has already is no change.
        for (const Unit& unit : changes != nullptr ? std::span(units) : std::span<Unit>()) {
            const std::optional<Unit> old = inPlaceOf(unit);
            if (old && old->target == trimmed(unit.target)) continue;
            if (old) changes->removed.push_back(*old);
            changes->added.push_back(unit);
        }
        insertGiven(units);
        database_.query(inferredTable);
        // Documents are looked up by sentence, and many memories hold paragraphs. A pair that was only
        // inferred never takes the place of one that a person gave.
        for (const Unit& unit : units)
            for (const Unit& sentence : sentencePairsOf(unit)) {
                if (inPlaceOf(sentence)) continue;
                insert(sentence);
                if (changes != nullptr) changes->added.push_back(sentence);
                database_.query(
                    "INSERT OR REPLACE INTO inferred VALUES (?, ?, ?, ?)",
                    {keyOf(sentence.source), trimmed(sentence.target), unit.direction.to, unit.target});
            }
    });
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
