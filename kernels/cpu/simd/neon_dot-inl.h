// The byte dot products of ARM, each with its own tile of one panel. The optional instructions are assembly,
// so that no code around them is compiled for a newer processor.
#if defined(DRAGOMAN_SIMD_NEON_DOT) == defined(HWY_TARGET_TOGGLE)
#ifdef DRAGOMAN_SIMD_NEON_DOT
#undef DRAGOMAN_SIMD_NEON_DOT
#else
#define DRAGOMAN_SIMD_NEON_DOT
#endif

#include "kernels/cpu/simd/int8_product-inl.h"

#if HWY_TARGET == HWY_NEON
HWY_BEFORE_NAMESPACE();
namespace dragoman::HWY_NAMESPACE {

/// A panel's quad of columns from `k` on, for four of its rows.
HWY_INLINE int8x16_t quadsOf(const Panel& panel, Index k, Index vector) {
    if (vector == 0) __builtin_prefetch(panel.ahead + k * panelRows, 0, 2);
    return vld1q_s8(panel.weights + k * panelRows + vector * lanes * quadColumns);
}

/// Without i8mm, both factors must be signed. So each byte loses 128, and its sum starts with what that
/// takes.
template <int Rows>
HWY_INLINE void startFlipped(const Panel& panel, Ints (&sums)[Rows][4]) {
#pragma GCC unroll 32
    for (int i = 0; i < Rows * 4; ++i)
        sums[i / 4][i % 4] = hn::ShiftLeft<7>(hn::LoadU(ints, panel.sums + i % 4 * lanes));
}

HWY_INLINE int8x16_t loadFlipped(const std::uint8_t* bytes) {
    return vreinterpretq_s8_u8(veorq_u8(vld1q_u8(bytes), vdupq_n_u8(0x80)));
}

/// Exact in 16 bits only because of how packRows() scales the weights.
struct NeonDot {
    static constexpr int tileRows = 4;
    static constexpr int tileVectors = 4;
    static constexpr float sparseBelow = 0.4F;

    static HWY_INLINE Ints add(Ints sum, Ints bytes, Ints weights) {
        const uint8x16_t x = vreinterpretq_u8_s32(bytes.raw);
        const int8x16_t w = vreinterpretq_s8_s32(weights.raw);
        const int16x8_t low =
            vmulq_s16(vreinterpretq_s16_u16(vmovl_u8(vget_low_u8(x))), vmovl_s8(vget_low_s8(w)));
        const int16x8_t high = vmulq_s16(vreinterpretq_s16_u16(vmovl_high_u8(x)), vmovl_high_s8(w));
        return Ints(vpadalq_s16(sum.raw, vpaddq_s16(low, high)));
    }

    /// Exact unless both factors are -128.
    static HWY_INLINE int32x4_t addSigned(int32x4_t sum, int8x16_t a, int8x16_t b) {
        return vpadalq_s16(sum, vpaddq_s16(vmull_s8(vget_low_s8(a), vget_low_s8(b)), vmull_high_s8(a, b)));
    }

