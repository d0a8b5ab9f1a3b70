#pragma once

#include "engine/numbers/amounts.h"

namespace dragoman {

/// Whether digits are a part of something else, as in "v2.5", "529.982.247-25" or a link. "1.5e10" and
/// "2.45GB" are numbers all the same.
bool isInCode(const Amount& amount, std::string_view text, std::span<const TextSpan> protectedSpans,
              const NumberWords& words);

enum class Labelling { No, Perhaps, Yes };

/// Whether its place in a text makes a name of a number that has no sign or unit. `previous` may be null.
Labelling labellingOf(const Amount& amount, const Amount* previous, std::string_view text,
                      const ReadingRules& rules);

}  // namespace dragoman
