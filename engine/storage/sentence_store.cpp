#include "engine/storage/sentence_store.h"

#include "engine/library/checksum.h"
#include "engine/storage/translation_record.h"
#include "platform/files.h"

namespace dragoman {
namespace {

// Goes up when the same model would give other results, so that old ones are not used again.
constexpr int pipelineVersion = 3;
constexpr int maxSentences = 500'000;
constexpr int maxResults = 100'000;
constexpr Database::Schema storeSchema{
    0x44725353, 1,
    "CREATE TABLE sentences (key TEXT NOT NULL UNIQUE, translation BLOB NOT NULL);"
    "CREATE TABLE results (digest TEXT NOT NULL UNIQUE)"};

}  // namespace

SentenceStore::Size SentenceStore::sizeIn(const Folders& folders) {
    if (!fs::exists(fileIn(folders))) return {};
    return {std::stoull(*SentenceStore(folders).database_.find("SELECT count(*) FROM sentences")),
            fs::file_size(fileIn(folders))};
}

void SentenceStore::clear(const Folders& folders) {
    if (!fs::exists(fileIn(folders))) return;
    try {
        // In place, since a job may have it open.
        SentenceStore store(folders);
        store.database_.query("DELETE FROM sentences");
        store.database_.compact();
    } catch (const FileError&) {
        fs::remove(fileIn(folders));
        fs::remove(fileIn(folders) += "-journal");
    }
}

std::string SentenceStore::contextOf(const std::string& modelIdentity, const TranslationOptions& options) {
    return sha256OfBytes(
        fmt::format("{} {}\n{}", DRAGOMAN_VERSION, pipelineVersion, cacheKeyOf(modelIdentity, options)));
}

std::string SentenceStore::keyOf(const std::string& context, std::string_view source) {
    constexpr std::size_t digits = 32;
    return sha256OfBytes(std::string(context).append(source)).substr(0, digits);
}

SentenceStore::SentenceStore(const Folders& folders) : database_(fileIn(folders), storeSchema) {}

SharedTranslation SentenceStore::find(const std::string& key, std::string_view source) {
    const std::optional<std::string> record =
        database_.find("SELECT translation FROM sentences WHERE key = ?", {key});
    return record ? translationOf(*record, source) : nullptr;
}

void SentenceStore::add(std::span<const Entry> entries) {
    database_.transact([&] {
        for (const auto& [key, source, translation] : entries)
            database_.query("INSERT OR REPLACE INTO sentences VALUES (?, CAST(? AS BLOB))",
                            {key, recordOf(*translation, source)});
        database_.query(fmt::format(
            "DELETE FROM sentences WHERE rowid <= (SELECT max(rowid) FROM sentences) - {}", maxSentences));
    });
}

void SentenceStore::noteResult(std::string_view bytes) {
    database_.transact([&] {
        database_.query("INSERT OR REPLACE INTO results VALUES (?)", {sha256OfBytes(bytes)});
        database_.query(fmt::format(
            "DELETE FROM results WHERE rowid <= (SELECT max(rowid) FROM results) - {}", maxResults));
    });
}

bool SentenceStore::isResult(std::string_view bytes) {
    return database_.find("SELECT 1 FROM results WHERE digest = ?", {sha256OfBytes(bytes)}).has_value();
}

}  // namespace dragoman
