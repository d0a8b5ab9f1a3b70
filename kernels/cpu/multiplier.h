#pragma once

#include "kernels/cpu/kernel_table.h"
#include "kernels/cpu/scratch.h"
#include "kernels/cpu/thread_pool.h"

namespace dragoman {

class OneDnn;

/// Multiplies rows by a weight matrix in any precision. The rows are normalised and quantised once; the
/// pool's threads then compute blocks of output columns.
class Multiplier {
public:
    Multiplier(const KernelTable& kernels, ThreadPool& pool) : kernels_(kernels), pool_(pool) {}

    void setOperands(const float* input, Index rows, const Norm* norm, const Tensor& weights);
    /// Keeps the rows, for other weights of the same format and depth.
    void setWeights(const Tensor& weights) { weights_ = &weights; }

    /// Threads may call this at once, each with its own `part` of the pool.
    void compute(const ProductBlock& block, int part) const;

    /// The output columns [begin, end), shared over the pool. `begin` is a multiple of int8Block, and the
    /// epilogue's output is at column 0.
    void computeColumns(Index begin, Index end, const Epilogue& epilogue) const;
    void computeAll(const Epilogue& epilogue) const { computeColumns(0, weights_->rows, epilogue); }

    QuantizedRows quantizedRows() const {
        return {bytes_.data(), byteStride_, scales_.data(), sparse_ ? quadLists_.data() : nullptr};
    }

private:
    void prepareInt8(const float* input, const Norm* norm);
    void prepareBlocks(const float* input, const Norm* norm);
    void prepareFloat(const float* input, const Norm* norm);
    void listQuads(Index row);
    bool isSparse() const;

    const KernelTable& kernels_;
    ThreadPool& pool_;
    const OneDnn* oneDnn_ = nullptr;
    const Tensor* weights_ = nullptr;
    Index rows_ = 0;
    const float* floatRows_ = nullptr;
    Index byteStride_ = 0;
    Scratch<std::uint8_t> bytes_;
    Scratch<RowScale> scales_;
    Scratch<BlockScale> blockScales_;
    bool sparse_ = false;
    Scratch<std::int32_t> quads_;
    Scratch<std::span<const std::int32_t>> quadLists_;
    Scratch<float> normalized_;
    Scratch<float> floatSums_;
};

/// Below this many rows, a pass over each row costs less than sharing it out.
inline constexpr Index rowGrain = 8;

}  // namespace dragoman
