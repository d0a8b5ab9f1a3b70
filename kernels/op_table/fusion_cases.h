#pragma once

#include "kernels/op_table/op_cases.h"

namespace dragoman {

/// Runs of ops as a layer has them, which a GPU joins into fewer kernels.
void addFusionCases(std::vector<OpCase>& cases);

}  // namespace dragoman
