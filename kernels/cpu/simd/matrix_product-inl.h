// Int8 products of many rows on a matrix unit, whose eight registers hold 16 rows of 64 bytes each.
// 64 columns of a panel are such a register as they lie, so nothing is copied.
#if defined(DRAGOMAN_SIMD_MATRIX_PRODUCT) == defined(HWY_TARGET_TOGGLE)
#ifdef DRAGOMAN_SIMD_MATRIX_PRODUCT
#undef DRAGOMAN_SIMD_MATRIX_PRODUCT
#else
#define DRAGOMAN_SIMD_MATRIX_PRODUCT
#endif

#include "kernels/cpu/simd/int8_product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dragoman::HWY_NAMESPACE {

#if HWY_TARGET == HWY_AVX3
/// Intel's matrix unit, which a thread holds while the object lives.
struct Amx {
    Amx() {
        struct alignas(cacheLine) Shapes {
            std::array<std::uint8_t, 16> palette{1};
            std::array<std::uint16_t, 16> rowBytes{64, 64, 64, 64, 64, 64, 64, 64};
            std::array<std::uint8_t, 16> rows{16, 16, 16, 16, 16, 16, 16, 16};
        };
        static constexpr Shapes shapes;
        asm volatile("ldtilecfg %0" ::"m"(shapes));
    }
    Amx(const Amx&) = delete;
    Amx& operator=(const Amx&) = delete;
    ~Amx() { asm volatile("tilerelease"); }

    template <int Register>
    HWY_INLINE void clear() {
        asm volatile("tilezero %%tmm%c0" ::"i"(Register));
    }
    template <int Register>
    HWY_INLINE void read(const void* bytes, Index stride) {
        asm volatile("tileloadd (%1,%2,1), %%tmm%c0" ::"i"(Register), "r"(bytes), "r"(stride) : "memory");
    }
    template <int Register>
    HWY_INLINE void write(void* bytes, Index stride) {
        asm volatile("tilestored %%tmm%c0, (%1,%2,1)" ::"i"(Register), "r"(bytes), "r"(stride) : "memory");
    }
    template <int Sums, int Bytes, int Weights>
    HWY_INLINE void add() {
        asm volatile("tdpbusd %%tmm%c2, %%tmm%c1, %%tmm%c0" ::"i"(Sums), "i"(Bytes), "i"(Weights));
    }
};
#endif

inline constexpr Index minMatrixRows = 8;
inline constexpr Index squareSide = 2 * panelRows;
static_assert(readRowsStep % panelRows == 0);

using SquareSums = std::array<std::int32_t, squareSide * squareSide>;

/// The integer sums of `Halves` times 16 rows and the two panels at `weights`. Each step prefetches
/// `aheadLines` cache lines from `ahead` on.
template <int Halves, class Unit>
HWY_INLINE void sumSquare(Unit& unit, const QuantizedRows& input, const std::int8_t* weights, Index depth,
                          const std::int8_t* ahead, Index aheadLines, SquareSums& sums) {
    enum : std::uint8_t { UpperLeft, UpperRight, LowerLeft, LowerRight, Upper, Lower, Left, Right };
    unit.template clear<UpperLeft>();
    unit.template clear<UpperRight>();
    unit.template clear<LowerLeft>();
    unit.template clear<LowerRight>();
    for (Index k = 0; k < depth; k += int8Block) {
        unit.template read<Upper>(input.bytes + k, input.stride);
        unit.template read<Left>(weights + k * panelRows, cacheLine);
        unit.template add<UpperLeft, Upper, Left>();
        unit.template read<Right>(weights + (depth + k) * panelRows, cacheLine);
        unit.template add<UpperRight, Upper, Right>();
        if constexpr (Halves == 2) {
            unit.template read<Lower>(input.bytes + panelRows * input.stride + k, input.stride);
            unit.template add<LowerLeft, Lower, Left>();
            unit.template add<LowerRight, Lower, Right>();
        }
        for (Index line = 0; line < aheadLines; ++line, ahead += cacheLine) __builtin_prefetch(ahead, 0, 2);
    }
    constexpr Index stride = squareSide * sizeof(std::int32_t);
    unit.template write<UpperLeft>(sums.data(), stride);
    unit.template write<UpperRight>(&sums[panelRows], stride);
    if constexpr (Halves == 2) {
        unit.template write<LowerLeft>(&sums[panelRows * squareSide], stride);
        unit.template write<LowerRight>(&sums[panelRows * squareSide + panelRows], stride);
    }
}

/// Takes a square's integer sums to the output, `Rows` rows at a time while there are so many.
template <int Rows = 8>
HWY_INLINE void finishSquare(const std::int32_t* sums, const RowScale* scales, const Int8Matrix& panels,
                             ProductBlock square) {
    constexpr int vectors = squareSide / lanes;
    for (; square.rows >= Rows; square.rows -= Rows, sums += Rows * squareSide, scales += Rows) {
        Ints tile[Rows][vectors];
#pragma GCC unroll 16
        for (int i = 0; i < Rows * vectors; ++i) tile[i / vectors][i % vectors] = loadQuads(sums + i * lanes);
        finishTile(tile, scales, panels, {Rows, square.firstColumn, square.columns, square.epilogue});
        square.epilogue.output += Rows * square.epilogue.stride;
    }
    if constexpr (Rows > 1) finishSquare<1>(sums, scales, panels, square);
}

template <class Dot, class Unit>
void multiplyWithMatrixUnit(const QuantizedRows& input, const Int8Matrix& panels, const ProductBlock& block) {
    // A few rows wait on memory, so the unit gains nothing.
    if (block.rows < minMatrixRows) return multiply<Dot>(input, panels, block);
    Unit unit;
    alignas(cacheLine) SquareSums sums;
    // The squares of a strip share out the fetching of the next one.
    const Index aheadLines = divideUp(squareSide, divideUp(block.rows, squareSide));
    for (Index done = 0; done < block.columns; done += squareSide) {
        ProductBlock square{0, block.firstColumn + done, std::min(squareSide, block.columns - done),
                            block.epilogue};
        const std::int8_t* weights = panels.weights + square.firstColumn * panels.depth;
        const std::int8_t* ahead = weights + squareSide * panels.depth;
        for (Index row = 0; row < block.rows; row += squareSide, ahead += aheadLines * panels.depth) {
            square.rows = std::min(squareSide, block.rows - row);
            square.epilogue.output = block.epilogue.output + row * block.epilogue.stride + done;
            if (square.rows > panelRows)
                sumSquare<2>(unit, input.from(row), weights, panels.depth, ahead, aheadLines, sums);
            else
                sumSquare<1>(unit, input.from(row), weights, panels.depth, ahead, aheadLines, sums);
            finishSquare(sums.data(), input.scales + row, panels, square);
        }
    }
}

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
