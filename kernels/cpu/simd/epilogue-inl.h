// Bias, activation and residual, applied to a product while it is still in the nearest cache.
#if defined(DRAGOMAN_SIMD_EPILOGUE) == defined(HWY_TARGET_TOGGLE)
#ifdef DRAGOMAN_SIMD_EPILOGUE
#undef DRAGOMAN_SIMD_EPILOGUE
#else
#define DRAGOMAN_SIMD_EPILOGUE
#endif

#include "kernels/cpu/simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dragoman::HWY_NAMESPACE {

HWY_INLINE Floats timesSigmoid(Floats x, Floats argument) {
    return x / (splat(1) + exp(hn::Neg(argument)));
}

/// Uses formula 7.1.26 of Abramowitz and Stegun for erf, which is within 1.5e-7.
HWY_INLINE Floats geluErf(Floats x) {
    const Floats z = hn::Abs(x) * splat(0.70710678F);
    const Floats t = splat(1) / hn::MulAdd(z, splat(0.3275911F), splat(1));
    Floats series = splat(1.061405429F);
    for (const float coefficient : {-1.453152027F, 1.421413741F, -0.284496736F, 0.254829592F})
        series = hn::MulAdd(series, t, splat(coefficient));
    const Floats tail = splat(0.5F) * series * t * exp(hn::Neg(z * z));
    return larger(x, splat(0)) - hn::Abs(x) * tail;
}

HWY_INLINE Floats activate(Floats x, Activation activation) {
    if (activation == Activation::None) return x;
    if (activation == Activation::Relu) return larger(x, splat(0));
    if (activation == Activation::Swish) return timesSigmoid(x, x);
    if (activation == Activation::GeluErf) return geluErf(x);
    if (activation == Activation::GeluSigmoid) return timesSigmoid(x, x * splat(1.702F));
    return timesSigmoid(x, x * hn::MulAdd(x * x, splat(0.071354816F), splat(1.5957691F)));
}

inline void finish(const float* sums, Index stride, const ProductBlock& block) {
    const Epilogue epilogue = block.epilogue;
    const Index rows = block.rows;
    for (Index column = 0; column < block.columns; column += lanes) {
        const Index left = block.columns - column;
        const Floats bias = epilogue.bias ? load(epilogue.bias + block.firstColumn + column, left) : splat(0);
        for (Index row = 0; row < rows; ++row) {
            float* output = epilogue.output + row * epilogue.stride + column;
            Floats value = activate(load(sums + row * stride + column, left) + bias, epilogue.activation);
            if (epilogue.combine == Combine::Add) value += load(output, left);
            if (epilogue.combine == Combine::Multiply) value *= load(output, left);
            store(value, output, left);
        }
    }
}

/// RowScale::product() for a vector of columns.
HWY_INLINE Floats rescale(Ints products, const RowScale& row, const std::int32_t* sums, const float* scales) {
    const Ints centred = products - hn::Set(ints, row.zeroPoint) * hn::LoadU(ints, sums);
    return hn::ConvertTo(floats, centred) * (splat(row.scale) * load(scales));
}

template <int Rows, int Vectors, class Finish>
HWY_INLINE void forEachProduct(const Ints (&sums)[Rows][Vectors], const RowScale* scales,
                               const Int8Matrix& panels, Index firstColumn, const Finish& take) {
    const std::int32_t* columnSums = panels.sums + firstColumn;
    const float* columnScales = panels.scales + firstColumn;
#pragma GCC unroll 8
    for (int row = 0; row < Rows; ++row) {
        const RowScale scale = scales[row];
#pragma GCC unroll 64
        for (int v = 0; v < Vectors; ++v)
            take(row, v * lanes,
                 rescale(sums[row][v], scale, columnSums + v * lanes, columnScales + v * lanes));
    }
}

inline constexpr std::array<float, int8Block> noBias{};

/// Takes a tile's integer sums from registers to the output. The result is that of rescale() and finish().
template <int Rows, int Vectors>
HWY_INLINE void finishTile(const Ints (&sums)[Rows][Vectors], const RowScale* scales,
                           const Int8Matrix& panels, const ProductBlock& tile) {
    const Epilogue epilogue = tile.epilogue;
    const float* bias = epilogue.bias ? epilogue.bias + tile.firstColumn : noBias.data();
    const bool isWhole = tile.columns == Vectors * lanes;
    if (isWhole && epilogue.activation <= Activation::Relu && epilogue.combine == Combine::Assign) {
        const Floats floor = splat(epilogue.activation == Activation::Relu ? 0 : minusInfinity);
        forEachProduct(sums, scales, panels, tile.firstColumn,
                       [&](Index row, Index column, Floats product) HWY_ATTR {
                           store(larger(floor, product + load(bias + column)),
                                 epilogue.output + row * epilogue.stride + column);
                       });
    } else if (isWhole && epilogue.activation == Activation::None && epilogue.combine == Combine::Add) {
        forEachProduct(sums, scales, panels, tile.firstColumn,
                       [&](Index row, Index column, Floats product) HWY_ATTR {
                           float* output = epilogue.output + row * epilogue.stride + column;
                           store(product + load(bias + column) + load(output), output);
                       });
    } else {
        alignas(cacheLine) std::array<float, Rows * Vectors * lanes> products;
        forEachProduct(sums, scales, panels, tile.firstColumn,
                       [&](Index row, Index column, Floats product)
                           HWY_ATTR { store(product, &products[row * Vectors * lanes + column]); });
        finish(products.data(), Vectors * lanes, tile);
    }
}

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
