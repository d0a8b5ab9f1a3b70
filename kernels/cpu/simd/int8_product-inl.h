// Products of quantised rows and int8 panels, for any version of the byte dot product.
#if defined(DRAGOMAN_SIMD_INT8_PRODUCT) == defined(HWY_TARGET_TOGGLE)
#ifdef DRAGOMAN_SIMD_INT8_PRODUCT
#undef DRAGOMAN_SIMD_INT8_PRODUCT
#else
#define DRAGOMAN_SIMD_INT8_PRODUCT
#endif

#include "kernels/cpu/simd/epilogue-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dragoman::HWY_NAMESPACE {

HWY_INLINE Ints loadQuads(const void* bytes) {
    Ints quads;
    std::memcpy(&quads.raw, bytes, sizeof quads.raw);
    return quads;
}

HWY_INLINE Ints broadcastQuad(const std::uint8_t* bytes) {
    std::int32_t quad = 0;
    std::memcpy(&quad, bytes, sizeof quad);
    return hn::Set(ints, quad);
}

/// Keeps a pointer in a register of its own, where GCC would work it out again in each round of a loop.
template <class T>
HWY_INLINE T* opaque(T* pointer) {
    asm("" : "+r"(pointer));
    return pointer;
}

/// Where the weights of the `vector`th lot of columns start in a strip of panels.
constexpr Index offsetInStrip(int vector, Index depth) {
    return vector * lanes / panelRows * panelRows * depth + vector * lanes % panelRows * quadColumns;
}

/// For a Dot with a tile of its own: one panel, and where to prefetch from meanwhile.
struct Panel {
    const std::int8_t* weights;
    const std::int32_t* sums;
    Index depth;
    const std::int8_t* ahead;
};

// clang-format off
template <class Dot> concept SumsPanels = requires { &Dot::template sumPanel<1>; };
template <class Dot> concept TakesTwoQuads = requires { &Dot::addTwo; };
template <class Dot> concept Shifts = requires { &Dot::addPanel; };
// clang-format on

/// Prefetches `Lines` panels' cache lines for one quad of columns, because weights come from far memory and
/// the hardware stops at each page's end.
template <int Lines>
HWY_INLINE void prefetchQuad(const std::int8_t* ahead, Index depth) {
    for (int line = 0; line < Lines; ++line) __builtin_prefetch(ahead + line * panelRows * depth, 0, 2);
}

/// The integer sums of `Rows` rows and the strip of columns at `weights`, in registers.
template <class Dot, int Rows, int Lines>
HWY_INLINE void sumTile(const QuantizedRows& input, const std::int8_t* weights, Index depth,
                        const std::int8_t* ahead, Ints (&sums)[Rows][Dot::tileVectors]) {
    constexpr int vectors = Dot::tileVectors;
    // Where the registers allow it, a round takes two quads of each row.
    constexpr int quads = TakesTwoQuads<Dot> ? 2 : 1;
    std::array<const std::uint8_t*, Rows> rows;
#pragma GCC unroll 8
    for (int row = 0; row < Rows; ++row) rows[row] = opaque(input.bytes + row * input.stride);
    for (Index k = 0; k < depth;
         k += quads * quadColumns, weights += quads * cacheLine, ahead += quads * cacheLine) {
        Ints strip[vectors][quads];
#pragma GCC unroll 16
        for (int v = 0; v < vectors; ++v)
            for (int q = 0; q < quads; ++q)
                strip[v][q] = loadQuads(weights + offsetInStrip(v, depth) + q * cacheLine);
        for (int q = 0; q < quads; ++q) prefetchQuad<Lines>(ahead + q * cacheLine, depth);
#pragma GCC unroll 8
        for (int row = 0; row < Rows; ++row) {
            const std::uint8_t* bytes = rows[row] + k;
#pragma GCC unroll 16
            for (int v = 0; v < vectors; ++v) {
                if constexpr (quads == 2)
                    sums[row][v] = Dot::addTwo(sums[row][v], broadcastQuad(bytes), strip[v][0],
                                               broadcastQuad(bytes + quadColumns), strip[v][1]);
                else
                    sums[row][v] = Dot::add(sums[row][v], broadcastQuad(bytes), strip[v][0]);
            }
        }
    }
}

