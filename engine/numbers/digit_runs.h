#pragma once

#include "engine/numbers/amounts.h"

namespace dragoman {

/// The first digits from `offset` on, and all that marks join to them. Only `digits`, `groups` and `marks`
/// are set, and the kind of a time or a date. Any space is ' ' among the marks.
std::optional<Amount> findDigits(std::string_view text, std::size_t offset);

}  // namespace dragoman