    template <int Rows>
    static HWY_INLINE void sumPanel(const QuantizedRows& input, const Panel& panel, Ints (&sums)[Rows][4]) {
        startFlipped(panel, sums);
        for (Index k = 0; k < panel.depth; k += 2 * quadColumns) {
            int8x16_t x[Rows][2];
#pragma GCC unroll 8
            for (int i = 0; i < 2 * Rows; ++i) {
                std::uint32_t quad = 0;
                std::memcpy(&quad, input.bytes + i / 2 * input.stride + k + i % 2 * quadColumns, sizeof quad);
                x[i / 2][i % 2] = veorq_s8(vreinterpretq_s8_u32(vdupq_n_u32(quad)), vdupq_n_s8(-128));
            }
#pragma GCC unroll 4
            for (int v = 0; v < 4; ++v) {
                const int8x16_t first = quadsOf(panel, k, v);
                const int8x16_t second = quadsOf(panel, k + quadColumns, v);
#pragma GCC unroll 4
                for (int row = 0; row < Rows; ++row) {
                    int16x8_t low;
                    int16x8_t high;
                    asm("smull %1.8h, %3.8b, %4.8b; smull2 %2.8h, %3.16b, %4.16b;"
                        "smlal %1.8h, %5.8b, %6.8b; smlal2 %2.8h, %5.16b, %6.16b;"
                        "addp %1.8h, %1.8h, %2.8h; sadalp %0.4s, %1.8h"
                        : "+w"(sums[row][v].raw), "=&w"(low), "=&w"(high)
                        : "w"(first), "w"(x[row][0]), "w"(second), "w"(x[row][1]));
                }
            }
        }
    }
};

/// The quads from the `Lane`th on, of 16 columns.
template <class Dot, int Lane = 0, int Rows>
HWY_INLINE void addLanes(const int8x16_t (&bytes)[Rows], const Panel& panel, Index k,
                         int32x4_t (&sums)[Rows][4]) {
#pragma GCC unroll 4
    for (int v = 0; v < 4; ++v) {
        const int8x16_t weights = quadsOf(panel, k + Lane * quadColumns, v);
#pragma GCC unroll 8
        for (int row = 0; row < Rows; ++row)
            sums[row][v] = Dot::template addLane<Lane>(sums[row][v], weights, bytes[row]);
    }
    if constexpr (Lane < 3) addLanes<Dot, Lane + 1>(bytes, panel, k, sums);
}

/// The tile of both kinds of dot instruction, which take their bytes from one lane of a register.
template <class Dot, int Rows>
HWY_INLINE void sumPanelByLanes(const QuantizedRows& input, const Panel& panel, Ints (&sums)[Rows][4]) {
    // GCC keeps only plain vectors in their registers.
    int32x4_t plain[Rows][4];
#pragma GCC unroll 32
    for (int i = 0; i < Rows * 4; ++i) plain[i / 4][i % 4] = sums[i / 4][i % 4].raw;
    for (Index k = 0; k < panel.depth; k += lanes * quadColumns) {
        int8x16_t bytes[Rows];
#pragma GCC unroll 8
        for (int row = 0; row < Rows; ++row)
            bytes[row] = Dot::loadBytes(input.bytes + row * input.stride + k);
        addLanes<Dot>(bytes, panel, k, plain);
    }
#pragma GCC unroll 32
    for (int i = 0; i < Rows * 4; ++i) sums[i / 4][i % 4] = Ints(plain[i / 4][i % 4]);
}

struct DotprodDot {
    static constexpr int tileRows = 5;
    static constexpr int tileVectors = 4;
    static constexpr float sparseBelow = 0.25F;

    /// An unsigned byte is twice its half, and its last bit.
    static HWY_INLINE Ints add(Ints sum, Ints bytes, Ints weights) {
        const uint8x16_t x = vreinterpretq_u8_s32(bytes.raw);
        asm(".arch armv8.2-a+dotprod\n"
            "sdot %0.4s, %1.16b, %2.16b; sdot %0.4s, %1.16b, %2.16b; sdot %0.4s, %1.16b, %3.16b"
            : "+&w"(sum.raw)
            : "w"(weights.raw), "w"(vshrq_n_u8(x, 1)), "w"(vandq_u8(x, vdupq_n_u8(1))));
        return sum;
    }

    static HWY_INLINE int32x4_t addSigned(int32x4_t sum, int8x16_t a, int8x16_t b) {
        asm(".arch armv8.2-a+dotprod\n sdot %0.4s, %1.16b, %2.16b" : "+w"(sum) : "w"(a), "w"(b));
        return sum;
    }

    static HWY_INLINE int8x16_t loadBytes(const std::uint8_t* bytes) { return loadFlipped(bytes); }

    template <int Lane>
    static HWY_INLINE int32x4_t addLane(int32x4_t sum, int8x16_t weights, int8x16_t bytes) {
        asm(".arch armv8.2-a+dotprod\n sdot %0.4s, %1.16b, %2.4b[%3]"
            : "+w"(sum)
            : "w"(weights), "w"(bytes), "i"(Lane));
        return sum;
    }

