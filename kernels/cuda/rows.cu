#include "kernels/cuda/device_code.h"

namespace dragoman::cuda {
namespace {

struct EmbedArguments {
    DeviceWeights table;
    int width;
    const TokenId* tokens;
    float scale;
    const float* positionTable;
    const int* positions;
    float* output;
};

/// T is std::byte for blocks.
template <class T>
__device__ float weightAt(const DeviceWeights& weights, Index row, int column) {
    const T* matrix = static_cast<const T*>(weights.values);
    if constexpr (std::is_same_v<T, std::byte>) {
        const BlockPlaces places = weights.blocks();
        const Index block = column / blockColumns;
        const float scale = halfAt(matrix + places.scale(row, block));
        return scale * static_cast<float>(places.levelIn(matrix, row, column)) +
               (places.isFourBit ? halfAt(matrix + places.offset(row, block)) : -levelOfZero * scale);
    } else {
        const float value = toFloat(matrix[row * weights.stride + column]);
        return std::is_same_v<T, std::int8_t> ? value * weights.scaling.scales[row] : value;
    }
}

template <class T>
__global__ void embedKernel(EmbedArguments a) {
    const Index row = blockIdx.x;
    const int column = columnOfThread();
    if (column >= a.width) return;
    const Index token = a.tokens[row];
    float value = token == noToken ? 0 : weightAt<T>(a.table, token, column) * a.scale;
    if (a.positionTable != nullptr) value += a.positionTable[Index{a.positions[row]} * a.width + column];
    a.output[row * a.width + column] = value;
}

struct RecurArguments {
    const float* input;
    int rows;
    int width;
    const KvSlot* previous;
    const KvSlot* slots;
    float* cells;
    float* output;
};

/// Rows that follow on each other are all done by the threads of the first.
__global__ void recurKernel(RecurArguments a) {
    const auto followsOn = [&](Index row) {
        return row > 0 && row < a.rows && a.previous[row] != noKvSlot && a.previous[row] == a.slots[row - 1];
    };
    Index row = blockIdx.x;
    const int column = columnOfThread();
    if (column >= a.width || a.slots[row] == noKvSlot || followsOn(row)) return;
    float cell = a.previous[row] == noKvSlot ? 0 : a.cells[Index{a.previous[row]} * a.width + column];
    do {
        const float* input = a.input + row * 2 * a.width + column;
        const float gate = 1 / (1 + expf(-input[a.width]));
        cell = gate * cell + (1 - gate) * input[0];
        a.cells[Index{a.slots[row]} * a.width + column] = cell;
        a.output[row * a.width + column] += cell < 0 ? 0 : cell;
    } while (followsOn(++row));
}

struct RotateArguments {
    float* values;
    int stride;
    const int* positions;
    int heads;
    int headSize;
    const float* table;
    bool pairsNeighbours;
    const float* queryGain;  // optional, with the next
    const float* keyGain;
    float epsilon;
    bool normalizesFirst;
};

/// A warp for each row and head, whose lanes take turns at the pairs. Turning keeps a head's length, so one
/// sum serves a norm on either side of it.
__global__ void rotateKernel(RotateArguments a) {
    const Index row = blockIdx.x;
    const int head = blockIdx.y;
    const int pairs = a.headSize / 2;
    float* values = a.values + row * a.stride + head * a.headSize;
    const float* cosines = a.table + Index{a.positions[row]} * a.headSize;
    const float* gain = head < a.heads ? a.queryGain : a.keyGain;
    float factor = 1;
    if (gain != nullptr) {
        float squares = 0;
        for (int i = threadIdx.x; i < a.headSize; i += warpLanes) squares += values[i] * values[i];
        factor = 1 / sqrtf(acrossLanes(squares, Sum()) / static_cast<float>(a.headSize) + a.epsilon);
    }
    const auto scaleAt = [&](int i, bool isFirst) {
        return gain != nullptr && isFirst == a.normalizesFirst ? factor * gain[i] : 1;
    };
    for (int pair = threadIdx.x; pair < pairs; pair += warpLanes) {
        const int i = a.pairsNeighbours ? 2 * pair : pair;
        const int j = i + (a.pairsNeighbours ? 1 : pairs);
        const float first = values[i] * scaleAt(i, true);
        const float second = values[j] * scaleAt(j, true);
        values[i] = (first * cosines[pair] - second * cosines[pairs + pair]) * scaleAt(i, false);
        values[j] = (second * cosines[pair] + first * cosines[pairs + pair]) * scaleAt(j, false);
    }
}

}  // namespace

void rotate(const Stream& stream, const RotaryOp& op) {
    launch(stream, rotateKernel, {grid(std::ssize(op.positions), op.heads + op.kvHeads), warpLanes},
           {op.values.data(), static_cast<int>(op.values.columns), op.positions.data(), op.heads,
            static_cast<int>(op.table.columns), op.table.data(), op.pairsNeighbours, op.queryNorm.gain.data(),
            op.keyNorm.gain.data(), op.queryNorm.epsilon, op.normalizesFirst});
}

void embed(const Stream& stream, const EmbedOp& op) {
    const auto width = static_cast<int>(op.table.columns);
    launch(stream,
           hasBlocks(op.table.format)            ? embedKernel<std::byte>
           : op.table.format == Format::Int8Rows ? embedKernel<std::int8_t>
           : op.table.format == Format::Float16  ? embedKernel<__half>
                                                 : embedKernel<float>,
           overColumns(std::ssize(op.tokens), width),
           {DeviceWeights(op.table), width, op.tokens.data(), op.scale, op.positionTable.data(),
            op.positions.data(), op.output.data()});
}

void recur(const Stream& stream, const RecurOp& op) {
    const auto rows = static_cast<int>(op.slots.size());
    const auto width = static_cast<int>(op.cells.columns);
    launch(stream, recurKernel, overColumns(rows, width),
           {op.input.data(), rows, width, op.previous.data(), op.slots.data(), op.cells.data(),
            op.output.data()});
}

}  // namespace dragoman::cuda
