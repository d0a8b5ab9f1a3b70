// Routines over one row of floats.
#if defined(DRAGOMAN_SIMD_ROWS) == defined(HWY_TARGET_TOGGLE)
#ifdef DRAGOMAN_SIMD_ROWS
#undef DRAGOMAN_SIMD_ROWS
#else
#define DRAGOMAN_SIMD_ROWS
#endif

#include "kernels/cpu/simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dragoman::HWY_NAMESPACE {

inline void normalize(const float* input, Index count, const Norm& norm, float* output) {
    float mean = 0;
    if (norm.kind == NormKind::Layer) {
        Floats sum = splat(0);
        for (Index i = 0; i < count; i += lanes) sum += load(input + i, count - i);
        mean = sumOf(sum) / static_cast<float>(count);
    }
    Floats squares = splat(0);
    for (Index i = 0; i < count; i += lanes) {
        const Floats centred = load(input + i, count - i, mean) - splat(mean);
        squares = hn::MulAdd(centred, centred, squares);
    }
    const Floats factor = splat(1 / std::sqrt(sumOf(squares) / static_cast<float>(count) + norm.epsilon));
    const float* gain = hostData(norm.gain);
    const float* bias = hostData(norm.bias);
    for (Index i = 0; i < count; i += lanes) {
        const Floats value = (load(input + i, count - i) - splat(mean)) * factor * load(gain + i, count - i);
        store(bias ? value + load(bias + i, count - i) : value, output + i, count - i);
    }
}

/// `bytes` has room for `count` rounded up to int8Block.
inline RowScale quantize(const float* input, Index count, std::uint8_t* bytes) {
    Floats lowest = splat(0);
    Floats highest = splat(0);
    for (Index i = 0; i < count; i += lanes) {
        const Floats value = load(input + i, count - i);
        lowest = hn::Min(lowest, value);
        highest = hn::Max(highest, value);
    }
    const RowScale scale = RowScale::covering(-maxOf(hn::Neg(lowest)), maxOf(highest));
    const Floats inverse = splat(1 / scale.scale);
    const hn::Rebind<std::uint8_t, hn::ScalableTag<float>> narrow;
    for (Index i = 0; i < count; i += lanes) {
        const Ints level =
            hn::NearestInt(load(input + i, count - i) * inverse) + hn::Set(ints, scale.zeroPoint);
        store(hn::DemoteTo(narrow, level), bytes + i);
    }
    return scale;
}

inline void toHalf(const float* input, Index count, std::uint16_t* output) {
    // Highway's portable conversion truncates, which would shrink every value.
    if constexpr (lanes < 8) {
        std::transform(input, input + count, output, floatToHalf);
        return;
    }
    for (Index i = 0; i < count; i += lanes) {
        const Floats clamped = hn::Clamp(load(input + i, count - i), splat(-maxHalf), splat(maxHalf));
        store(hn::DemoteTo(halves, clamped), reinterpret_cast<hwy::float16_t*>(output + i), count - i);
    }
}

inline void recur(const float* input, Index width, const float* previous, float* cell, float* output) {
    for (Index i = 0; i < width; i += lanes) {
        const Index left = width - i;
        const Floats gate = splat(1) / (splat(1) + exp(hn::Neg(load(input + width + i, left))));
        const Floats candidate = load(input + i, left);
        const Floats next =
            hn::MulAdd(gate, (previous ? load(previous + i, left) : splat(0)) - candidate, candidate);
        store(next, cell + i, left);
        store(load(output + i, left) + hn::Max(next, splat(0)), output + i, left);
    }
}

inline float maximum(const float* values, Index count) {
    Floats highest = splat(minusInfinity);
    for (Index i = 0; i < count; i += lanes)
        highest = hn::Max(highest, load(values + i, count - i, minusInfinity));
    return maxOf(highest);
}

inline void groupMaxima(const float* values, Index count, float* maxima) {
    std::fill_n(maxima, maximaGroups, minusInfinity);
    for (Index i = 0; i < count; i += lanes) {
        float* group = maxima + (i & (maximaGroups - 1));
        store(hn::Max(load(group), load(values + i, count - i, minusInfinity)), group);
    }
}

inline float sumExp(const float* values, Index count, float shift) {
    Floats sum = splat(0);
    for (Index i = 0; i < count; i += lanes)
        sum += exp(load(values + i, count - i, minusInfinity) - splat(shift));
    return sumOf(sum);
}

inline Index findAtLeast(const float* values, Index count, float threshold, std::int32_t* positions) {
    constexpr Index block = 32;
    Index found = 0;
    Index i = 0;
    for (; i + block <= count; i += block) {
        std::uint32_t mask = 0;
#pragma GCC unroll 32
        for (Index v = 0; v < block; v += lanes) {
            std::array<std::uint8_t, 8> bits{};
            hn::StoreMaskBits(floats, load(values + i + v) >= splat(threshold), bits.data());
            for (Index byte = 0; byte < divideUp(lanes, 8); ++byte)
                mask |= std::uint32_t{bits[byte]} << (v + 8 * byte);
        }
        for (; mask != 0; mask &= mask - 1)
            positions[found++] = static_cast<std::int32_t>(i + std::countr_zero(mask));
    }
    for (; i < count; ++i)
        if (values[i] >= threshold) positions[found++] = static_cast<std::int32_t>(i);
    return found;
}

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
