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

/// Folds a row, padded with `fill`, into one vector. Four folds in turn hide each other's latency.
template <class Step, class Join>
HWY_INLINE Floats fold(const float* input, Index count, float fill, Floats start, const Step& step,
                       const Join& join) {
    Floats folds[4] = {start, start, start, start};
    Index i = 0;
    for (; i + 4 * lanes <= count; i += 4 * lanes)
#pragma GCC unroll 4
        for (int v = 0; v < 4; ++v) folds[v] = step(folds[v], load(input + i + v * lanes));
    for (; i < count; i += lanes) folds[0] = step(folds[0], load(input + i, count - i, fill));
    return join(join(folds[0], folds[1]), join(folds[2], folds[3]));
}

inline void normalize(const float* input, Index count, const Norm& norm, float* output) {
    const auto add = [](Floats a, Floats b) HWY_ATTR { return a + b; };
    const float mean = norm.kind == NormKind::Layer
                           ? sumOf(fold(input, count, 0, splat(0), add, add)) / static_cast<float>(count)
                           : 0;
    const auto addSquare = [mean](Floats sum, Floats value)
                               HWY_ATTR { return hn::MulAdd(value - splat(mean), value - splat(mean), sum); };
    const Floats squares = fold(input, count, mean, splat(0), addSquare, add);
    const Floats factor = splat(1 / std::sqrt(sumOf(squares) / static_cast<float>(count) + norm.epsilon));
    const float* gain = hostData(norm.gain);
    const float* bias = hostData(norm.bias);
    for (Index i = 0; i < count; i += lanes) {
        const Floats value = (load(input + i, count - i) - splat(mean)) * factor * load(gain + i, count - i);
        store(bias ? value + load(bias + i, count - i) : value, output + i, count - i);
    }
}

inline float maximum(const float* values, Index count) {
    const auto keep = [](Floats a, Floats b) HWY_ATTR { return larger(a, b); };
    return maxOf(fold(values, count, minusInfinity, splat(minusInfinity), keep, keep));
}

HWY_INLINE void loadFour(const float* input, Index available, Floats (&values)[4]) {
    const bool isWhole = available >= 4 * lanes;
#pragma GCC unroll 4
    for (Index v = 0; v < 4; ++v)
        values[v] = load(input + v * lanes, HWY_LIKELY(isWhole) ? lanes : available - v * lanes);
}

/// Clamps them to bytes.
HWY_INLINE void storeBytes(const Ints (&levels)[4], std::uint8_t* bytes) {
#if HWY_TARGET == HWY_AVX3
    const __m512i packed = _mm512_packus_epi16(_mm512_packs_epi32(levels[0].raw, levels[1].raw),
                                               _mm512_packs_epi32(levels[2].raw, levels[3].raw));
    const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    store(Ints{_mm512_permutex2var_epi32(packed, order, packed)}, reinterpret_cast<std::int32_t*>(bytes));
#elif HWY_TARGET == HWY_AVX2
    const __m256i packed = _mm256_packus_epi16(_mm256_packs_epi32(levels[0].raw, levels[1].raw),
                                               _mm256_packs_epi32(levels[2].raw, levels[3].raw));
    store(Ints{_mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))},
          reinterpret_cast<std::int32_t*>(bytes));
#else
    const hn::Rebind<std::uint8_t, hn::ScalableTag<float>> narrow;
    for (int v = 0; v < 4; ++v) store(hn::DemoteTo(narrow, levels[v]), bytes + v * lanes);
#endif
}

