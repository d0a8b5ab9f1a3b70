#include "kernels/cuda/device_code.h"

namespace dragoman::cuda {
namespace {

// Neighbouring rows mostly see the same keys, which they then find in their block's cache.
constexpr int rowsPerBlock = 4;
constexpr int lanesPerValue = 8;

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
    void* output;
    Format outputFormat;
    int outputStride;
    int longest;
};

template <int N, class T>
__device__ float dot(const float* query, const T* key, int size) {
    float sum = 0;
#pragma unroll 4
    for (int first = 0; first < size; first += N) {
        const Floats<N> left = load<N>(query + first);
        const Pack<T, N> right = load<N>(key + first);
#pragma unroll
        for (int i = 0; i < N; ++i) sum += left[i] * toFloat(right[i]);
    }
    return sum;
}

template <class T, int N>
__device__ void addWeighted(float weight, const T* values, Floats<N>& sums) {
    const Pack<T, N> pack = load<N>(values);
#pragma unroll
    for (int i = 0; i < N; ++i) sums[i] += weight * toFloat(pack[i]);
}

__device__ int placeOfDistance(int distance, int reach) {
    return reach + (distance < -reach ? -reach : distance > reach ? reach : distance);
}

/// What one warp works on.
struct Query {
    Index row;
    int head;
    int position;
    int keyCount;
    const KvSlot* slots;
    float* weights;  // one for each key, in shared memory
};

/// Each lane takes whole keys.
template <class T, int N>
__device__ void weighKeys(const AttendArguments& a, const Query& query) {
    const int lane = threadIdx.x % warpLanes;
    const float* vector = a.queries + query.row * a.queryStride + query.head * a.headSize;
    const T* keys = static_cast<const T*>(a.cache) + query.head * a.headSize;
    float peak = -FLT_MAX;
    for (int key = lane; key < query.keyCount; key += warpLanes) {
        const int distance = key - query.position;
        float score = dot<N>(vector, keys + Index{query.slots[key]} * a.cacheStride, a.headSize);
        if (a.distanceKeys != nullptr)
            score += dot<N>(vector, a.distanceKeys + placeOfDistance(distance, a.vectorReach) * a.headSize,
                            a.headSize);
        score *= a.scale;
        if (a.distanceBias != nullptr)
            score +=
                a.distanceBias[query.head * (2 * a.biasReach + 1) + placeOfDistance(distance, a.biasReach)];
        query.weights[key] = score;
        peak = fmaxf(peak, score);
    }
    peak = acrossLanes(peak, Largest());
    float total = 0;
    for (int key = lane; key < query.keyCount; key += warpLanes)
        total += query.weights[key] = expf(query.weights[key] - peak);
    total = acrossLanes(total, Sum());
    const bool records = a.planes != nullptr && a.planes[query.head] >= 0 && a.recordStarts[query.row] >= 0;
    for (int key = lane; key < query.keyCount; key += warpLanes) {
        query.weights[key] /= total;
        if (records)
            a.recorded[a.recordStarts[query.row] + a.planes[query.head] * query.keyCount + key] =
                query.weights[key];
    }
}

/// Groups of lanes take turns at the values, and each lane of a group has N columns.
template <class T, int N>
__device__ void sumValues(const AttendArguments& a, const Query& query) {
    const int lane = threadIdx.x % warpLanes;
    const int group = lane / lanesPerValue;
    const T* values = static_cast<const T*>(a.cache) + a.cacheStride / 2 + query.head * a.headSize;
    for (int first = 0; first < a.headSize; first += lanesPerValue * N) {
        const int column = first + lane % lanesPerValue * N;
        const int count = column < a.headSize ? query.keyCount : 0;
        Floats<N> sums{};
#pragma unroll 4
        for (int key = group; key < count; key += warpLanes / lanesPerValue)
            addWeighted(query.weights[key], values + Index{query.slots[key]} * a.cacheStride + column, sums);
        for (int key = group; a.distanceValues != nullptr && key < count; key += warpLanes / lanesPerValue)
            addWeighted(
                query.weights[key],
                a.distanceValues + placeOfDistance(key - query.position, a.vectorReach) * a.headSize + column,
                sums);
#pragma unroll
        for (int i = 0; i < N; ++i)
            for (int distance = lanesPerValue; distance < warpLanes; distance *= 2)
                sums[i] += __shfl_xor_sync(allLanes, sums[i], distance);
        if (group > 0 || column >= a.headSize) continue;
        const Index place = query.row * a.outputStride + query.head * a.headSize + column;
        if (a.outputFormat == Format::Float16)
            store(sums, static_cast<__half*>(a.output) + place);
        else
            store(sums, static_cast<float*>(a.output) + place);
    }
}

/// A warp for each row and head.
template <class T, int N>
__global__ void attendKernel(AttendArguments a) {
    const int warp = threadIdx.x / warpLanes;
    const Index row = Index{blockIdx.x} * rowsPerBlock + warp;
    if (row >= a.rows) return;
    const Query query{row,
                      static_cast<int>(blockIdx.y),
                      a.distanceBias != nullptr || a.distanceKeys != nullptr ? a.positions[row] : 0,
                      a.keys[row].count,
                      a.slots + a.keys[row].first,
                      blockMemory + warp * a.longest};
    weighKeys<T, N>(a, query);
    __syncwarp();
    sumValues<T, N>(a, query);
}

template <int N>
auto attendKernelFor(Format cache) {
    return cache == Format::Float16 ? attendKernel<__half, N> : attendKernel<float, N>;
}

}  // namespace

void attend(const Stream& stream, const AttendOp& op) {
    const AttentionRecord record = op.record != nullptr ? *op.record : AttentionRecord{};
    const DistanceVectors vectors = op.distanceVectors != nullptr ? *op.distanceVectors : DistanceVectors{};
    const auto rows = static_cast<int>(op.keys.size());
    const bool isAligned = (op.headSize | op.queries.columns | op.output.columns) % 8 == 0;
    launch(stream, isAligned ? attendKernelFor<8>(op.cache.format) : attendKernelFor<1>(op.cache.format),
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
            .outputFormat = op.output.format,
            .outputStride = static_cast<int>(op.output.columns),
            .longest = op.longest});
}

}  // namespace dragoman::cuda
