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

/// RowScale::product() for a vector of columns.
HWY_INLINE Floats rescale(Ints sums, const RowScale& row, const Int8Matrix& panels, Index column) {
    const Ints centred = sums - hn::Set(ints, row.zeroPoint) * hn::LoadU(ints, panels.sums + column);
    return hn::ConvertTo(floats, centred) * (splat(row.scale) * load(panels.scales + column));
}

inline void rescaleSums(const std::int32_t* sums, const RowScale& row, const Int8Matrix& panels, Index first,
                        Index count, float* products) {
    for (Index i = 0; i < count; i += lanes)
        store(rescale(hn::LoadU(ints, sums + i), row, panels, first + i), products + i);
}

template <class Dot>
constexpr Index tileColumns = Dot::tileVectors* lanes;

/// Computes `Rows` rows of one strip of columns in registers. Meanwhile it prefetches `Lines` cache lines a
/// step from `ahead` on, because weights come from far memory and the hardware stops at each page's end.
template <class Dot, int Rows, int Lines>
void multiplyTile(const QuantizedRows& input, const Int8Matrix& panels, Index column,
                  const std::int8_t* ahead, float* results) {
    constexpr int vectors = Dot::tileVectors;
    const Index depth = panels.depth;
    const std::int8_t* weights = panels.weights + column * depth;
    Ints sums[Rows][vectors];
#pragma GCC unroll 64
    for (int i = 0; i < Rows * vectors; ++i) sums[i / vectors][i % vectors] = hn::Zero(ints);

    // Where the registers allow it, a round takes two quads of each row.
    constexpr int quads = requires {
        &Dot::addTwo;
    }
    ? 2 : 1;
    for (Index k = 0; k < depth;
         k += quads * quadColumns, weights += quads * cacheLine, ahead += quads * cacheLine) {
        Ints strip[vectors][quads];
#pragma GCC unroll 16
        for (int v = 0; v < vectors; ++v)
            for (int q = 0; q < quads; ++q)
                strip[v][q] = loadQuads(weights + v * lanes / panelRows * panelRows * depth +
                                        v * lanes % panelRows * quadColumns + q * cacheLine);
        for (int line = 0; line < Lines; ++line)
            for (int q = 0; q < quads; ++q)
                __builtin_prefetch(ahead + line * panelRows * depth + q * cacheLine, 0, 2);
#pragma GCC unroll 8
        for (int row = 0; row < Rows; ++row) {
            const std::uint8_t* bytes = input.bytes + row * input.stride + k;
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

#pragma GCC unroll 64
    for (int i = 0; i < Rows * vectors; ++i)
        store(rescale(sums[i / vectors][i % vectors], input.scales[i / vectors], panels,
                      column + i % vectors * lanes),
              results + i * lanes);
}

template <class Dot, int Lines, int Rows = Dot::tileRows, class... Arguments>
HWY_INLINE void multiplyTileOf(Index rows, const Arguments&... arguments) {
    if (rows == Rows) return multiplyTile<Dot, Rows, Lines>(arguments...);
    if constexpr (Rows > 1) multiplyTileOf<Dot, Lines, Rows - 1>(rows, arguments...);
}

template <class Dot>
void multiply(const QuantizedRows& input, const Int8Matrix& panels, const ProductBlock& block) {
    constexpr Index width = tileColumns<Dot>;
    constexpr int stripPanels = width / panelRows;
    const Index tiles = divideUp(block.rows, Dot::tileRows);
    alignas(cacheLine) std::array<float, Dot::tileRows * width> results;

    for (Index done = 0; done < block.columns; done += width) {
        const Index column = block.firstColumn + done;
        const std::int8_t* nextStrip = panels.weights + (column + width) * panels.depth;
        for (Index tile = 0, row = 0; tile < tiles; ++tile) {
            // Rows are spread evenly: a last tile of one row would leave the multipliers waiting.
            const Index rows = block.rows / tiles + (tile < block.rows % tiles ? 1 : 0);
            const QuantizedRows part = input.from(row);
            // With many rows, each tile fetches one panel of the next strip. With few, memory is the limit,
            // and the first tile fetches all of it.
            if (tiles >= stripPanels)
                multiplyTileOf<Dot, 1>(rows, part, panels, column,
                                       nextStrip + tile % stripPanels * panelRows * panels.depth,
                                       results.data());
            else
                multiplyTileOf<Dot, stripPanels>(rows, part, panels, column, nextStrip, results.data());

            ProductBlock finished{rows, column, std::min(width, block.columns - done), block.epilogue};
            finished.epilogue.output += row * block.epilogue.stride + done;
            finish(results.data(), width, finished);
            row += rows;
        }
    }
}

template <class Dot>
std::int32_t dot(const std::uint8_t* bytes, const std::int8_t* weights, Index depth) {
    Ints sum = hn::Zero(ints);
    for (Index k = 0; k < depth; k += lanes * quadColumns)
        sum = Dot::add(sum, loadQuads(bytes + k), loadQuads(weights + k));
    return hn::GetLane(hn::SumOfLanes(ints, sum));
}

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