/// `bytes` has room for `count` rounded up to int8Block.
inline RowScale quantize(const float* input, Index count, std::uint8_t* bytes) {
    Floats lowest = splat(0);
    Floats highest = splat(0);
    for (Index i = 0; i < count; i += 4 * lanes) {
        Floats values[4];
        loadFour(input + i, count - i, values);
        lowest = smaller(lowest, smaller(smaller(values[0], values[1]), smaller(values[2], values[3])));
        highest = larger(highest, larger(larger(values[0], values[1]), larger(values[2], values[3])));
    }
    const RowScale scale = RowScale::covering(-maxOf(hn::Neg(lowest)), maxOf(highest));
    const Floats inverse = splat(1 / scale.scale);
    for (Index i = 0; i < count; i += 4 * lanes) {
        Floats values[4];
        loadFour(input + i, count - i, values);
        Ints levels[4];
        for (int v = 0; v < 4; ++v) levels[v] = roundedPlus(values[v] * inverse, scale.zeroPoint);
        storeBytes(levels, bytes + i);
    }
    return scale;
}

inline void quantizeHeads(const float* input, Index heads, Index size, std::int8_t* bytes, float* scales) {
    for (Index head = 0; head < heads; ++head) {
        Floats largest = splat(0);
        for (Index i = 0; i < size; i += lanes)
            largest = larger(largest, hn::Abs(load(input + head * size + i, size - i)));
        scales[head] = headScaleFor(maxOf(largest));
    }
    const hn::Rebind<std::int8_t, hn::ScalableTag<float>> narrow;
    for (Index head = 0; head < heads; ++head, input += size, bytes += size) {
        const Floats inverse = splat(1 / scales[head]);
        for (Index i = 0; i < size; i += lanes)
            store(hn::DemoteTo(narrow, roundedPlus(load(input + i, size - i) * inverse, 0)), bytes + i,
                  size - i);
    }
}

inline void toHalf(const float* input, Index count, std::uint16_t* output) {
    // Highway's portable conversion truncates, which would shrink every value.
    if constexpr (HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128) {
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
        store(load(output + i, left) + larger(next, splat(0)), output + i, left);
    }
}

inline void softCap(float* values, Index count, float cap) {
    for (Index i = 0; i < count; i += lanes)
        store(softCapped(load(values + i, count - i), cap), values + i, count - i);
}

inline float sumExp(const float* values, Index count, float shift) {
    Floats sum = splat(0);
    for (Index i = 0; i < count; i += lanes)
        sum += exp(load(values + i, count - i, minusInfinity) - splat(shift));
    return sumOf(sum);
}

#if HWY_TARGET == HWY_AVX2
/// The lanes that each mask chooses. Highway's own table is a local, which GCC copies for every vector.
inline constexpr auto lanesByMask = [] {
    std::array<std::array<std::uint8_t, lanes>, 1U << lanes> table{};
    for (std::size_t mask = 0; mask < table.size(); ++mask)
        for (std::uint8_t lane = 0, count = 0; lane < lanes; ++lane)
            if ((mask >> lane & 1) != 0) table[mask][count++] = lane;
    return table;
}();
#endif

/// Appends the chosen lanes without a branch, so it writes a whole vector.
template <class Mask>
HWY_INLINE Index append(Ints values, Mask chosen, std::int32_t* list) {
#if HWY_TARGET == HWY_AVX2
    std::uint8_t mask = 0;
    hn::StoreMaskBits(ints, chosen, &mask);
    const Ints order = hn::PromoteTo(ints, hn::LoadU(hn::Full64<std::uint8_t>(), lanesByMask[mask].data()));
    store(hn::TableLookupLanes(values, hn::IndicesFromVec(ints, order)), list);
#else
    store(hn::Compress(values, chosen), list);
#endif
    return static_cast<Index>(hn::CountTrue(ints, chosen));
}

inline Index findAtLeast(const float* values, Index count, float threshold, std::int32_t* positions) {
    Index found = 0;
    Ints next = hn::Iota(ints, 0);
    for (Index i = 0; i < count; i += lanes, next += hn::Set(ints, lanes))
        found +=
            append(next, hn::RebindMask(ints, load(values + i, count - i, minusInfinity) >= splat(threshold)),
                   positions + found);
    return found;
}

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
