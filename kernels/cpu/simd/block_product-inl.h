// Products of rows and weights that both have a scale for each block. The weights are the unsigned factor.
#if defined(DRAGOMAN_SIMD_BLOCK_PRODUCT) == defined(HWY_TARGET_TOGGLE)
#ifdef DRAGOMAN_SIMD_BLOCK_PRODUCT
#undef DRAGOMAN_SIMD_BLOCK_PRODUCT
#else
#define DRAGOMAN_SIMD_BLOCK_PRODUCT
#endif

#include "kernels/cpu/simd/byte_dot-inl.h"
#include "kernels/cpu/simd/int8_product-inl.h"
#include "kernels/cpu/simd/neon_dot-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dragoman::HWY_NAMESPACE {

/// `bytes` and `scales` have room for `count` rounded up to int8Block.
inline void quantizeBlocks(const float* input, Index count, std::int8_t* bytes, BlockScale* scales,
                           Index stride) {
    const hn::Rebind<std::int8_t, hn::ScalableTag<float>> narrow;
    for (Index first = 0; first < roundUp(count, int8Block); first += blockColumns) {
        const auto valuesAt = [&](Index i) HWY_ATTR { return load(input + std::min(i, count), count - i); };
        Floats largest = splat(0);
        for (Index i = first; i < first + blockColumns; i += lanes)
            largest = larger(largest, hn::Abs(valuesAt(i)));
        const float scale = headScaleFor(maxOf(largest));
        Ints sums = hn::Zero(ints);
        for (Index i = first; i < first + blockColumns; i += lanes) {
            const Ints levels = roundedPlus(valuesAt(i) * splat(1 / scale), 0);
            store(hn::DemoteTo(narrow, levels), bytes + i);
            sums += levels;
        }
        const float sum = sumOf(hn::ConvertTo(floats, sums));
        scales[first / blockColumns * stride] = {scale, scale * sum,
                                                 hn::GetLane(roundedPlus(splat(sum * -levelOfZero), 0))};
    }
}

/// The integer sum of a block, for a Dot that is exact for any bytes.
template <class Dot, bool IsFourBit>
struct BlockSum {
    static HWY_INLINE Ints start(const BlockScale& row) {
        return hn::Set(ints, IsFourBit ? 0 : row.correction);
    }
    static HWY_INLINE Ints add(Ints sum, Ints levels, Ints bytes) { return Dot::add(sum, levels, bytes); }
    static HWY_INLINE Ints total(Ints sum) { return sum; }
};

#if HWY_TARGET == HWY_AVX2
/// A block of four-bit products fits 16 bits. Eight-bit ones fit in pairs once the weight's sign has moved.
template <bool IsFourBit>
struct BlockSum<PairDot, IsFourBit> {
    static HWY_INLINE Ints start(const BlockScale& /*row*/) { return hn::Zero(ints); }

    static HWY_INLINE Ints add(Ints sum, Ints levels, Ints bytes) {
        if constexpr (IsFourBit) {
            asm("vpaddw %1, %0, %0" : "+x"(sum.raw) : "x"(_mm256_maddubs_epi16(levels.raw, bytes.raw)));
            return sum;
        }
        const __m256i weights = _mm256_xor_si256(levels.raw, _mm256_set1_epi8(-levelOfZero));
        return PairDot::add(sum, Ints{_mm256_abs_epi8(weights)}, Ints{_mm256_sign_epi8(bytes.raw, weights)});
    }

    static HWY_INLINE Ints total(Ints sum) {
        return IsFourBit ? Ints{_mm256_madd_epi16(sum.raw, _mm256_set1_epi16(1))} : sum;
    }
};

template <bool IsFourBit>
struct BlockSum<ShiftDot, IsFourBit> : BlockSum<PairDot, IsFourBit> {};
#elif HWY_TARGET == HWY_NEON
/// Without i8mm both factors are signed. A four-bit level already is.
template <class Dot, bool IsFourBit>
requires requires {
    &Dot::addSigned;
}
struct BlockSum<Dot, IsFourBit> {
    static HWY_INLINE Ints start(const BlockScale& /*row*/) { return hn::Zero(ints); }

    static HWY_INLINE Ints add(Ints sum, Ints levels, Ints bytes) {
        const int8x16_t weights = vreinterpretq_s8_s32(levels.raw);
        return Ints(Dot::addSigned(sum.raw, IsFourBit ? weights : veorq_s8(weights, vdupq_n_s8(-levelOfZero)),
                                   vreinterpretq_s8_s32(bytes.raw)));
    }

    static HWY_INLINE Ints total(Ints sum) { return sum; }
};
#endif

inline constexpr int blockTileRows = lanes == 16 ? 6 : 4;
inline constexpr int blockTileVectors = lanes == 4 ? 4 : 2;

/// The weights of a tile's columns, from their first block on.
struct BlockStrip {
    const std::byte* levels;
    const std::byte* scales;
    Index blocks;
    /// The tiles of a strip each fetch a stretch of the next: a block for every `tiles` of their own.
    const std::byte* ahead;
    Index tiles;
};

template <bool IsFourBit>
inline constexpr BlockPlaces placesOf({IsFourBit ? Format::Blocks4 : Format::Blocks8});

