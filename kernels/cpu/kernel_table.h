#pragma once

#include <limits>

#include "kernels/block_packing.h"
#include "kernels/cpu/instruction_set.h"
#include "kernels/ops.h"

namespace dragoman {

/// A product may read rows up to a multiple of this, and ignores what they hold.
inline constexpr Index readRowsStep = 16;

/// Rows of activations as unsigned bytes.
struct QuantizedRows {
    const std::uint8_t* bytes = nullptr;
    Index stride = 0;
    const RowScale* scales = nullptr;
    /// For a sparse product: in each row, the first columns of the quads that are not all zero.
    const std::span<const std::int32_t>* nonZeroQuads = nullptr;

    QuantizedRows from(Index row) const {
        return {bytes + row * stride, stride, scales + row, nonZeroQuads ? nonZeroQuads + row : nullptr};
    }
};

/// Rows of activations as signed bytes, with a scale for each block.
struct BlockRows {
    const std::int8_t* bytes = nullptr;
    Index stride = 0;
    const BlockScale* scales = nullptr;  // [blocks, rows]
    Index rows = 0;

    BlockRows from(Index row) const { return {bytes + row * stride, stride, scales + row, rows}; }
};

/// What happens to a product on its way out. `output` points at the first column being computed.
struct Epilogue {
    const float* bias = nullptr;  // the whole bias, or null
    Activation activation = Activation::None;
    Combine combine = Combine::Assign;
    float* output = nullptr;
    Index stride = 0;
};

/// Some output columns of a product, for all its rows. `firstColumn` is a multiple of int8Block.
struct ProductBlock {
    Index rows = 0;
    Index firstColumn = 0;
    Index columns = 0;
    Epilogue epilogue;
};

/// A routine that lists positions may write this many past the last.
inline constexpr Index listSlack = 16;

/// Some rows and heads of an AttendOp.
struct AttentionBlock {
    Index firstRow;
    Index endRow;
    Index firstHead;
    Index endHead;
};

/// One thread's working memory for attention.
struct AttentionScratch {
    float* floats;
    Index* offsets;  // one for each key

    static constexpr Index floatsFor(Index heads, Index headSize, Index keys) {
        return (roundUp(std::max(headSize, 2 * heads), 16) + 8) * roundUp(keys, 16);
    }
};

/// The vector routines of one instruction set. Each gives a row the same result whatever rows are beside it.
struct KernelTable {
    void (*normalize)(const float* input, Index count, const Norm& norm, float* output);
    RowScale (*quantize)(const float* input, Index count, std::uint8_t* bytes);
    void (*quantizeHeads)(const float* input, Index heads, Index size, std::int8_t* bytes, float* scales);
    void (*toHalf)(const float* input, Index count, std::uint16_t* halves);

    void (*multiply)(const QuantizedRows& input, const Int8Matrix& panels, const ProductBlock& block);
    void (*multiplySparse)(const QuantizedRows& input, const Int8Matrix& panels, const ProductBlock& block);
    /// Lists the first columns of the quads that are not all zero, and returns how many there are.
    Index (*findQuads)(const std::uint8_t* bytes, Index count, std::int32_t* columns);
    /// The share of such quads below which a sparse product of many rows is the faster.
    float sparseBelow;
    /// With more rows than this, a dense product is the faster however many quads are zero.
    Index maxSparseRows = std::numeric_limits<Index>::max();
    /// The logits of the first `count` tokens, for one row and an Int8Rows matrix. The rest are to come next.
    void (*multiplyChosen)(const QuantizedRows& input, const Int8Matrix& matrix, const float* bias,
                           std::span<const TokenId> tokens, Index count, float* logits);
    /// sums[rows, columns] = input[rows, depth] * weights[columns, depth]'
    void (*multiplyHalves)(const float* input, Index rows, const std::uint16_t* weights, Index columns,
                           Index depth, float* sums);
    /// The scales are `stride` apart.
    void (*quantizeBlocks)(const float* input, Index count, std::int8_t* bytes, BlockScale* scales,
                           Index stride);
    void (*multiplyBlocks)(const BlockRows& input, const Tensor& weights, const ProductBlock& block);
    /// Applies the epilogue to sums that were computed elsewhere.
    void (*finish)(const float* sums, Index stride, const ProductBlock& block);

    void (*attend)(const AttendOp& op, const AttentionBlock& block, const AttentionScratch& scratch);
    /// One row of a RecurOp. `previous` may be null.
    void (*recur)(const float* input, Index width, const float* previous, float* cell, float* output);

    void (*softCap)(float* values, Index count, float cap);
    float (*maximum)(const float* values, Index count);
    /// The sum of e^(value - shift).
    float (*sumExp)(const float* values, Index count, float shift);
    /// Lists the positions of the values that reach a finite `threshold`, and returns how many there are.
    Index (*findAtLeast)(const float* values, Index count, float threshold, std::int32_t* positions);
};

const KernelTable& kernelsFor(InstructionSet set, Multipliers multipliers = integerMultipliers());

}  // namespace dragoman
