#pragma once

#include <map>
#include <set>

#include "engine/documents/inline/passage.h"

namespace dragoman {

/// Markdown with the syntax of site generators, MDX, Obsidian and Pandoc hidden, so that a CommonMark parser
/// finds the text around it. Offsets stay the same.
struct MaskedMarkdown {
    struct Mask {
        std::size_t end = 0;
        InlineObject::Kind kind = InlineObject::Kind::Object;
        std::string pair;  // as in InlineObject
    };

    std::string text;
    std::map<std::size_t, Mask> masks;  // within lines, by start
    std::vector<TextSpan> linkTitles;   // in definitions of links, with their quotes
    TextSpan frontMatter;               // without its fences
    std::vector<TextSpan> componentTags;
    /// The ends of the lines that no sentence runs over, such as a callout's title.
    std::set<std::size_t> keptBreaks;
    /// Then indentation makes no code.
    bool isMdx = false;

    explicit MaskedMarkdown(std::string_view source);
};

}  // namespace dragoman
