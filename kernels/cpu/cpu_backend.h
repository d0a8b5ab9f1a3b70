#pragma once

#include "kernels/backend.h"
#include "kernels/cpu/instruction_set.h"

namespace dragoman {

struct KernelTable;

inline constexpr int maxThreads = 256;

struct CpuOptions {
    int threads = 0;  // 0: one for each usable core
    InstructionSet instructionSet = defaultInstructionSet();
    const KernelTable* kernels = nullptr;  // in place of the instruction set's own, to test emulated ones
};

/// With int8 weights, a row's result depends neither on the rows beside it nor on the thread count.
std::unique_ptr<Backend> makeCpuBackend(const CpuOptions& options = {});

}  // namespace dragoman
