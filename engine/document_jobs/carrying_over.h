#pragma once

#include "engine/storage/translation_memory.h"
#include "engine/text/text_span.h"

namespace dragoman {

struct CarriedOver {
    std::string text;
    std::vector<TextSpan> changes;  // in that
};

/// The unit's translation, made to fit a source that differs from the unit's only in numbers, names and the
/// punctuation at its end. Nothing if it differs in more, or if the change could need other words. The
/// model's translation of the source shows which words are names, and how the sentence should end.
std::optional<CarriedOver> carriedOver(const TranslationMemory::Unit& unit, std::string_view source,
                                       std::string_view ofModel);
/// The same for a unit of this memory. A pair that was only inferred from a paragraph is too unsure to build
/// on.
std::optional<CarriedOver> carriedOver(TranslationMemory& memory, const TranslationMemory::Unit& unit,
                                       std::string_view source, std::string_view ofModel);

}  // namespace dragoman
