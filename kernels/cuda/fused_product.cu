#include <algorithm>
#include <bit>

#include "kernels/cuda/row_stages.h"

namespace dragoman::cuda {
namespace {

// Each block prepares the inputs for itself, in shared memory. A group of its lanes then takes one output at
// a time, and reads that output's weights once for all rows.
constexpr int fusedThreads = 256;
// So many run at once. More would only prepare the inputs more often.
constexpr int blocksPerMultiprocessor = 3;
constexpr int loadsInFlight = 4;  // of a lane
constexpr int headerFloats = foldFloats + maxFusedRows * sizeof(RowScale) / sizeof(float);
constexpr int maxInputBytes = maxSharedBytes - headerFloats * sizeof(float);

/// The widest load there is.
using Chunk = Pack<int, 4>;

struct FusedArguments {
    FusedProduct product;
    int rowsPerBlock;  // a power of two
    int groupLanes;    // likewise, and at least maxFusedRows
};

template <class T>
using SumOf = std::conditional_t<std::is_same_v<T, std::int8_t>, int, float>;

template <class T>
__device__ SumOf<T> addProducts(const Chunk& a, const Chunk& b, SumOf<T> sum) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        if constexpr (std::is_same_v<T, std::int8_t>) {
            sum = __dp4a(a[i], b[i], sum);
        } else if constexpr (std::is_same_v<T, __half>) {
            const float2 left = unpackHalves(a[i]);
            const float2 right = unpackHalves(b[i]);
            sum = sum + left.x * right.x + left.y * right.y;
        } else {
            sum += __int_as_float(a[i]) * __int_as_float(b[i]);
        }
    }
    return sum;
}

/// A team for each row. Those beyond the last row have no columns, and only keep step at the barriers.
template <class T>
__device__ void prepareInputs(const FusedArguments& a, int firstRow, int rows, RowScale* scales, T* inputs) {
    const FusedProduct& product = a.product;
    const int teamSize = fusedThreads / a.rowsPerBlock;
    const int own = threadIdx.x / teamSize;
    const int row = firstRow + min(own, rows - 1);
    const int depth = product.weights.depth;
    const RowTeam<4> team{{static_cast<int>(threadIdx.x) % teamSize, teamSize}, own < rows ? depth : 0};
    const MatrixRow source(product.input, row);
    const auto valuesAt = [&](int column) {
        return product.input.element == Element::Float16 ? source.readAs<__half, 4>(column)
                                                         : source.readAs<float, 4>(column);
    };
    const RowScale scale = prepareRow(team, valuesAt, product.norm,
                                      blockIdx.x == 0 ? rowOf(product.norm.output, row, depth) : nullptr,
                                      inputs + own * product.weights.stride);
    if (team.index == 0) scales[own] = scale;
}

/// Lane r of the group gets the sum of row r. The padding of int8 inputs is never written, but meets zeros.
template <class T>
__device__ SumOf<T> sumOfOwnRow(const Chunk* weights, const Chunk* inputs, int chunks, int rows, int lanes) {
    const int lane = threadIdx.x % lanes;
    SumOf<T> sums[maxFusedRows] = {};
    for (int first = lane; first < chunks; first += loadsInFlight * lanes) {
        Chunk loaded[loadsInFlight];
#pragma unroll
        for (int i = 0; i < loadsInFlight; ++i) loaded[i] = weights[min(first + i * lanes, chunks - 1)];
#pragma unroll
        for (int row = 0; row < maxFusedRows; ++row) {
            if (row >= rows) break;
#pragma unroll
            for (int i = 0; i < loadsInFlight; ++i) {
                if (first + i * lanes >= chunks) break;
                const Chunk input = inputs[row * chunks + first + i * lanes];
                sums[row] = addProducts<T>(loaded[i], input, sums[row]);
            }
        }
    }
    SumOf<T> own = 0;
#pragma unroll
    for (int row = 0; row < maxFusedRows; ++row) {
        if (row >= rows) break;
        const SumOf<T> total = acrossLanes(sums[row], Sum(), lanes);
        if (lane == row) own = total;
    }
    return own;
}

template <class T>
__global__ void __launch_bounds__(fusedThreads, blocksPerMultiprocessor)
    fusedProductKernel(FusedArguments a) {
    const DeviceWeights& weights = a.product.weights;
    const int firstRow = blockIdx.y * a.rowsPerBlock;
    const int rows = min(a.rowsPerBlock, a.product.rows - firstRow);
    auto* scales = reinterpret_cast<RowScale*>(blockMemory + foldFloats);
    auto* inputs = reinterpret_cast<T*>(blockMemory + headerFloats);
    prepareInputs(a, firstRow, rows, scales, inputs);
    __syncthreads();

    const int groups = fusedThreads / a.groupLanes;
    const int group = threadIdx.x / a.groupLanes;
    const int lane = threadIdx.x % a.groupLanes;
    const int chunks = weights.stride * sizeof(T) / sizeof(Chunk);
    for (int first = blockIdx.x * groups; first < weights.outputs; first += gridDim.x * groups) {
        // A group beyond the last output still has to take part in its warp's shuffles.
        const int output = min(first + group, weights.outputs - 1);
        const Pack<SumOf<T>, 1> sum{
            {sumOfOwnRow<T>(static_cast<const Chunk*>(weights.values) + Index{output} * chunks,
                            reinterpret_cast<const Chunk*>(inputs), chunks, rows, a.groupLanes)}};
        if (lane >= rows || first + group != output) continue;
        const Epilogue& epilogue = a.product.epilogue;
        const Floats<1> value = scaled(sum, scales[lane], weights.scaling, output);
        storeFinished(finished(value, epilogue, firstRow + lane, output), epilogue, firstRow + lane, output);
    }
}

int rowBytesOf(const DeviceWeights& weights) {
    return weights.stride * valueBytes(weights.format);
}

}  // namespace

bool canFuse(Index rows, const DeviceWeights& weights) {
    return rows <= maxFusedRows && !hasBlocks(weights.format) && weights.depth % 8 == 0 &&
           rowBytesOf(weights) <= maxInputBytes;
}

void run(const Stream& stream, const FusedProduct& product) {
    const DeviceWeights& weights = product.weights;
    const unsigned rowBytes = rowBytesOf(weights);
    const auto rowsPerBlock = static_cast<int>(std::min(std::bit_ceil(static_cast<unsigned>(product.rows)),
                                                        std::bit_floor(maxInputBytes / rowBytes)));
    const int lanes = std::clamp(static_cast<int>(std::bit_ceil(rowBytes / sizeof(Chunk) / loadsInFlight)),
                                 maxFusedRows, warpLanes);
    launch(stream,
           weights.format == Format::Int8Rows  ? fusedProductKernel<std::int8_t>
           : weights.format == Format::Float16 ? fusedProductKernel<__half>
                                               : fusedProductKernel<float>,
           {grid(std::min<Index>(divideUp(weights.outputs, fusedThreads / lanes),
                                 stream.multiprocessors() * blocksPerMultiprocessor),
                 divideUp(product.rows, rowsPerBlock)),
            fusedThreads, headerFloats + rowsPerBlock * rowBytes / sizeof(float)},
           {product, rowsPerBlock, lanes});
}

}  // namespace dragoman::cuda
