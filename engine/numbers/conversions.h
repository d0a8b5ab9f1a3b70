#pragma once

#include <algorithm>

#include "engine/numbers/amounts.h"

namespace dragoman {

bool shareAny(const auto& some, const auto& others) {
    return std::ranges::find_first_of(some, others) != some.end();
}

/// Whether two amounts are the same in different units. `rest` is what follows in a smaller unit, as in "5 ft
/// 11 in".
bool isConversion(const Amount& source, const Amount& target, const Amount* rest = nullptr);

/// Whether one unit or currency stands for another of its kind.
bool hasOtherUnit(const Amount& source, const Amount& target);

}  // namespace dragoman
