// Small products of floats, for attention. Each sum has the same order in a tile of any size.
#if defined(DRAGOMAN_SIMD_FLOAT_PRODUCT) == defined(HWY_TARGET_TOGGLE)
#ifdef DRAGOMAN_SIMD_FLOAT_PRODUCT
#undef DRAGOMAN_SIMD_FLOAT_PRODUCT
#else
#define DRAGOMAN_SIMD_FLOAT_PRODUCT
#endif

#include "kernels/cpu/simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dragoman::HWY_NAMESPACE {

/// The rows of a matrix, evenly spaced.
struct DenseRows {
    const float* first;
    Index stride;

    HWY_INLINE const float* operator[](Index row) const { return first + row * stride; }
    HWY_INLINE void prefetchAfter(const float* /*element*/) const {}
};

/// Some rows of a KV cache.
template <class Element>
struct SlotRows {
    const Element* first;
    const Index* offsets;
    Index ahead = 0;  // from an element to the same of the next head, which comes from far memory

    HWY_INLINE const Element* operator[](Index row) const { return first + offsets[row]; }
    HWY_INLINE void prefetchAfter(const Element* element) const { __builtin_prefetch(element + ahead, 0, 2); }
};

constexpr Index floatTileRows = 4;

/// output[r] = factors[r] * left[r, :depth] * right[:depth, :columns]
struct FloatProduct {
    DenseRows left;
    Index depth;
    Index columns;
    const float* factors;
    float* output;
    Index outputStride;
};

template <int Rows, int Vectors, bool IsWhole, class Right>
HWY_INLINE void multiplyFloatTile(const FloatProduct& product, const Right& right, Index column) {
    const Index room = IsWhole ? lanes : product.columns - column;
    Floats sums[Rows][Vectors];
#pragma GCC unroll 16
    for (int i = 0; i < Rows * Vectors; ++i) sums[i / Vectors][i % Vectors] = splat(0);
#pragma GCC unroll 2
    for (Index k = 0; k < product.depth; ++k) {
        const auto* source = right[k] + column;
        for (Index i = 0; i < Vectors * lanes; i += cacheLine / Index{sizeof *source})
            right.prefetchAfter(source + i);
        Floats values[Vectors];
#pragma GCC unroll 4
        for (int v = 0; v < Vectors; ++v) values[v] = load(source + v * lanes, room);
#pragma GCC unroll 4
        for (int row = 0; row < Rows; ++row)
#pragma GCC unroll 4
            for (int v = 0; v < Vectors; ++v)
                sums[row][v] = hn::MulAdd(splat(product.left[row][k]), values[v], sums[row][v]);
    }
#pragma GCC unroll 4
    for (int row = 0; row < Rows; ++row)
#pragma GCC unroll 4
        for (int v = 0; v < Vectors; ++v)
            store(sums[row][v] * splat(product.factors[row]),
                  product.output + row * product.outputStride + column + v * lanes, room);
}

/// From `column` on, in tiles as wide as the registers hold. AVX2 has half as many as the others.
template <int Rows, int Vectors = lanes == 8 && (Rows > 2) ? 2 : 4, class Right>
HWY_INLINE void multiplyFloatColumns(const FloatProduct& product, const Right& right, Index column) {
    for (; column + Vectors * lanes <= product.columns; column += Vectors * lanes)
        multiplyFloatTile<Rows, Vectors, true>(product, right, column);
    if constexpr (Vectors > 1)
        multiplyFloatColumns<Rows, Vectors - 1>(product, right, column);
    else if (column < product.columns)
        multiplyFloatTile<Rows, 1, false>(product, right, column);
}

template <int Rows = floatTileRows, class Right>
void multiplyFloats(Index rows, const FloatProduct product, const Right right) {
    if (rows == Rows) return multiplyFloatColumns<Rows>(product, right, 0);
    if constexpr (Rows > 1) multiplyFloats<Rows - 1>(rows, product, right);
}

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
