#include "engine/documents/inline/emphasis.h"

#include <utility>

#include "engine/documents/inline/passage_builder.h"
#include "engine/documents/inline/translated_cells.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {

std::vector<EmphasisSpan> emphasesOf(const Passage& passage, const TextCells& cells) {
    std::vector<Emphasis> ofStyles;
    for (const InlineStyle& style : passage.styles) {
        const Emphasis outer = ofStyles.empty() ? Emphasis() : ofStyles[style.parent];
        ofStyles.push_back({outer.isBold || style.emphasis.isBold, outer.isItalic || style.emphasis.isItalic,
                            outer.isLink || style.emphasis.isLink});
    }
    std::vector<EmphasisSpan> spans;
    if (std::ranges::count(ofStyles, Emphasis()) == std::ssize(ofStyles)) return spans;
    std::size_t at = 0;
    for (const TextCell& cell : cells) {
        if (cell.character == 0) continue;
        const TextSpan own{at, at + utf8Of(cell.character).size()};
        at = own.end;
        const Emphasis& emphasis = ofStyles[cell.style];
        if (!spans.empty() && spans.back().span.end == own.begin && spans.back().emphasis == emphasis)
            spans.back().span.end = own.end;
        else if (emphasis != Emphasis())
            spans.push_back({own, emphasis});
    }
    return spans;
}

std::vector<EmphasisSpan> emphasesIn(const Paragraph& paragraph, TextSpan part) {
    const auto placeOf = [&](std::size_t at) {
        return NumberedSentence(TextSpan{part.begin, std::clamp(at, part.begin, part.end)}.in(paragraph.text))
            .text.size();
    };
    std::vector<EmphasisSpan> spans;
    for (auto each = std::ranges::partition_point(
             paragraph.emphases, [&](const EmphasisSpan& own) { return own.span.end <= part.begin; });
         each != paragraph.emphases.end() && each->span.begin < part.end; ++each)
        spans.push_back({{placeOf(each->span.begin), placeOf(each->span.end)}, each->emphasis});
    return spans;
}

std::vector<EmphasisSpan> translatedEmphases(std::string_view source, std::span<const EmphasisSpan> emphases,
                                             std::string_view target, std::span<const Link> links) {
    if (emphases.empty()) return {};
    PassageBuilder builder;
    std::size_t done = 0;
    for (const auto& [span, emphasis] : emphases) {
        builder.addText(TextSpan{std::exchange(done, span.end), span.begin}.in(source));
        builder.open({.isUnique = emphasis.isLink,
                      .key = fmt::format("{} {}", emphasis.isBold, emphasis.isItalic),
                      .emphasis = emphasis});
        builder.addText(span.in(source));
        builder.close();
    }
    builder.addText(source.substr(done));
    const Passage passage = builder.finish();
    const TranslatedSegment segment{{{0, passage.text.size()}}, target, links};
    return emphasesOf(passage, translatedCells(passage, {&segment, 1}));
}

}  // namespace dragoman
