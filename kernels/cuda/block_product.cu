#include <algorithm>

#include "kernels/cuda/device_code.h"

namespace dragoman::cuda {
namespace {

constexpr int quads = blockColumns / quadColumns;
constexpr int rowsAtOnce = 8;
constexpr int maxWarps = 16;
static_assert(stripRows == warpLanes && blockColumns == warpLanes);

/// What takes the place of a block's floats.
struct alignas(blockColumns * sizeof(float)) QuantizedBlock {
    Pack<int, quads> bytes;
    BlockScale scale;
};

/// A warp for each block of each row. What is no number spreads through the scale, to be noticed.
__global__ void quantizeBlocksKernel(BlockProduct product) {
    const int column = columnOfThread();
    if (column >= product.weights.stride) return;
    const int lane = column % warpLanes;
    float* values = product.inputs + Index{blockIdx.x} * product.weights.stride + column - lane;
    const float value = column < product.weights.depth ? values[lane] : 0;
    const float largest = acrossLanes(std::isnan(value) ? INFINITY : fabsf(value), Largest());
    const float scale = fmaxf(largest, minRange) * (1.0F / 127);
    const int level = __float2int_rn(value * (1 / scale));
    const int sum = acrossLanes(level, Sum());
    // The folds have had every lane's float.
    reinterpret_cast<std::int8_t*>(values)[lane] = static_cast<std::int8_t>(level);
    if (lane == 0)
        reinterpret_cast<QuantizedBlock*>(values)->scale = {scale, scale * static_cast<float>(sum)};
}

/// As signed bytes.
template <bool IsFourBit>
__device__ Pack<int, quads> levelsAt(const std::byte* place) {
    Pack<int, quads> levels;
#pragma unroll
    for (int quad = 0; quad < (IsFourBit ? quads / 2 : quads); ++quad) {
        const unsigned stored = *reinterpret_cast<const unsigned*>(place + quad * stripQuadBytes);
        levels[quad] = static_cast<int>(IsFourBit ? stored & 0x0F0F0F0FU : stored ^ 0x80808080U);
        if (IsFourBit) levels[quad + quads / 2] = static_cast<int>(stored >> 4U & 0x0F0F0F0FU);
    }
    return levels;
}

/// A block of threads for a few rows and one strip. Each lane has an output, and the warps take turns at the
/// weights' blocks. So a row's sums have one order, whatever rows are beside it.
template <bool IsFourBit>
__global__ void __launch_bounds__(maxWarps* warpLanes) blockProductKernel(BlockProduct product) {
    const BlockPlaces places = product.weights.blocks();
    const int lane = threadIdx.x % warpLanes;
    const int warp = threadIdx.x / warpLanes;
    const int warps = blockDim.x / warpLanes;
    const Index firstRow = Index{blockIdx.x} * rowsAtOnce;
    const int rows = min(rowsAtOnce, product.rows - static_cast<int>(firstRow));
    const Index output = blockIdx.y * stripRows + lane;
    const auto* matrix = static_cast<const std::byte*>(product.weights.values);
    const auto* inputs = reinterpret_cast<const QuantizedBlock*>(product.inputs) + firstRow * places.blocks;

    float totals[rowsAtOnce] = {};
    for (int block = warp; block < places.blocks; block += warps) {
        const Pack<int, quads> levels = levelsAt<IsFourBit>(matrix + places.levels(output, block));
        const float scale = halfAt(matrix + places.scale(output, block));
        const float offset = IsFourBit ? halfAt(matrix + places.offset(output, block)) : 0;
#pragma unroll
        for (int row = 0; row < rowsAtOnce; ++row) {
            if (row >= rows) break;
            const QuantizedBlock& input = inputs[row * places.blocks + block];
            const Pack<int, quads> bytes = input.bytes;
            int sum = 0;
#pragma unroll
            for (int quad = 0; quad < quads; ++quad) sum = __dp4a(levels[quad], bytes[quad], sum);
            totals[row] = fmaf(static_cast<float>(sum) * input.scale.scale, scale, totals[row]);
            if (IsFourBit) totals[row] = fmaf(offset, input.scale.sum, totals[row]);
        }
    }
#pragma unroll
    for (int row = 0; row < rowsAtOnce; ++row) blockMemory[row * blockDim.x + threadIdx.x] = totals[row];
    __syncthreads();
    for (int row = warp; row < rows; row += warps) {
        float total = 0;
        for (int each = 0; each < warps; ++each)
            total += blockMemory[(row * warps + each) * warpLanes + lane];
        product.sums[(firstRow + row) * product.weights.paddedOutputs + output] = total;
    }
}

}  // namespace

void run(const Stream& stream, const BlockProduct& product) {
    constexpr int minBlocksPerWarp = 4;
    const DeviceWeights& weights = product.weights;
    launch(stream, quantizeBlocksKernel, overColumns(product.rows, weights.stride), product);
    const Index threads =
        warpLanes * std::min<Index>(divideUp(weights.blocks().blocks, minBlocksPerWarp), maxWarps);
    launch(stream, weights.format == Format::Blocks4 ? blockProductKernel<true> : blockProductKernel<false>,
           {grid(divideUp(product.rows, rowsAtOnce), weights.paddedOutputs / stripRows),
            static_cast<int>(threads), static_cast<std::size_t>(rowsAtOnce * threads)},
           product);
}

}  // namespace dragoman::cuda