    template <int Rows>
    static HWY_INLINE void sumPanel(const QuantizedRows& input, const Panel& panel, Ints (&sums)[Rows][4]) {
        startFlipped(panel, sums);
        sumPanelByLanes<DotprodDot>(input, panel, sums);
    }
};

struct I8mmDot {
    static constexpr int tileRows = 6;
    static constexpr int tileVectors = 4;
    static constexpr float sparseBelow = 0.25F;

    static HWY_INLINE Ints add(Ints sum, Ints bytes, Ints weights) {
        asm(".arch armv8.2-a+i8mm\n usdot %0.4s, %1.16b, %2.16b"
            : "+w"(sum.raw)
            : "w"(bytes.raw), "w"(weights.raw));
        return sum;
    }

    static HWY_INLINE int8x16_t loadBytes(const std::uint8_t* bytes) {
        return vreinterpretq_s8_u8(vld1q_u8(bytes));
    }

    template <int Lane>
    static HWY_INLINE int32x4_t addLane(int32x4_t sum, int8x16_t weights, int8x16_t bytes) {
        asm(".arch armv8.2-a+i8mm\n sudot %0.4s, %1.16b, %2.4b[%3]"
            : "+w"(sum)
            : "w"(weights), "w"(bytes), "i"(Lane));
        return sum;
    }

    template <int Rows>
    static HWY_INLINE void sumPanel(const QuantizedRows& input, const Panel& panel, Ints (&sums)[Rows][4]) {
        // Below four rows, the matrix instruction does not repay interleaving the weights.
        if constexpr (Rows < 4)
            sumPanelByLanes<I8mmDot>(input, panel, sums);
        else
            sumPanelBySquares(input, panel, sums);
    }

private:
    /// Each square is two rows by two outputs, over 8 columns at a time.
    template <int Rows>
    static HWY_INLINE void sumPanelBySquares(const QuantizedRows& input, const Panel& panel,
                                             Ints (&sums)[Rows][4]) {
        constexpr int pairs = (Rows + 1) / 2;
        int32x4_t squares[pairs][8];
#pragma GCC unroll 32
        for (int i = 0; i < pairs * 8; ++i) squares[i / 8][i % 8] = vdupq_n_s32(0);
        for (Index k = 0; k < panel.depth; k += 2 * quadColumns) {
            uint8x16_t x[pairs];
#pragma GCC unroll 4
            for (int pair = 0; pair < pairs; ++pair)
                x[pair] =
                    vcombine_u8(vld1_u8(input.bytes + 2 * pair * input.stride + k),
                                vld1_u8(input.bytes + std::min(2 * pair + 1, Rows - 1) * input.stride + k));
#pragma GCC unroll 4
            for (int v = 0; v < 4; ++v) {
                const int32x4_t first = vreinterpretq_s32_s8(quadsOf(panel, k, v));
                const int32x4_t second = vreinterpretq_s32_s8(quadsOf(panel, k + quadColumns, v));
                const int32x4_t outputs[2] = {vzip1q_s32(first, second), vzip2q_s32(first, second)};
#pragma GCC unroll 8
                for (int i = 0; i < 2 * pairs; ++i)
                    asm(".arch armv8.2-a+i8mm\n usmmla %0.4s, %1.16b, %2.16b"
                        : "+w"(squares[i % pairs][2 * v + i / pairs])
                        : "w"(x[i % pairs]), "w"(outputs[i / pairs]));
            }
        }
#pragma GCC unroll 32
        for (int i = 0; i < Rows * 4; ++i) {
            const int32x4_t left = squares[i / 8][i % 4 * 2];
            const int32x4_t right = squares[i / 8][i % 4 * 2 + 1];
            sums[i / 4][i % 4] =
                Ints(i / 4 % 2 == 0 ? vcombine_s32(vget_low_s32(left), vget_low_s32(right))
                                    : vcombine_s32(vget_high_s32(left), vget_high_s32(right)));
        }
    }
};

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#endif
