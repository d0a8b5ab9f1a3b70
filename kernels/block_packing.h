#pragma once

#include <array>

#include "kernels/packing.h"

// Language models have a few huge activations and weights, so each block of 32 columns has its own scale.
//
//   Blocks8  weight = scale * (level - 128), with a byte for each level
//   Blocks4  weight = scale * level + offset, with four bits for each
//
// Rows and columns are padded as in packing.h. A matrix holds the levels, then the scales, then any offsets,
// each by panel and then by block. Scales and offsets are Float16, one for each row of the panel. The levels
// of a block lie as in Int8Panels, and in Blocks4 its last 16 columns are in the high bits of its first 16.
namespace dragoman {

inline constexpr int levelOfZero = 128;  // in Blocks8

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
          blocks(roundUp(layout.columns, int8Block) / blockColumns),
          blockBytes(panelRows * blockColumns / (isFourBit ? 2 : 1)),
          panels(roundUp(layout.rows, int8Block) / panelRows) {}

    constexpr Index levels(Index row, Index block) const {
        return (row / panelRows * blocks + block) * blockBytes + row % panelRows * quadColumns;
    }
    constexpr Index scale(Index row, Index block) const {
        return panels * blocks * blockBytes +
               2 * ((row / panelRows * blocks + block) * panelRows + row % panelRows);
    }
    constexpr Index offset(Index row, Index block) const {
        return scale(row, block) + 2 * panels * blocks * panelRows;
    }

    bool isFourBit;
    Index blocks;      // of a row
    Index blockBytes;  // the levels of a panel's block
    Index panels;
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
