#include "app/cli/sentence_records.h"

#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman::cli {
namespace {

/// In characters, which programs in any language can count.
Record rangeOf(const TextSpan& span, std::string_view text) {
    return Record::array(
        {countCharacters(text.substr(0, span.begin)), countCharacters(text.substr(0, span.end))});
}

Record flagSpansOf(const Translation& sentence, std::string_view source) {
    Record spans = Record::array();
    for (const FlagSpan& each : sentence.spansOfFlags(source))
        spans.push_back({{"flag", nameOf(each.flag)},
                         {"source", each.source.empty() ? Record() : rangeOf(each.source, source)},
                         {"target", each.target.empty() ? Record() : rangeOf(each.target, sentence.text)}});
    return spans;
}

Record alignmentOf(const Translation& sentence, std::string_view source) {
    Record links = Record::array();
    for (const Link& link : sentence.alignment)
        links.push_back(
            {{"source", rangeOf(link.source, source)}, {"target", rangeOf(link.target, sentence.text)}});
    return links;
}

/// `record` says where the sentence is.
Record recordOf(const Session& session, Record record, std::string_view source, const Translation& sentence) {
    record.update({{"source", source},
                   {"text", sentence.text},
                   {"score", sentence.hypothesis.mean()},
                   {"flags", Record::array()},
                   {"flag_spans", flagSpansOf(sentence, source)},
                   {"tokens", session.tokensOf(sentence)},
                   {"alignment", alignmentOf(sentence, source)},
                   {"alternatives", Record::array()}});
    for (const Flag flag : sentence.flags) record["flags"].push_back(nameOf(flag));
    for (const Alternative& other : sentence.alternatives)
        record["alternatives"].push_back({{"text", other.text}, {"score", other.score}});
    return record;
}

}  // namespace

std::string recordsOf(const Session& session, std::string_view text, std::size_t line,
                      const TranslatedText& result) {
    std::string lines;
    std::size_t counted = 0;
    std::size_t column = 0;
    for (std::size_t i = 0; i < result.spans.size(); ++i) {
        const std::string_view passed = TextSpan{counted, result.spans[i].begin}.in(text);
        counted = result.spans[i].begin;
        line += std::ranges::count(passed, '\n');
        const std::size_t lineStart = passed.rfind('\n') + 1;
        column = (lineStart > 0 ? 0 : column) + countCharacters(passed.substr(lineStart));
        lines += lineOf(recordOf(session, {{"line", line}, {"offset", column}}, result.spans[i].in(text),
                                 *result.sentences[i]));
    }
    return lines;
}

std::string recordsOf(const Session& session, const Document& document,
                      const DocumentTranslation& translation) {
    constexpr std::array origins{"model", "store", "memory"};
    std::string lines;
    std::size_t number = 0;
    for (const Paragraph& paragraph : document.paragraphs()) {
        Record place{{"paragraph", ++number}, {"part", paragraph.place}, {"boxes", Record::array()}};
        for (const PageBox& box : paragraph.boxes)
            place["boxes"].push_back({{"page", box.page},
                                      {"left", box.left},
                                      {"top", box.top},
                                      {"width", box.width},
                                      {"height", box.height}});
        for (const auto& [segment, index] : translation.sentencesOf(paragraph)) {
            const DocumentTranslation::Sentence& sentence = translation.sentences()[index];
            place["origin"] = origins.at(static_cast<std::size_t>(sentence.origin()));
            lines += lineOf(recordOf(session, place, sentence.text, *sentence.translation()));
        }
    }
    return lines;
}

void FlagTally::add(const Flags& flags) {
    flagged_ += flags.empty() ? 0 : 1;
    for (const Flag flag : flags) ++counts_[flag];
}

void FlagTally::report(std::string_view option) const {
    if (flagged_ == 0) return;
    std::string counts;
    for (const auto& [flag, count] : counts_)
        counts += fmt::format("{}{} {}", counts.empty() ? "" : ", ", count, nameOf(flag));
    tell(fmt::format("{} {} flagged ({}); {} shows which", flagged_, flagged_ == 1 ? "sentence" : "sentences",
                     counts, option));
}

}  // namespace dragoman::cli
