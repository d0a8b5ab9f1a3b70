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

template <class T>
__global__ void embedKernel(EmbedArguments a) {
    const Index row = blockIdx.x;
    const int column = columnOfThread();
    if (column >= a.width) return;
    const Index token = a.tokens[row];
    float value = 0;
    if (token != noToken) {
        value = toFloat(static_cast<const T*>(a.table.values)[token * a.table.stride + column]);
        if constexpr (std::is_same_v<T, std::int8_t>) value *= a.table.scaling.scales[token];
        value *= a.scale;
    }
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

}  // namespace

void embed(const Stream& stream, const EmbedOp& op) {
    const auto width = static_cast<int>(op.table.columns);
    launch(stream,
           op.table.format == Format::Int8Rows  ? embedKernel<std::int8_t>
           : op.table.format == Format::Float16 ? embedKernel<__half>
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
