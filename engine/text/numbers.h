#pragma once

#include "engine/text/languages.h"

namespace dragoman {

/// A small number that is gone may be a month, or a word that grammar has changed.
enum class NumberLoss { None, SmallOneGone, Sure };

/// Whether a translation has lost or changed a number of its source, or its currency sign. Separators, digit
/// scripts, spelling out, words for thousands and myriads, metric measures, short years, the 24-hour clock
/// and the Buddhist era do not count as changes.
NumberLoss lostNumbers(std::string_view source, std::string_view target, const Direction& direction);

}  // namespace dragoman
