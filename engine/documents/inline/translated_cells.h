#pragma once

#include "engine/documents/inline/passage.h"
#include "engine/quality/alignment.h"
#include "engine/segmentation/segments.h"

namespace dragoman {

/// The translation of one segment of a paragraph. It and its links refer to the NumberedSentence.
struct TranslatedSegment {
    Segment segment;
    std::string_view text;
    std::span<const Link> links;
};

/// The passage with its segments translated. Each inline object is there once, and each unique style in at
/// most one piece.
TextCells translatedCells(const Passage& passage, std::span<const TranslatedSegment> segments);

}  // namespace dragoman
