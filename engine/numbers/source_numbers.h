#pragma once

#include "engine/language/languages.h"
#include "engine/numbers/amounts.h"

namespace dragoman {

/// The numbers of a source, read once for all its translations.
struct SourceNumbers {
    /// The text must outlive this.
    SourceNumbers(std::string_view source, Direction languages, const NumberStyle& ownStyle = {},
                  std::function<bool(std::string_view)> isName = {});

    std::string_view text;
    Direction direction;
    NumberStyle style;
    std::vector<Amount> amounts;

    /// Whether a date has its day first. Nothing where the text does not show it, and writers differ.
    std::optional<bool> isDayFirst() const;
};

}  // namespace dragoman
