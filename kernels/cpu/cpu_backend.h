#pragma once

#include "kernels/backend.h"
#include "kernels/cpu/instruction_set.h"

namespace dragoman {

inline constexpr int mostThreads = 256;

struct CpuOptions {
    int threads = 0;  // 0: one for each usable core
    InstructionSet instructionSet = defaultInstructionSet();
};

/// With int8 weights, a row's result depends neither on the rows beside it nor on the thread count.
std::unique_ptr<Backend> makeCpuBackend(const CpuOptions& options = {});

}  // namespace dragoman
