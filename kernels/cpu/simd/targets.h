#pragma once

// Include before Highway. It leaves three targets on x86-64 (portable, AVX2 and AVX-512), and NEON on ARM.
#define HWY_DISABLED_TARGETS \
    (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#define HWY_DISABLE_PCLMUL_AES
#define HWY_IS_DEBUG_BUILD 0
#if defined(__aarch64__)
#define HWY_COMPILE_ONLY_STATIC
#elif !defined(__x86_64__)
#define HWY_COMPILE_ONLY_SCALAR
#endif

// Standard headers come first, so that none of their code is compiled for a newer processor.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "kernels/cpu/kernel_table.h"
#include "kernels/cpu/scratch.h"
#include "kernels/half.h"
#include "kernels/host_backend.h"
