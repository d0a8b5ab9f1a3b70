#pragma once

#include <map>

#include "engine/documents/inline/passage.h"

namespace dragoman {

/// Markdown with the syntax of site generators and of Pandoc hidden, so that a CommonMark parser finds the
/// text around it. Offsets stay the same.
struct MaskedMarkdown {
    struct Mask {
        std::size_t end = 0;
        Inset::Kind kind = Inset::Kind::Object;
    };

    std::string text;
    std::map<std::size_t, Mask> masks;  // within lines, by start
    std::vector<TextSpan> linkTitles;   // in definitions of links, with their quotes
    TextSpan frontMatter;               // without its fences

    explicit MaskedMarkdown(std::string_view source);
};

}  // namespace dragoman
