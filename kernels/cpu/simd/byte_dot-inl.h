// The one step that differs between instruction sets: in each 32-bit lane, add the products of four unsigned
// bytes and four signed bytes. Each version also says how big a tile its registers hold.
#if defined(DRAGOMAN_SIMD_BYTE_DOT) == defined(HWY_TARGET_TOGGLE)
#ifdef DRAGOMAN_SIMD_BYTE_DOT
#undef DRAGOMAN_SIMD_BYTE_DOT
#else
#define DRAGOMAN_SIMD_BYTE_DOT
#endif

#include "kernels/cpu/simd/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dragoman::HWY_NAMESPACE {

struct PortableDot {
    static constexpr int tileRows = 2;
    static constexpr int tileVectors = panelRows / lanes;
    static constexpr float sparseBelow = 0.8F;

    static HWY_INLINE Ints add(Ints sum, Ints bytes, Ints weights) {
        for (int shift = 0; shift < 32; shift += 8)
            sum += hn::And(hn::ShiftRightSame(bytes, shift), hn::Set(ints, 0xFF)) *
                   hn::ShiftRight<24>(hn::ShiftLeftSame(weights, 24 - shift));
        return sum;
    }
};

/// AVX-512 has twice the registers of AVX-VNNI, and multiplies faster than its cache can feed a sparse
/// product.
struct VnniTiles {
    static constexpr int tileRows = 6;
    static constexpr int tileVectors = lanes == 16 ? 4 : 2;
    static constexpr float sparseBelow = lanes == 16 ? 0.2F : 0.35F;
};

// Assembly, because GCC copies and spills the sums when these are intrinsics.
#if HWY_TARGET == HWY_AVX2
/// Exact only because of how packRows() scales the weights.
struct PairDot {
    static constexpr int tileRows = 4;
    static constexpr int tileVectors = 2;
    static constexpr float sparseBelow = 0.6F;
    // In memory, since a tile leaves no register for it.
    static constexpr __m256i ones{0x0001000100010001, 0x0001000100010001, 0x0001000100010001,
                                  0x0001000100010001};

    static HWY_INLINE Ints add(Ints sum, Ints bytes, Ints weights) {
        const __m256i quads =
            _mm256_madd_epi16(_mm256_maddubs_epi16(bytes.raw, weights.raw), _mm256_set1_epi16(1));
        asm("vpaddd %1, %0, %0" : "+x"(sum.raw) : "x"(quads));
        return sum;
    }

    /// Two steps with three multiplications in place of four.
    static HWY_INLINE Ints addTwo(Ints sum, Ints bytes, Ints weights, Ints nextBytes, Ints nextWeights) {
        __m256i pairs;
        __m256i nextPairs;
        asm("vpmaddubsw %4, %3, %1; vpmaddubsw %6, %5, %2; vpaddw %2, %1, %1; vpmaddwd %7, %1, %1; vpaddd "
            "%1, %0, %0"
            : "+x"(sum.raw), "=&x"(pairs), "=&x"(nextPairs)
            : "x"(bytes.raw), "x"(weights.raw), "x"(nextBytes.raw), "x"(nextWeights.raw), "m"(ones));
        return sum;
    }
};

/// For processors with one integer multiplier. Half of a tile then widens its sums without it: each 16-bit
/// sum is kept once wrapped around, and once as the sum of its high bytes, which together are exact.
struct ShiftDot : PairDot {
    /// Beyond this, the low bytes could add up to more than 16 bits hold.
    static constexpr Index maxShiftedDepth = 2048;

    struct ShiftedSum {
        __m256i wrapped{};
        __m256i high{};

        HWY_INLINE Ints total() const {
            const __m256i low = _mm256_sub_epi16(wrapped, _mm256_slli_epi16(high, 8));
            return Ints{_mm256_madd_epi16(high, _mm256_set1_epi16(256))} + Ints{_mm256_srli_epi32(low, 16)} +
                   hn::And(Ints{low}, hn::Set(ints, 0xFFFF));
        }
    };

    /// Two steps for the two vectors of a panel. The sums leave no registers for the weights.
    static HWY_INLINE void addPanel(Ints& first, ShiftedSum& second, Ints bytes, Ints nextBytes,
                                    const std::int8_t* panel) {
        const auto* weights = reinterpret_cast<const __m256i_u*>(panel);
        __m256i pairs;
        __m256i nextPairs;
        asm("vpmaddubsw %7, %5, %3; vpmaddubsw %9, %6, %4; vpaddw %4, %3, %3; vpmaddwd %11, %3, %3;"
            "vpaddd %3, %0, %0;"
            "vpmaddubsw %8, %5, %3; vpmaddubsw %10, %6, %4; vpaddw %4, %3, %3; vpaddw %3, %1, %1;"
            "vpsraw $8, %3, %3; vpaddw %3, %2, %2"
            : "+x"(first.raw), "+x"(second.wrapped), "+x"(second.high), "=&x"(pairs), "=&x"(nextPairs)
            : "x"(bytes.raw), "x"(nextBytes.raw), "m"(weights[0]), "m"(weights[1]), "m"(weights[2]),
              "m"(weights[3]), "m"(ones));
    }
};

struct VnniDot : VnniTiles {
    static HWY_INLINE Ints add(Ints sum, Ints bytes, Ints weights) {
        asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sum.raw) : "x"(bytes.raw), "x"(weights.raw));
        return sum;
    }
};
#elif HWY_TARGET == HWY_AVX3
struct VnniDot : VnniTiles {
    static HWY_INLINE Ints add(Ints sum, Ints bytes, Ints weights) {
        asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(bytes.raw), "v"(weights.raw));
        return sum;
    }
};
#endif

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
