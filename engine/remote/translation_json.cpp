#include "engine/remote/translation_json.h"

#include "engine/text/unicode.h"

namespace dragoman {

Json jsonOf(const Translation& translation) {
    Json record{{"text", translation.text},
                {"tokens", translation.hypothesis.tokens},
                {"scores", translation.hypothesis.logProbabilities},
                {"source_tokens", translation.sourceTokens},
                {"flags", Json::array()},
                {"links", Json::array()},
                {"alternatives", Json::array()}};
    for (const Flag flag : translation.flags) record["flags"].push_back(static_cast<int>(flag));
    for (const auto& [flag, from, to] : translation.flagSpans)
        record["flag_spans"].push_back({from.begin, from.end, to.begin, to.end, static_cast<int>(flag)});
    for (const Link& link : translation.alignment)
        record["links"].push_back({link.source.begin, link.source.end, link.target.begin, link.target.end});
    for (const Alternative& other : translation.alternatives)
        record["alternatives"].push_back({other.text, other.score, other.tokens});
    return record;
}

SharedTranslation translationIn(const Json& record, std::string_view source) try {
    Translation translation{.text = record.at("text"),
                            .hypothesis = {record.at("tokens"), record.at("scores")},
                            .sourceTokens = record.at("source_tokens")};
    bool isSound = isUtf8(translation.text) &&
                   translation.hypothesis.tokens.size() == translation.hypothesis.logProbabilities.size();
    const auto flagOf = [&](unsigned flag) {
        isSound &= flag <= static_cast<unsigned>(Flag::Shrunk);
        return static_cast<Flag>(flag);
    };
    const auto linkOf = [&](const Json& each) {
        const Link link{{each.at(0), each.at(1)}, {each.at(2), each.at(3)}};
        isSound &= link.source.begin <= link.source.end && link.source.end <= source.size() &&
                   link.target.begin <= link.target.end && link.target.end <= translation.text.size();
        return link;
    };
    for (const unsigned flag : record.at("flags")) translation.flags.insert(flagOf(flag));
    for (const Json& each : record.value("flag_spans", Json::array())) {
        const Link link = linkOf(each);
        translation.flag({flagOf(each.at(4)), link.source, link.target});
    }
    for (const Json& each : record.at("links")) translation.alignment.push_back(linkOf(each));
    for (const Json& each : record.at("alternatives"))
        translation.alternatives.push_back(
            {each.at(0), each.at(1), each.size() > 2 ? each[2].get<std::size_t>() : 0});
    return isSound ? std::make_shared<Translation>(std::move(translation)) : nullptr;
} catch (const Json::exception&) {
    return nullptr;
}

}  // namespace dragoman
