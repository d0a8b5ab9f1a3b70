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

    static HWY_INLINE Ints add(Ints sum, Ints bytes, Ints weights) {
        const __m256i quads =
            _mm256_madd_epi16(_mm256_maddubs_epi16(bytes.raw, weights.raw), _mm256_set1_epi16(1));
        asm("vpaddd %1, %0, %0" : "+x"(sum.raw) : "x"(quads));
        return sum;
    }

    /// Two steps with three multiplications in place of four.
    static HWY_INLINE Ints addTwo(Ints sum, Ints bytes, Ints weights, Ints nextBytes, Ints nextWeights) {
        // In memory, since the tile leaves no register for it.
        static constexpr __m256i ones{0x0001000100010001, 0x0001000100010001, 0x0001000100010001,
                                      0x0001000100010001};
        __m256i pairs;
        __m256i nextPairs;
        asm("vpmaddubsw %4, %3, %1; vpmaddubsw %6, %5, %2; vpaddw %2, %1, %1; vpmaddwd %7, %1, %1; vpaddd "
            "%1, %0, %0"
            : "+x"(sum.raw), "=&x"(pairs), "=&x"(nextPairs)
            : "x"(bytes.raw), "x"(weights.raw), "x"(nextBytes.raw), "x"(nextWeights.raw), "m"(ones));
        return sum;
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
