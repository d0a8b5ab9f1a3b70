#include "kernels/cuda/device_code.h"

namespace dragoman::cuda {
namespace {

// Neighbouring rows mostly see the same keys, which they then find in their block's cache.
constexpr int rowsPerBlock = 4;

struct AttendArguments {
    const float* queries;
    int queryStride;
    int rows;
    const KeyRange* keys;
    const KvSlot* slots;
    const void* cache;
    int cacheStride;
    int headSize;
    float scale;
    const int* positions;
    const float* distanceBias;  // optional
    int biasReach;
    const float* distanceKeys;  // optional, with the next two
    const float* distanceValues;
    int vectorReach;
    const int* planes;  // optional, with the next two
    const int* recordStarts;
    float* recorded;
    float* output;
    int outputStride;
    int longest;
};

/// The widest load there is.
template <class T>
struct alignas(16) Chunk {
    static constexpr int size = 16 / sizeof(T);
    T values[size];
};

template <class T>
__device__ float dot(const float* query, const T* key, int size) {
    float sum = 0;
    if (size % Chunk<T>::size != 0) {
        for (int i = 0; i < size; ++i) sum += query[i] * toFloat(key[i]);
        return sum;
    }
    // Each key starts at a multiple of the head's size.
    for (int first = 0; first < size; first += Chunk<T>::size) {
        const Chunk<T> chunk = *reinterpret_cast<const Chunk<T>*>(key + first);
#pragma unroll
        for (int i = 0; i < Chunk<T>::size; ++i) sum += query[first + i] * toFloat(chunk.values[i]);
    }
    return sum;
}

__device__ int placeOfDistance(int distance, int reach) {
    return reach + (distance < -reach ? -reach : distance > reach ? reach : distance);
}

/// A warp for each row and head. Its lanes share out first the keys, and then the columns of the values.
template <class T>
__global__ void attendKernel(AttendArguments a) {
    const int lane = threadIdx.x % warpLanes;
    const int warp = threadIdx.x / warpLanes;
    const Index row = Index{blockIdx.x} * rowsPerBlock + warp;
    const int head = blockIdx.y;
    if (row >= a.rows) return;
    const int count = a.keys[row].count;
    const KvSlot* slots = a.slots + a.keys[row].first;
    const float* query = a.queries + row * a.queryStride + head * a.headSize;
    const T* keys = static_cast<const T*>(a.cache) + head * a.headSize;
    const int position = a.distanceBias != nullptr || a.distanceKeys != nullptr ? a.positions[row] : 0;
    float* weights = blockMemory + warp * a.longest;

    float peak = -FLT_MAX;
    for (int key = lane; key < count; key += warpLanes) {
        float score = dot(query, keys + Index{slots[key]} * a.cacheStride, a.headSize);
        if (a.distanceKeys != nullptr)
            score += dot(query, a.distanceKeys + placeOfDistance(key - position, a.vectorReach) * a.headSize,
                         a.headSize);
        score *= a.scale;
        if (a.distanceBias != nullptr)
            score +=
                a.distanceBias[head * (2 * a.biasReach + 1) + placeOfDistance(key - position, a.biasReach)];
        weights[key] = score;
        peak = fmaxf(peak, score);
    }
    peak = acrossWarp(peak, Largest());
    float total = 0;
    for (int key = lane; key < count; key += warpLanes) total += expf(weights[key] - peak);
    total = acrossWarp(total, Sum());
    const bool records = a.planes != nullptr && a.planes[head] >= 0 && a.recordStarts[row] >= 0;
    for (int key = lane; key < count; key += warpLanes) {
        weights[key] = expf(weights[key] - peak) / total;
        if (records) a.recorded[a.recordStarts[row] + a.planes[head] * count + key] = weights[key];
    }
    __syncwarp();

    const T* values = keys + a.cacheStride / 2;
    for (int column = lane; column < a.headSize; column += warpLanes) {
        float sum = 0;
#pragma unroll 8
        for (int key = 0; key < count; ++key)
            sum += weights[key] * toFloat(values[Index{slots[key]} * a.cacheStride + column]);
        for (int key = 0; a.distanceValues != nullptr && key < count; ++key)
            sum += weights[key] *
                   a.distanceValues[placeOfDistance(key - position, a.vectorReach) * a.headSize + column];
        a.output[row * a.outputStride + head * a.headSize + column] = sum;
    }
}

}  // namespace

void attend(const Stream& stream, const AttendOp& op) {
    const AttentionRecord record = op.record != nullptr ? *op.record : AttentionRecord{};
    const DistanceVectors vectors = op.distanceVectors != nullptr ? *op.distanceVectors : DistanceVectors{};
    const auto rows = static_cast<int>(op.keys.size());
    launch(stream, op.cache.format == Format::Float16 ? attendKernel<__half> : attendKernel<float>,
           {grid(divideUp(rows, rowsPerBlock), op.heads), rowsPerBlock * warpLanes,
            static_cast<std::size_t>(rowsPerBlock * op.longest)},
           {.queries = op.queries.data(),
            .queryStride = static_cast<int>(op.queries.columns),
            .rows = rows,
            .keys = op.keys.data(),
            .slots = op.slots.data(),
            .cache = op.cache.data(),
            .cacheStride = static_cast<int>(op.cache.columns),
            .headSize = op.headSize,
            .scale = op.scale,
            .positions = op.positions.data(),
            .distanceBias = op.distanceBias.data(),
            .biasReach = static_cast<int>(op.distanceBias.columns / 2),
            .distanceKeys = vectors.keys.data(),
            .distanceValues = vectors.values.data(),
            .vectorReach = static_cast<int>(vectors.keys.rows / 2),
            .planes = record.planes.data(),
            .recordStarts = record.starts.data(),
            .recorded = record.weights.data(),
            .output = op.output.data(),
            .outputStride = static_cast<int>(op.output.columns),
            .longest = op.longest});
}

}  // namespace dragoman::cuda
