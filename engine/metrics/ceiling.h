#pragma once

#include "engine/types/precision.h"

namespace dragoman {

/// The most multiply-adds a second that so many threads reach together, on products whose operands stay in
/// cache. Translating can only come below this. Measuring takes about a fifth of a second.
double measureCeiling(int threads, Precision precision);

}  // namespace dragoman
