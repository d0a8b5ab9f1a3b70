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
    return hn::Max(x, splat(0)) - hn::Abs(x) * tail;
}

HWY_INLINE Floats activate(Floats x, Activation activation) {
    if (activation == Activation::None) return x;
    if (activation == Activation::Relu) return hn::Max(x, splat(0));
    if (activation == Activation::Swish) return timesSigmoid(x, x);
    if (activation == Activation::GeluErf) return geluErf(x);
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

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
