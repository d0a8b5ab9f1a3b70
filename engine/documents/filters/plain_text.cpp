#include "engine/documents/filters/filters.h"
#include "engine/documents/markup/rewriter.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// Lines with no blank one between them are cut here, where no sentence runs on.
constexpr std::size_t maxBlockLength = 20'000;

std::string filterBlocks(std::string_view text, LineBreaks lineBreaks, Pass& pass) {
    Rewriter rewriter(text);
    TextSpan block;
    const auto flush = [&] {
        Passage passage = passageOf(block.in(text));
        passage.lineBreaks = lineBreaks;
        if (auto result = pass.rewrite(std::move(passage), {.lineBreak = "\n"}))
            rewriter.replace(block, std::move(*result));
        block = {};
    };
    for (const TextSpan& line : splitLines(text)) {
        const bool isBlank = trimmed(line.in(text)).empty();
        if (!isBlank) block = block.with(line);
        if (isBlank || lineBreaks == LineBreaks::Keep ||
            (block.size() > maxBlockLength && !mayBeWrapped(line.in(text))))
            flush();
    }
    flush();
    return rewriter.result();
}

}  // namespace

std::string filterText(std::string_view text, Pass& pass) {
    return filterBlocks(text, LineBreaks::Rejoin, pass);
}

std::string filterLines(std::string_view text, Pass& pass) {
    return filterBlocks(text, LineBreaks::Keep, pass);
}

}  // namespace dragoman
