// Vector types, and loads and stores that may end inside a vector.
#if defined(DRAGOMAN_SIMD_VECTOR) == defined(HWY_TARGET_TOGGLE)
#ifdef DRAGOMAN_SIMD_VECTOR
#undef DRAGOMAN_SIMD_VECTOR
#else
#define DRAGOMAN_SIMD_VECTOR
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace dragoman::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> floats;
constexpr hn::ScalableTag<std::int32_t> ints;
constexpr hn::Rebind<hwy::float16_t, hn::ScalableTag<float>> halves;
using Floats = hn::Vec<hn::ScalableTag<float>>;
using Ints = hn::Vec<hn::ScalableTag<std::int32_t>>;
constexpr Index lanes = hn::MaxLanes(floats);
constexpr float minusInfinity = -std::numeric_limits<float>::infinity();

HWY_INLINE Floats splat(float value) {
    return hn::Set(floats, value);
}

// A `b` that is not a number comes through, so that such a fault is seen. Highway's own would drop it on ARM.
#if HWY_TARGET == HWY_NEON
HWY_INLINE Floats larger(Floats a, Floats b) {
    return Floats(vmaxq_f32(a.raw, b.raw));
}
HWY_INLINE Floats smaller(Floats a, Floats b) {
    return Floats(vminq_f32(a.raw, b.raw));
}
#elif HWY_TARGET == HWY_SCALAR
HWY_INLINE Floats larger(Floats a, Floats b) {
    return a.raw > b.raw ? a : b;
}
HWY_INLINE Floats smaller(Floats a, Floats b) {
    return a.raw < b.raw ? a : b;
}
#else
HWY_INLINE Floats larger(Floats a, Floats b) {
    return hn::Max(a, b);
}
HWY_INLINE Floats smaller(Floats a, Floats b) {
    return hn::Min(a, b);
}
#endif

HWY_INLINE float sumOf(Floats values) {
    return hn::GetLane(hn::SumOfLanes(floats, values));
}
HWY_INLINE float maxOf(Floats values) {
    return hn::GetLane(hn::MaxOfLanes(floats, values));
}

/// Lanes beyond `available` read as `fill`.
template <class Tag, class T>
HWY_INLINE auto loadUpTo(Tag tag, const T* source, Index available, T fill) {
    if (HWY_LIKELY(available >= lanes)) return hn::LoadU(tag, source);
    std::array<T, lanes> padded;
    for (Index i = 0; i < lanes; ++i) padded[i] = i < available ? source[i] : fill;
    return hn::LoadU(tag, padded.data());
}

HWY_INLINE Floats load(const float* source, Index available = lanes, float fill = 0) {
    return loadUpTo(floats, source, available, fill);
}

HWY_INLINE Floats load(const hwy::float16_t* source, Index available = lanes) {
    return hn::PromoteTo(floats, loadUpTo(halves, source, available, hwy::float16_t{}));
}

HWY_INLINE Floats load(const std::int8_t* source, Index available = lanes) {
    const hn::Rebind<std::int8_t, hn::ScalableTag<float>> narrow;
    return hn::ConvertTo(floats, hn::PromoteTo(ints, loadUpTo(narrow, source, available, std::int8_t{})));
}

template <class Vector, class T>
HWY_INLINE void store(Vector values, T* target, Index room = lanes) {
    const hn::Rebind<T, hn::ScalableTag<float>> tag;
    if (HWY_LIKELY(room >= lanes)) return hn::StoreU(values, tag, target);
    std::array<T, lanes> padded;
    hn::StoreU(values, tag, padded.data());
    std::memcpy(target, padded.data(), room * sizeof(T));
}

/// Added to a float of under 2^22, it leaves the nearest whole number in the low bits.
constexpr float rounder = 0x1.8p23F;

HWY_INLINE Ints roundedPlus(Floats values, std::int32_t offset) {
    return hn::BitCast(ints, values + splat(rounder)) -
           hn::Set(ints, std::bit_cast<std::int32_t>(rounder) - offset);
}

/// Lane i is the sum of the lanes of vector i, in the same order for each. The vectors are used up.
template <class Tag, class Vector>
HWY_INLINE Vector sumsOf([[maybe_unused]] Tag tag, Vector (&vectors)[lanes]) {
#if HWY_TARGET != HWY_SCALAR
#pragma GCC unroll 4
    for (Index count = lanes / 2; count > 0; count /= 2)
#pragma GCC unroll 8
        for (Index i = 0; i < count; ++i)
            vectors[i] = hn::ConcatEven(tag, vectors[2 * i + 1], vectors[2 * i]) +
                         hn::ConcatOdd(tag, vectors[2 * i + 1], vectors[2 * i]);
#endif
    return vectors[0];
}

HWY_INLINE void transpose([[maybe_unused]] Floats (&square)[lanes]) {
#if HWY_TARGET != HWY_SCALAR
#pragma GCC unroll 4
    for (Index round = 1; round < lanes; round *= 2) {
        Floats before[lanes];
#pragma GCC unroll 16
        for (Index i = 0; i < lanes; ++i) before[i] = square[i];
#pragma GCC unroll 8
        for (Index i = 0; i < lanes / 2; ++i) {
            square[i] = hn::ConcatEven(floats, before[2 * i + 1], before[2 * i]);
            square[i + lanes / 2] = hn::ConcatOdd(floats, before[2 * i + 1], before[2 * i]);
        }
    }
#endif
}

/// e^x within a few units in the last place, for x within ±87, where the result is a normal float.
HWY_INLINE Floats expWithin(Floats x) {
    const Floats twos = x * splat(1.44269504F);
    const Floats whole = twos + splat(rounder);
    const Floats fraction = twos - (whole - splat(rounder));
    Floats power = splat(1.3400432e-3F);
    for (const float coefficient : {9.6760367e-3F, 5.5503272e-2F, 0.24022107F, 0.69314719F, 1.00000008F})
        power = hn::MulAdd(power, fraction, splat(coefficient));
    return hn::BitCast(floats, hn::BitCast(ints, power) + hn::ShiftLeft<23>(hn::BitCast(ints, whole)));
}

HWY_INLINE Floats exp(Floats x) {
    return expWithin(smaller(splat(87), larger(splat(-87), x)));
}

/// cap * tanh(x / cap)
HWY_INLINE Floats softCapped(Floats x, float cap) {
    const Floats power = exp(x * splat(2 / cap));
    return splat(cap) * ((power - splat(1)) / (power + splat(1)));
}

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
