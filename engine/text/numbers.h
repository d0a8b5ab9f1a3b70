#pragma once

#include "engine/text/languages.h"

namespace dragoman {

/// Whether a translation has lost or changed a number of its source. Separators, digit scripts, spelling out,
/// words for thousands and myriads, metric measures, short years, the 24-hour clock and the Buddhist era do
/// not count as changes.
bool losesNumber(std::string_view source, std::string_view target, const Direction& direction);

}  // namespace dragoman
