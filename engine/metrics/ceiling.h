#pragma once

#include "engine/network/weights.h"
#include "kernels/backend.h"

namespace dragoman {

/// The most multiply-adds a second that a device's lanes reach together, on products whose operands stay in
/// cache. Translating can only come below this. Measuring takes about a fifth of a second.
double measureCeiling(const Backend& backend, Precision precision);

}  // namespace dragoman