/// sumTile() for a Dot that shifts.
template <class Dot, int Rows, int Lines>
HWY_INLINE void sumShiftedTile(const QuantizedRows& input, const std::int8_t* weights, Index depth,
                               const std::int8_t* ahead, Ints (&sums)[Rows][2]) {
    typename Dot::ShiftedSum shifted[Rows];
    for (Index k = 0; k < depth; k += 2 * quadColumns, weights += 2 * cacheLine, ahead += 2 * cacheLine) {
        for (int q = 0; q < 2; ++q) prefetchQuad<Lines>(ahead + q * cacheLine, depth);
#pragma GCC unroll 8
        for (int row = 0; row < Rows; ++row) {
            const std::uint8_t* bytes = input.bytes + row * input.stride + k;
            Dot::addPanel(sums[row][0], shifted[row], broadcastQuad(bytes),
                          broadcastQuad(bytes + quadColumns), weights);
        }
    }
#pragma GCC unroll 8
    for (int row = 0; row < Rows; ++row) sums[row][1] = shifted[row].total();
}

/// Computes `Rows` rows of one strip of columns, and meanwhile prefetches from `ahead` on.
template <class Dot, int Rows, int Lines>
void multiplyTile(const QuantizedRows& input, const Int8Matrix& panels, const ProductBlock& tile,
                  const std::int8_t* ahead) {
    constexpr int vectors = Dot::tileVectors;
    const std::int8_t* weights = panels.weights + tile.firstColumn * panels.depth;
    Ints sums[Rows][vectors];
#pragma GCC unroll 64
    for (int i = 0; i < Rows * vectors; ++i) sums[i / vectors][i % vectors] = hn::Zero(ints);
    if constexpr (SumsPanels<Dot>)
        Dot::sumPanel(input, {weights, panels.sums + tile.firstColumn, panels.depth, ahead}, sums);
    else if constexpr (Shifts<Dot>)
        sumShiftedTile<Dot, Rows, Lines>(input, weights, panels.depth, ahead, sums);
    else
        sumTile<Dot, Rows, Lines>(input, weights, panels.depth, ahead, sums);
    finishTile(sums, input.scales, panels, tile);
}

template <class Dot, int Lines, int Rows = Dot::tileRows, class... Arguments>
HWY_INLINE void multiplyTileOf(Index rows, const Arguments&... arguments) {
    if (rows == Rows) return multiplyTile<Dot, Rows, Lines>(arguments...);
    if constexpr (Rows > 1) multiplyTileOf<Dot, Lines, Rows - 1>(rows, arguments...);
}

template <class Dot>
void multiply(const QuantizedRows& input, const Int8Matrix& panels, const ProductBlock& block) {
    if constexpr (Shifts<Dot>)
        if (panels.depth > Dot::maxShiftedDepth) return multiply<typename Dot::PairDot>(input, panels, block);
    constexpr Index width = Dot::tileVectors * lanes;
    constexpr int stripPanels = width / panelRows;
    const Index tiles = divideUp(block.rows, Dot::tileRows);
    // Rows are spread evenly: a last tile of one row would leave the multipliers waiting.
    const auto [minRows, tallerTiles] = std::div(block.rows, tiles);

    for (Index done = 0; done < block.columns; done += width) {
        ProductBlock tile{0, block.firstColumn + done, std::min(width, block.columns - done), block.epilogue};
        tile.epilogue.output += done;
        const std::int8_t* nextStrip = panels.weights + (tile.firstColumn + width) * panels.depth;
        for (Index i = 0, row = 0; i < tiles; ++i) {
            tile.rows = minRows + (i < tallerTiles ? 1 : 0);
            // With many rows, each tile fetches one panel of the next strip. With few, memory is the limit,
            // and the first tile fetches all of it.
            if (tiles >= stripPanels)
                multiplyTileOf<Dot, 1>(tile.rows, input.from(row), panels, tile,
                                       nextStrip + i % stripPanels * panelRows * panels.depth);
            else
                multiplyTileOf<Dot, stripPanels>(tile.rows, input.from(row), panels, tile, nextStrip);
            row += tile.rows;
            tile.epilogue.output += tile.rows * tile.epilogue.stride;
        }
    }
}

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
