#pragma once

#include <span>

#include "engine/numbers/number_pairs.h"
#include "engine/quality/flags.h"

namespace dragoman {

// What can be told from the two texts alone, whoever translated.

// Its parts.

/// `protectedSpans` are those of the source.
FlagSpans checkWording(std::string_view source, std::span<const TextSpan> protectedSpans,
                       std::string_view target, const Direction& direction);
FlagSpans checkNumbers(const NumberPairs& numbers);

}  // namespace dragoman
