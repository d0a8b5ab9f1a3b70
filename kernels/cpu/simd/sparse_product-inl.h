// Products of rows that are mostly zero, as they are after a ReLU. The sums equal those of the dense product.
#if defined(DRAGOMAN_SIMD_SPARSE_PRODUCT) == defined(HWY_TARGET_TOGGLE)
#ifdef DRAGOMAN_SIMD_SPARSE_PRODUCT
#undef DRAGOMAN_SIMD_SPARSE_PRODUCT
#else
#define DRAGOMAN_SIMD_SPARSE_PRODUCT
#endif

#include "kernels/cpu/simd/int8_product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dragoman::HWY_NAMESPACE {

inline Index findQuads(const std::uint8_t* bytes, Index count, std::int32_t* columns) {
    Index found = 0;
    for (Index k = 0; k < count; k += quadColumns) {
        std::int32_t quad = 0;
        std::memcpy(&quad, bytes + k, sizeof quad);
        columns[found] = static_cast<std::int32_t>(k);
        found += quad != 0 ? 1 : 0;
    }
    return found;
}

/// One row times a strip of int8Block columns. `prefetch` is called with the weights of each quad.
template <class Dot, class Prefetch>
HWY_INLINE void multiplySparseRow(const QuantizedRows& row, const Int8Matrix& panels, Index column,
                                  const Prefetch& prefetch, float* results) {
    constexpr int vectors = int8Block / lanes;
    const Index panelBytes = panelRows * panels.depth;
    const std::int8_t* strip = panels.weights + column * panels.depth;
    Ints sums[vectors];
#pragma GCC unroll 64
    for (Ints& sum : sums) sum = hn::Zero(ints);
    for (const std::int32_t k : *row.nonZeroQuads) {
        const Ints bytes = broadcastQuad(row.bytes + k);
        const std::int8_t* weights = strip + k * panelRows;
        prefetch(weights);
#pragma GCC unroll 64
        for (int v = 0; v < vectors; ++v)
            sums[v] = Dot::add(sums[v], bytes,
                               loadQuads(weights + v * lanes / panelRows * panelBytes +
                                         v * lanes % panelRows * quadColumns));
    }
#pragma GCC unroll 64
    for (int v = 0; v < vectors; ++v)
        store(rescale(sums[v], *row.scales, panels, column + v * lanes), results + v * lanes);
}

template <class Dot>
void multiplySparse(const QuantizedRows& input, const Int8Matrix& panels, const ProductBlock& block) {
    const Index stripBytes = int8Block * panels.depth;
    alignas(cacheLine) std::array<float, int8Block> results;
    for (Index done = 0; done < block.columns; done += int8Block) {
        const Index column = block.firstColumn + done;
        const std::int8_t* ahead = panels.weights + (column + int8Block) * panels.depth;
        const std::int8_t* aheadEnd = ahead + stripBytes;
        for (Index row = 0; row < block.rows; ++row) {
            // Many rows between them need most of the next strip; a few need only their own lines of it.
            if (block.rows >= 8)
                multiplySparseRow<Dot>(
                    input.from(row), panels, column,
                    [&](const std::int8_t*) {
                        __builtin_prefetch(ahead, 0, 2);
                        ahead = std::min(ahead + cacheLine, aheadEnd);
                    },
                    results.data());
            else
                multiplySparseRow<Dot>(
                    input.from(row), panels, column,
                    [&](const std::int8_t* weights) {
                        for (Index line = 0; line < int8Block / panelRows; ++line)
                            __builtin_prefetch(weights + stripBytes + line * panelRows * panels.depth, 0, 2);
                    },
                    results.data());
            ProductBlock finished{1, column, std::min(int8Block, block.columns - done), block.epilogue};
            finished.epilogue.output += row * block.epilogue.stride + done;
            finish(results.data(), int8Block, finished);
        }
    }
}

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
