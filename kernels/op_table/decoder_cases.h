#pragma once

#include "kernels/op_table/op_cases.h"

namespace dragoman {

/// What only decoder-only models ask of a backend.
void addDecoderCases(std::vector<OpCase>& cases);

}  // namespace dragoman
