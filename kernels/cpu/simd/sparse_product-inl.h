// Products of rows that are mostly zero, as they are after a ReLU. The sums equal those of the dense product.
#if defined(DRAGOMAN_SIMD_SPARSE_PRODUCT) == defined(HWY_TARGET_TOGGLE)
#ifdef DRAGOMAN_SIMD_SPARSE_PRODUCT
#undef DRAGOMAN_SIMD_SPARSE_PRODUCT
#else
#define DRAGOMAN_SIMD_SPARSE_PRODUCT
#endif

#include "kernels/cpu/simd/int8_product-inl.h"
#include "kernels/cpu/simd/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dragoman::HWY_NAMESPACE {

inline Index findQuads(const std::uint8_t* bytes, Index count, std::int32_t* columns) {
    Index found = 0;
    Ints next = hn::ShiftLeft<2>(hn::Iota(ints, 0));
    for (Index k = 0; k < count; k += lanes * quadColumns, next += hn::Set(ints, lanes * quadColumns))
        found += append(next, loadQuads(bytes + k) != hn::Zero(ints), columns + found);
    return found;
}

/// One row times a strip of int8Block columns. `prefetch` is called with the weights of each quad.
template <class Dot, class Prefetch>
HWY_INLINE void multiplySparseRow(const QuantizedRows& row, const Int8Matrix& panels,
                                  const ProductBlock& tile, const Prefetch& prefetch) {
    constexpr int vectors = int8Block / lanes;
    const std::int8_t* strip = panels.weights + tile.firstColumn * panels.depth;
    Ints sums[1][vectors];
#pragma GCC unroll 64
    for (Ints& sum : sums[0]) sum = hn::Zero(ints);
    for (const std::int32_t k : *row.nonZeroQuads) {
        const Ints bytes = broadcastQuad(row.bytes + k);
        const std::int8_t* weights = strip + k * panelRows;
        prefetch(weights);
#pragma GCC unroll 64
        for (int v = 0; v < vectors; ++v)
            sums[0][v] = Dot::add(sums[0][v], bytes, loadQuads(weights + offsetInStrip(v, panels.depth)));
    }
    finishTile(sums, row.scales, panels, tile);
}

template <class Dot>
void multiplySparse(const QuantizedRows& input, const Int8Matrix& panels, const ProductBlock& block) {
    const Index stripBytes = int8Block * panels.depth;
    for (Index done = 0; done < block.columns; done += int8Block) {
        ProductBlock tile{1, block.firstColumn + done, std::min(int8Block, block.columns - done),
                          block.epilogue};
        tile.epilogue.output += done;
        const std::int8_t* ahead = panels.weights + (tile.firstColumn + int8Block) * panels.depth;
        const std::int8_t* aheadEnd = ahead + stripBytes;
        for (Index row = 0; row < block.rows; ++row, tile.epilogue.output += tile.epilogue.stride) {
            // Many rows between them need most of the next strip; a few need only their own lines of it.
            if (block.rows >= 8)
                multiplySparseRow<Dot>(input.from(row), panels, tile, [&](const std::int8_t*) {
                    __builtin_prefetch(ahead, 0, 2);
                    ahead = std::min(ahead + cacheLine, aheadEnd);
                });
            else
                multiplySparseRow<Dot>(input.from(row), panels, tile, [&](const std::int8_t* weights) {
                    for (Index line = 0; line < int8Block / panelRows; ++line)
                        __builtin_prefetch(weights + stripBytes + line * panelRows * panels.depth, 0, 2);
                });
        }
    }
}

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
