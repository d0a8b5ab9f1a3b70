#include "kernels/cpu/multiplier.h"

#include "kernels/cpu/onednn.h"
#include "kernels/host_backend.h"

namespace dragoman {
namespace {

constexpr Index floatBlock = 512;
// The least work, in multiply-adds, that is worth handing to another thread.
constexpr Index workGrain = 32768;

}  // namespace

void Multiplier::setOperands(const float* input, Index rows, const Norm* norm, const Tensor& weights) {
    weights_ = &weights;
    rows_ = rows;
    if (weights.format == Format::Float32 || weights.format == Format::Float16)
        prepareFloat(input, norm);
    else if (hasBlocks(weights.format))
        prepareBlocks(input, norm);
    else
        prepareInt8(input, norm);
}

void Multiplier::prepareInt8(const float* input, const Norm* norm) {
    const Index depth = weights_->columns;
    const Index padded = roundUp(depth, int8Block);
    // The extra line keeps the rows of a tile out of each other's cache sets.
    byteStride_ = padded + cacheLine;
    std::uint8_t* bytes = bytes_.reserve(roundUp(rows_, readRowsStep) * byteStride_);
    RowScale* scales = scales_.reserve(rows_);
    float* normalized = normalized_.reserve(pool_.size() * padded);
    quads_.reserve(rows_ * byteStride_ / quadColumns);
    quadLists_.reserve(rows_);
    const bool mayBeSparse = rows_ <= kernels_.maxSparseRows;
    pool_.divide(rows_, rowGrain, [&](Share share) {
        float* own = normalized + share.part * padded;
        for (Index row = share.begin; row < share.end; ++row) {
            if (norm) kernels_.normalize(input + row * depth, depth, *norm, own);
            scales[row] =
                kernels_.quantize(norm ? own : input + row * depth, depth, bytes + row * byteStride_);
            if (mayBeSparse && scales[row].zeroPoint == 0) listQuads(row);
        }
    });
    sparse_ = mayBeSparse && isSparse();
}

void Multiplier::prepareBlocks(const float* input, const Norm* norm) {
    const Index depth = weights_->columns;
    const Index padded = roundUp(depth, int8Block);
    byteStride_ = padded + cacheLine;
    auto* bytes = reinterpret_cast<std::int8_t*>(bytes_.reserve(rows_ * byteStride_));
    BlockScale* scales = blockScales_.reserve(rows_ * padded / blockColumns);
    float* normalized = normalized_.reserve(pool_.size() * padded);
    pool_.divide(rows_, rowGrain, [&](Share share) {
        float* own = normalized + share.part * padded;
        for (Index row = share.begin; row < share.end; ++row) {
            if (norm) kernels_.normalize(input + row * depth, depth, *norm, own);
            kernels_.quantizeBlocks(norm ? own : input + row * depth, depth, bytes + row * byteStride_,
                                    scales + row, rows_);
        }
    });
}

void Multiplier::listQuads(Index row) {
    std::int32_t* list = quads_.data() + row * byteStride_ / quadColumns;
    quadLists_.data()[row] = {
        list, list + kernels_.findQuads(bytes_.data() + row * byteStride_, weights_->columns, list)};
}

bool Multiplier::isSparse() const {
    Index listed = 0;
    for (Index row = 0; row < rows_; ++row) {
        if (scales_.data()[row].zeroPoint != 0) return false;
        listed += quadColumns * std::ssize(quadLists_.data()[row]);
    }
    // One row waits on memory, so nearly any weights that it can skip are a gain.
    const float limit = rows_ == 1 ? 0.8F : kernels_.sparseBelow;
    return static_cast<float>(listed) < limit * static_cast<float>(rows_ * weights_->columns);
}

void Multiplier::prepareFloat(const float* input, const Norm* norm) {
    if (weights_->format == Format::Float32) oneDnn_ = &OneDnn::instance();
    floatSums_.reserve(pool_.size() * rows_ * floatBlock);
    floatRows_ = input;
    if (!norm) return;
    const Index depth = weights_->columns;
    float* normalized = normalized_.reserve(rows_ * depth);
    pool_.divide(rows_, rowGrain, [&](Share share) {
        for (Index row = share.begin; row < share.end; ++row)
            kernels_.normalize(input + row * depth, depth, *norm, normalized + row * depth);
    });
    floatRows_ = normalized;
}

void Multiplier::compute(const ProductBlock& block, int part) const {
    if (hasBlocks(weights_->format))
        return kernels_.multiplyBlocks(
            {reinterpret_cast<const std::int8_t*>(bytes_.data()), byteStride_, blockScales_.data(), rows_},
            *weights_, block);
    if (weights_->format == Format::Int8Panels) {
        const Int8Matrix panels(*weights_, hostData<std::byte>(*weights_));
        if (sparse_) return kernels_.multiplySparse(quantizedRows(), panels, block);
        return kernels_.multiply(quantizedRows(), panels, block);
    }

    float* sums = floatSums_.data() + part * rows_ * floatBlock;
    for (Index done = 0; done < block.columns; done += floatBlock) {
        ProductBlock piece{rows_, block.firstColumn + done, std::min(floatBlock, block.columns - done),
                           block.epilogue};
        piece.epilogue.output += done;
        if (weights_->format == Format::Float16)
            kernels_.multiplyHalves(floatRows_, rows_, hostRow<std::uint16_t>(*weights_, piece.firstColumn),
                                    piece.columns, weights_->columns, sums);
        else
            oneDnn_->multiply(floatRows_, rows_, hostRow(*weights_, piece.firstColumn), piece.columns,
                              weights_->columns, sums);
        kernels_.finish(sums, piece.columns, piece);
    }
}

void Multiplier::computeColumns(Index begin, Index end, const Epilogue& epilogue) const {
    const Index grain = divideUp(workGrain, rows_ * weights_->columns * int8Block);
    pool_.divide(divideUp(end - begin, int8Block), grain, [&](Share share) {
        const Index first = begin + share.begin * int8Block;
        ProductBlock block{rows_, first, std::min(begin + share.end * int8Block, end) - first, epilogue};
        block.epilogue.output += first;
        compute(block, share.part);
    });
}

}  // namespace dragoman
