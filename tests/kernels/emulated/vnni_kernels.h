#pragma once

#include "kernels/cpu/kernel_table.h"

// The product's kernels at the width and tile shape of AVX-VNNI (8 lanes) and of AVX-512 VNNI (16 lanes).
namespace dragoman {
namespace emulated8 {
const KernelTable& vnniKernels();
}
namespace emulated16 {
const KernelTable& vnniKernels();
/// With a plain placeholder for AMX.
const KernelTable& matrixUnitKernels();
}  // namespace emulated16
}  // namespace dragoman