template <class Sum, bool IsFourBit, int Rows>
HWY_INLINE void sumBlock(const BlockRows& input, const BlockStrip& strip, Index block,
                         Ints (&sums)[Rows][blockTileVectors]) {
    constexpr int storedQuads = placesOf<IsFourBit>.levelBytes() / stripQuadBytes;
    const std::byte* stored = strip.levels + block * placesOf<IsFourBit>.blockBytes();
#pragma GCC unroll 8
    for (int step = 0; step < blockColumns / quadColumns; ++step) {
        // Both halves of four-bit bytes in turn.
        const int quad = IsFourBit ? step / 2 + step % 2 * storedQuads : step;
        Ints levels[blockTileVectors];
#pragma GCC unroll 4
        for (int v = 0; v < blockTileVectors; ++v) {
            levels[v] = loadQuads(stored + quad % storedQuads * stripQuadBytes + v * lanes * quadColumns);
            if (quad >= storedQuads) levels[v] = hn::ShiftRight<4>(levels[v]);
            if (IsFourBit) levels[v] = hn::And(levels[v], hn::Set(ints, 0x0F0F0F0F));
        }
#pragma GCC unroll 8
        for (int row = 0; row < Rows; ++row) {
            const Ints bytes = broadcastQuad(reinterpret_cast<const std::uint8_t*>(input.bytes) +
                                             row * input.stride + block * blockColumns + quad * quadColumns);
#pragma GCC unroll 4
            for (int v = 0; v < blockTileVectors; ++v)
                sums[row][v] = Sum::add(sums[row][v], levels[v], bytes);
        }
    }
}

template <class Sum, bool IsFourBit, int Rows>
[[gnu::noinline]] void multiplyBlockTile(const BlockRows input, const BlockStrip strip, float* products) {
    constexpr int vectors = blockTileVectors;
    Floats totals[Rows][vectors];
#pragma GCC unroll 16
    for (int i = 0; i < Rows * vectors; ++i) totals[i / vectors][i % vectors] = splat(0);
    constexpr Index blockBytes = placesOf<IsFourBit>.blockBytes();
    const std::byte* ahead = strip.ahead;
    for (Index block = 0, turn = 0; block < strip.blocks; ++block) {
        if (block == turn) {
#pragma GCC unroll 17
            for (Index at = 0; at < blockBytes; at += cacheLine) __builtin_prefetch(ahead + at, 0, 2);
            ahead += blockBytes;
            turn += strip.tiles;
        }
        const BlockScale* rowScales = input.scales + block * input.rows;
        Ints sums[Rows][vectors];
#pragma GCC unroll 16
        for (int i = 0; i < Rows * vectors; ++i)
            sums[i / vectors][i % vectors] = Sum::start(rowScales[i / vectors]);
        sumBlock<Sum, IsFourBit>(input, strip, block, sums);
#pragma GCC unroll 4
        for (int v = 0; v < vectors; ++v) {
            const auto* stored = reinterpret_cast<const hwy::float16_t*>(strip.scales + block * blockBytes);
            const Floats scales = load(stored + v * lanes);
            const Floats offsets = IsFourBit ? load(stored + stripRows + v * lanes) : scales;
#pragma GCC unroll 8
            for (int row = 0; row < Rows; ++row) {
                Floats& total = totals[row][v];
                total =
                    hn::MulAdd(hn::ConvertTo(floats, Sum::total(sums[row][v])) * splat(rowScales[row].scale),
                               scales, total);
                if (IsFourBit) total = hn::MulAdd(offsets, splat(rowScales[row].sum), total);
            }
        }
    }
#pragma GCC unroll 16
    for (int i = 0; i < Rows * vectors; ++i) store(totals[i / vectors][i % vectors], products + i * lanes);
}

template <class Dot, bool IsFourBit, int Rows = blockTileRows, class... Arguments>
HWY_INLINE void multiplyBlockTileOf(Index rows, const Arguments&... arguments) {
    if (rows == Rows) return multiplyBlockTile<BlockSum<Dot, IsFourBit>, IsFourBit, Rows>(arguments...);
    if constexpr (Rows > 1) multiplyBlockTileOf<Dot, IsFourBit, Rows - 1>(rows, arguments...);
}

template <class Dot>
void multiplyBlocks(const BlockRows& input, const Tensor& weights, const ProductBlock& block) {
    constexpr Index width = blockTileVectors * lanes;
    const BlockPlaces places(weights);
    const std::byte* matrix = hostData<std::byte>(weights);
    const Index tiles = divideUp(block.rows, blockTileRows);
    const auto [minRows, tallerTiles] = std::div(block.rows, tiles);
    alignas(cacheLine) std::array<float, blockTileRows * width> products;
    for (Index done = 0; done < block.columns; done += width) {
        ProductBlock tile{0, block.firstColumn + done, std::min(width, block.columns - done), block.epilogue};
        tile.epilogue.output += done;
        const Index column = tile.firstColumn;
        BlockStrip strip{matrix + places.levels(column, 0), matrix + places.scale(column, 0), places.blocks,
                         nullptr, tiles * (stripRows / width)};
        for (Index i = 0, row = 0; i < tiles; ++i, row += tile.rows) {
            const Index turn = column % stripRows / width * tiles + i;
            strip.ahead = matrix + places.start(column + stripRows, turn * places.blocks / strip.tiles);
            tile.rows = minRows + (i < tallerTiles ? 1 : 0);
            if (places.isFourBit)
                multiplyBlockTileOf<Dot, true>(tile.rows, input.from(row), strip, products.data());
            else
                multiplyBlockTileOf<Dot, false>(tile.rows, input.from(row), strip, products.data());
            finish(products.data(), width, tile);
            tile.epilogue.output += tile.rows * tile.epilogue.stride;
        }
    }
}

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
