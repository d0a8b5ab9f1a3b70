// Gathers the routines of one target.
#if defined(DRAGOMAN_SIMD_TABLE) == defined(HWY_TARGET_TOGGLE)
#ifdef DRAGOMAN_SIMD_TABLE
#undef DRAGOMAN_SIMD_TABLE
#else
#define DRAGOMAN_SIMD_TABLE
#endif

#include "kernels/cpu/simd/attention-inl.h"
#include "kernels/cpu/simd/block_product-inl.h"
#include "kernels/cpu/simd/byte_dot-inl.h"
#include "kernels/cpu/simd/half_product-inl.h"
#include "kernels/cpu/simd/int8_product-inl.h"
#include "kernels/cpu/simd/matrix_product-inl.h"
#include "kernels/cpu/simd/neon_dot-inl.h"
#include "kernels/cpu/simd/row_product-inl.h"
#include "kernels/cpu/simd/rows-inl.h"
#include "kernels/cpu/simd/sparse_product-inl.h"

namespace dragoman::HWY_NAMESPACE {

template <class Dot>
constexpr KernelTable table{.normalize = normalize,
                            .quantize = quantize,
                            .quantizeHeads = quantizeHeads,
                            .toHalf = toHalf,
                            .multiply = multiply<Dot>,
                            .multiplySparse = multiplySparse<Dot>,
                            .findQuads = findQuads,
                            .sparseBelow = Dot::sparseBelow,
                            .multiplyChosen = multiplyChosen<Dot>,
                            .multiplyHalves = multiplyHalves,
                            .quantizeBlocks = quantizeBlocks,
                            .multiplyBlocks = multiplyBlocks<Dot>,
                            .finish = finish,
                            .attend = attend,
                            .recur = recur,
                            .softCap = softCap,
                            .maximum = maximum,
                            .sumExp = sumExp,
                            .findAtLeast = findAtLeast};

template <class Dot, class Unit>
constexpr KernelTable tableWithMatrixUnit = [] {
    KernelTable kernels = table<Dot>;
    kernels.multiply = multiplyWithMatrixUnit<Dot, Unit>;
    kernels.maxSparseRows = minMatrixRows - 1;
    return kernels;
}();

}  // namespace dragoman::HWY_NAMESPACE

#endif
