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

template <class Vector, class T>
HWY_INLINE void store(Vector values, T* target, Index room = lanes) {
    const hn::Rebind<T, hn::ScalableTag<float>> tag;
    if (HWY_LIKELY(room >= lanes)) return hn::StoreU(values, tag, target);
    std::array<T, lanes> padded;
    hn::StoreU(values, tag, padded.data());
    std::memcpy(target, padded.data(), room * sizeof(T));
}

/// e^x within a few units in the last place, with x clamped to where the result is a normal float.
HWY_INLINE Floats exp(Floats x) {
    const Floats twos = hn::Min(hn::Max(x, splat(-87)), splat(87)) * splat(1.44269504F);
    const Ints whole = hn::NearestInt(twos);
    const Floats fraction = twos - hn::ConvertTo(floats, whole);
    Floats power = splat(1.3400432e-3F);
    for (const float coefficient : {9.6760367e-3F, 5.5503272e-2F, 0.24022107F, 0.69314719F, 1.00000008F})
        power = hn::MulAdd(power, fraction, splat(coefficient));
    return hn::BitCast(floats, hn::BitCast(ints, power) + hn::ShiftLeft<23>(whole));
}

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
