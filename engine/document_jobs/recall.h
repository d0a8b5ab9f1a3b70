#pragma once

#include "engine/storage/translation_memory.h"

namespace dragoman {

/// A sentence's translation in the memory.
struct Remembered {
    std::string text;
    std::vector<std::string> rivals;  // as in TranslationMemory::rivalsOf()

    /// Whether the model's own translation shows that a paragraph's sentences were paired wrongly.
    bool isRefutedBy(const std::string& ofModel) const;
};

std::optional<Remembered> recall(TranslationMemory& memory, const Direction& direction,
                                 std::string_view source);

/// A model for Portuguese also serves pt-BR and pt-PT, which the memory tells apart.
Direction directionInMemory(const Direction& ofModel, const Direction& wanted);

}  // namespace dragoman
