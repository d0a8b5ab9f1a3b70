#include "engine/service/documents/sentence_store.h"

#include <nlohmann/json.hpp>

#include "engine/library/checksum.h"
#include "engine/support/files.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// Goes up when the same model would give other results, so that old ones are not used again.
constexpr int pipelineVersion = 2;
constexpr int mostSentences = 500'000;
constexpr int mostResults = 100'000;
constexpr Database::Schema schema{
    0x44725353, 1,
    "CREATE TABLE sentences (key TEXT NOT NULL UNIQUE, translation BLOB NOT NULL);"
    "CREATE TABLE results (digest TEXT NOT NULL UNIQUE)"};

using Record = nlohmann::json;

std::string recordOf(const Translation& translation) {
    Record record{{"text", translation.text},
                  {"tokens", translation.hypothesis.tokens},
                  {"scores", translation.hypothesis.logProbabilities},
                  {"source_tokens", translation.sourceTokens},
                  {"flags", Record::array()},
                  {"links", Record::array()},
                  {"alternatives", Record::array()}};
    for (const Flag flag : translation.flags) record["flags"].push_back(static_cast<int>(flag));
    for (const auto& [flag, source, target] : translation.flagSpans)
        record["flag_spans"].push_back(
            {source.begin, source.end, target.begin, target.end, static_cast<int>(flag)});
    for (const Link& link : translation.alignment)
        record["links"].push_back({link.source.begin, link.source.end, link.target.begin, link.target.end});
    for (const Alternative& other : translation.alternatives)
        record["alternatives"].push_back({other.text, other.score});
    std::string bytes;
    Record::to_cbor(record, bytes);
    return bytes;
}

/// Null if the record makes no sense, which only costs the time to translate again.
SharedTranslation translationOf(const std::string& bytes, std::string_view source) try {
    const Record record = Record::from_cbor(bytes);
    Translation translation{.text = record.at("text"),
                            .hypothesis = {record.at("tokens"), record.at("scores")},
                            .sourceTokens = record.at("source_tokens")};
    bool isSound = isUtf8(translation.text) &&
                   translation.hypothesis.tokens.size() == translation.hypothesis.logProbabilities.size();
    const auto flagOf = [&](unsigned flag) {
        isSound &= flag <= static_cast<unsigned>(Flag::Addition);
        return static_cast<Flag>(flag);
    };
    const auto linkOf = [&](const Record& each) {
        const Link link{{each.at(0), each.at(1)}, {each.at(2), each.at(3)}};
        isSound &= link.source.begin <= link.source.end && link.source.end <= source.size() &&
                   link.target.begin <= link.target.end && link.target.end <= translation.text.size();
        return link;
    };
    for (const unsigned flag : record.at("flags")) translation.flags.insert(flagOf(flag));
    for (const Record& each : record.value("flag_spans", Record::array())) {
        const Link link = linkOf(each);
        translation.flag({flagOf(each.at(4)), link.source, link.target});
    }
    for (const Record& each : record.at("links")) translation.alignment.push_back(linkOf(each));
    for (const Record& each : record.at("alternatives"))
        translation.alternatives.push_back({each.at(0), each.at(1)});
    return isSound ? std::make_shared<Translation>(std::move(translation)) : nullptr;
} catch (const Record::exception&) {
    return nullptr;
}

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

std::string SentenceStore::contextOf(const ModelChain& model, const TranslationOptions& options) {
    return sha256OfBytes(
        fmt::format("{} {}\n{}\n{} {} {} {} {}\n{}", DRAGOMAN_VERSION, pipelineVersion, model.identity(),
                    static_cast<int>(options.search), options.beam, options.alternatives, options.fixedLength,
                    options.numberStyle.identity(), options.glossary ? options.glossary->identity() : ""));
}

std::string SentenceStore::keyOf(const std::string& context, std::string_view source) {
    constexpr std::size_t digits = 32;
    return sha256OfBytes(std::string(context).append(source)).substr(0, digits);
}

SentenceStore::SentenceStore(const Folders& folders) : database_(fileIn(folders), schema) {}

SharedTranslation SentenceStore::find(const std::string& key, std::string_view source) {
    const std::optional<std::string> record =
        database_.find("SELECT translation FROM sentences WHERE key = ?", {key});
    return record ? translationOf(*record, source) : nullptr;
}

void SentenceStore::add(std::span<const Entry> entries) {
    database_.transact([&] {
        for (const auto& [key, translation] : entries)
            database_.query("INSERT OR REPLACE INTO sentences VALUES (?, CAST(? AS BLOB))",
                            {key, recordOf(*translation)});
        database_.query(fmt::format(
            "DELETE FROM sentences WHERE rowid <= (SELECT max(rowid) FROM sentences) - {}", mostSentences));
    });
}

void SentenceStore::noteResult(std::string_view bytes) {
    database_.transact([&] {
        database_.query("INSERT OR REPLACE INTO results VALUES (?)", {sha256OfBytes(bytes)});
        database_.query(fmt::format(
            "DELETE FROM results WHERE rowid <= (SELECT max(rowid) FROM results) - {}", mostResults));
    });
}

bool SentenceStore::isResult(std::string_view bytes) {
    return database_.find("SELECT 1 FROM results WHERE digest = ?", {sha256OfBytes(bytes)}).has_value();
}

}  // namespace dragoman
