#pragma once

#include "engine/sentence/lexicon.h"
#include "engine/text/mapped_text.h"

namespace dragoman {

/// U+FFFC, which stands for a span that is held back from the model. Its origin is that span.
inline constexpr std::string_view heldBack = "\uFFFC";

struct ReadableText {
    MappedText text;
    std::vector<TextSpan> protectedSpans;
    bool hasForeignWords = false;
};

/// A segment on one line, without hyphenation and invisible characters. Protected spans, and whatever the
/// model cannot read in any spelling, are held back, and so is `held`.
ReadableText makeReadable(std::string_view segment, const Lexicon& lexicon,
                          std::span<const TextSpan> held = {});

}  // namespace dragoman
