#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "kernels/tensor.h"

// Both int8 formats of weights pad rows and columns with zeros to a multiple of int8Block, and hold the
// weights, then a float scale for each row, then the int32 sum of each row.
//
//   Int8Rows    row after row: for looking up single rows, and for a GPU's products.
//   Int8Panels  panels of 16 rows; in a panel, 4 columns of each row, then the next 4: for a CPU's products.
//
// Of each 8 columns, {0, 1, 4, 5} are one group and {2, 3, 6, 7} another. Rows are scaled so that in each
// group the weights of one sign sum to at most 128. A group times unsigned bytes then fits 16 bits, so AVX2
// can add two of its saturating multiply-adds before it widens them, and still equal VNNI exactly.
//
// Format::Int8 is plain bytes, for a KV cache. Its scales are a tensor of their own.
namespace dragoman {

inline constexpr Index int8Block = 64;
inline constexpr Index blockColumns = 32;
inline constexpr Index panelRows = 16;
inline constexpr Index quadColumns = 4;
inline constexpr float maxHalf = 65504;
inline constexpr float minRange = 1e-20F;  // that a scale covers

constexpr Index byteSize(const Layout& layout) {
    if (layout.format == Format::Float32) return layout.rows * layout.columns * 4;
    if (layout.format == Format::Float16) return layout.rows * layout.columns * 2;
    if (layout.format == Format::Int8) return layout.rows * layout.columns;
    if (hasBlocks(layout.format))
        return roundUp(layout.rows, int8Block) * roundUp(layout.columns, int8Block) / blockColumns *
               (layout.format == Format::Blocks8 ? blockColumns + 2 : blockColumns / 2 + 4);
    return roundUp(layout.rows, int8Block) * (roundUp(layout.columns, int8Block) + 8);
}

/// Writes whole rows, from `firstRow` on, into a matrix whose bytes start out zeroed. Nothing is ever
/// rounded to Blocks4.
void packRows(const Layout& layout, Index firstRow, std::span<const float> values, std::byte* matrix);

/// The values that one row of a matrix stands for.
void unpackRow(const Layout& layout, const std::byte* matrix, Index row, float* values);

/// The parts of an int8 matrix.
struct Int8Matrix {
    Int8Matrix(const Layout& layout, const std::byte* matrix)
        : format(layout.format),
          depth(roundUp(layout.columns, int8Block)),
          weights(reinterpret_cast<const std::int8_t*>(matrix)),
          scales(reinterpret_cast<const float*>(matrix + roundUp(layout.rows, int8Block) * depth)),
          sums(reinterpret_cast<const std::int32_t*>(scales + roundUp(layout.rows, int8Block))) {}

    Index offset(Index row, Index column) const {
        if (format == Format::Int8Rows) return row * depth + column;
        return row / panelRows * panelRows * depth + column / quadColumns * quadColumns * panelRows +
               row % panelRows * quadColumns + column % quadColumns;
    }

    Format format;
    Index depth;  // padded columns
    const std::int8_t* weights;
    const float* scales;
    const std::int32_t* sums;
};

/// How a row of activations maps to unsigned bytes: value = scale * (byte - zeroPoint).
struct RowScale {
    float scale = 1;
    std::int32_t zeroPoint = 0;

    /// For values from `lowest` <= 0 to `highest` >= 0.
    static RowScale covering(float lowest, float highest) {
        const float scale = std::max(highest - lowest, minRange) / 255;
        return {scale, static_cast<std::int32_t>(std::lrint(-lowest / scale))};
    }

    /// The product of this row and a row of weights, from the integer sum over their bytes.
    float product(std::int32_t byteProduct, const Int8Matrix& matrix, Index row) const {
        return static_cast<float>(byteProduct - zeroPoint * matrix.sums[row]) * (scale * matrix.scales[row]);
    }
};

/// The scale of a head's key or value in an Int8 cache, from its largest magnitude.
inline float headScaleFor(float largest) {
    return std::max(largest, minRange) * (1.0F / 127);
}

}  // namespace dragoman
