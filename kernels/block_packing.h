#pragma once

#include <array>

#include "kernels/packing.h"

// Language models have a few huge activations and weights, so each block of 32 columns has its own scale.
//
//   Blocks8  weight = scale * (level - 128), with a byte for each level
//   Blocks4  weight = scale * level + offset, with four bits for each
//
// Rows and columns are padded as in packing.h. A matrix is strips of 32 rows, and a strip is its blocks in
// order. A block has 4 levels of each row, then the next 4, and so on; then a Float16 scale for each row;
// then any offsets, likewise. In Blocks4 the last 16 columns are in the high bits of the first 16. A product
// so reads one stream of memory, which a core fetches much faster than several.
namespace dragoman {

inline constexpr int levelOfZero = 128;  // in Blocks8
inline constexpr Index stripRows = 32;
inline constexpr Index stripQuadBytes = stripRows * quadColumns;

/// 32 weights of one row.
struct WeightBlock {
    float scale = 0;
    float offset = 0;
    std::array<std::uint8_t, blockColumns> levels{};
};

/// Where the parts of a matrix of blocks start, in bytes.
struct BlockPlaces {
    explicit constexpr BlockPlaces(const Layout& layout)
        : isFourBit(layout.format == Format::Blocks4),
          blocks(roundUp(layout.columns, int8Block) / blockColumns) {}

    constexpr Index levelBytes() const { return stripRows * blockColumns / (isFourBit ? 2 : 1); }
    constexpr Index blockBytes() const { return levelBytes() + stripRows * (isFourBit ? 4 : 2); }

    constexpr Index start(Index row, Index block) const {
        return (row / stripRows * blocks + block) * blockBytes();
    }
    constexpr Index levels(Index row, Index block) const {
        return start(row, block) + row % stripRows * quadColumns;
    }
    constexpr Index scale(Index row, Index block) const {
        return start(row, block) + levelBytes() + 2 * (row % stripRows);
    }
    constexpr Index offset(Index row, Index block) const { return scale(row, block) + 2 * stripRows; }

    constexpr int levelIn(const std::byte* matrix, Index row, Index column) const {
        const Index stored = levelBytes() / stripRows;
        const Index own = column % blockColumns;
        const auto byte =
            static_cast<int>(matrix[levels(row, column / blockColumns) +
                                    own % stored / quadColumns * stripQuadBytes + own % quadColumns]);
        return !isFourBit ? byte : own < stored ? byte & 15 : byte >> 4;
    }

    bool isFourBit;
    Index blocks;  // of a row
};

/// How 32 activations map to signed bytes.
struct BlockScale {
    float scale = 0;
    float sum = 0;                // of the values that the bytes stand for
    std::int32_t correction = 0;  // -levelOfZero times the sum of the bytes
};

/// The nearest block of Blocks8 to at most 32 values.
WeightBlock eightBitBlockOf(std::span<const float> values);

void packBlock(const BlockPlaces& places, Index row, Index block, const WeightBlock& weights,
               std::byte* matrix);

/// The values that a row stands for.
void unpackBlocks(const BlockPlaces& places, const std::byte* matrix, Index row, std::span<float> values);

}  // namespace dragoman
