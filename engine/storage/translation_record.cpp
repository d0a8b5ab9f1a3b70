#include "engine/storage/translation_record.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "engine/support/fast_hash.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

using Record = nlohmann::json;

constexpr std::size_t checksumDigits = 16;

/// With the source, so that a damaged index cannot give another sentence's record.
std::string checksumOf(std::string_view bytes, std::string_view source) {
    return fmt::format("{:016x}",
                       fastHash(std::as_bytes(std::span(bytes)), fastHash(std::as_bytes(std::span(source)))));
}

}  // namespace

std::string recordOf(const Translation& translation, std::string_view source) {
    Record record{{"text", translation.text},
                  {"tokens", translation.hypothesis.tokens},
                  {"scores", translation.hypothesis.logProbabilities},
                  {"source_tokens", translation.sourceTokens},
                  {"flags", Record::array()},
                  {"links", Record::array()},
                  {"alternatives", Record::array()}};
    for (const Flag flag : translation.flags) record["flags"].push_back(static_cast<int>(flag));
    for (const auto& [flag, from, to] : translation.flagSpans)
        record["flag_spans"].push_back({from.begin, from.end, to.begin, to.end, static_cast<int>(flag)});
    for (const Link& link : translation.alignment)
        record["links"].push_back({link.source.begin, link.source.end, link.target.begin, link.target.end});
    for (const Alternative& other : translation.alternatives)
        record["alternatives"].push_back({other.text, other.score});
    std::string bytes;
    Record::to_cbor(record, bytes);
    return bytes + checksumOf(bytes, source);
}

SharedTranslation translationOf(std::string_view bytes, std::string_view source) try {
    const std::size_t end = bytes.size() - std::min(bytes.size(), checksumDigits);
    if (bytes.substr(end) != checksumOf(bytes.substr(0, end), source)) return nullptr;
    bytes = bytes.substr(0, end);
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

}  // namespace dragoman
