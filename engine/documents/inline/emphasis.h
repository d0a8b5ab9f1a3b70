#pragma once

#include "engine/documents/inline/passage.h"
#include "engine/quality/alignment.h"

namespace dragoman {

/// In the text of these cells, which are the passage's own or those of its translation.
std::vector<EmphasisSpan> emphasesOf(const Passage& passage, const TextCells& cells);

/// Those of a part of a paragraph, as they lie in its NumberedSentence.
std::vector<EmphasisSpan> emphasesIn(const Paragraph& paragraph, TextSpan part);

/// Where the emphases of a sentence go in its translation, by the rules that place styles in a result.
std::vector<EmphasisSpan> translatedEmphases(std::string_view source, std::span<const EmphasisSpan> emphases,
                                             std::string_view target, std::span<const Link> links);

}  // namespace dragoman
