#pragma once

#include <string>
#include <vector>

#include "engine/text/text_span.h"

namespace dragoman {

/// A part of a paragraph of Markdown, by its place in the source.
struct MarkdownToken {
    enum class Kind {
        Text,
        Escape,
        Entity,
        Code,
        Html,
        SoftBreak,
        HardBreak,
        Emphasis,  // these three start what an End ends
        Link,
        Image,
        End
    };

    Kind kind = Kind::Text;
    TextSpan span;
};

struct MarkdownBlock {
    enum class Kind { Paragraph, Heading, Cell, Html };

    Kind kind = Kind::Paragraph;
    /// Of an HTML block, its lines.
    std::vector<MarkdownToken> tokens;
    /// The places of its markup could not be told, and only its first token is there.
    bool isLost = false;
};

/// The blocks that hold text, by the rules of CommonMark with GitHub's tables, task lists and strikethrough.
std::vector<MarkdownBlock> readMarkdownBlocks(std::string_view text, bool hasIndentedCode);

/// As HTML, by the same rules.
std::string renderedMarkdown(std::string_view text);

}  // namespace dragoman
