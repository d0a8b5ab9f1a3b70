#pragma once

#include <string>
#include <vector>

#include "engine/documents/page_box.h"
#include "engine/segmentation/layout.h"

namespace dragoman {

/// In a paragraph's text, it stands for something that is no text: code, a field or a picture.
inline constexpr char32_t objectCharacter = 0xFFFC;
inline constexpr std::size_t maxParagraphCharacters = 16'000'000;

/// What a reviewer is shown of a text's formatting.
struct Emphasis {
    bool isBold = false;
    bool isItalic = false;
    bool isLink = false;

    auto operator<=>(const Emphasis&) const = default;
};

struct EmphasisSpan {
    TextSpan span;
    Emphasis emphasis;
};

/// What is translated of a document, without its markup: a paragraph, a cell, a label or a run of cues.
struct Paragraph {
    std::string text;
    std::string place;           // the part of a package that it is in
    std::vector<PageBox> boxes;  // in a PDF
    LineBreaks lineBreaks = LineBreaks::Keep;
    /// Whether it takes an alignment to write its translation.
    bool isFormatted = false;
    bool takesBareNumbers = false;         // as in SplitOptions
    std::vector<std::string> unsureWords;  // which OCR may have misread
    std::vector<EmphasisSpan> emphases;
};

/// A sentence as models, people and translation memories see it, with {1}, {2} and so on for its objects.
struct NumberedSentence {
    std::string text;
    std::vector<std::string> objects;  // their names, in order

    explicit NumberedSentence(std::string_view sentence);
};

}  // namespace dragoman
