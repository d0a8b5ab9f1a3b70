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
    const int* planes;  // optional, with the next three
    const int* recordStarts;
    const KeyRange* recordedKeys;
    float* recorded;
    void* output;
    Format outputFormat;
    int outputStride;
    int groupSize;
    int window;
    float softCap;
    int room;  // for the weights of so many keys at once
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

/// What one warp works on: a row's head, and the keys in its window.
template <class T, int N>
class Query {
public:
    __device__ Query(const AttendArguments& a, Index row, float* weights)
        : a_(a),
          row_(row),
          position_(a.distanceBias != nullptr || a.distanceKeys != nullptr ? a.positions[row] : 0),
          end_(a.keys[row].count),
          begin_(a.window > 0 && end_ > a.window ? end_ - a.window : 0),
          slots_(a.slots + a.keys[row].first),
          keys_(static_cast<const T*>(a.cache) + head_ / a.groupSize * a.headSize),
          weights_(weights) {}

    /// Each lane takes whole keys. The weights of the first that there is room for are kept.
    __device__ void weighKeys() {
        for (int key = begin_ + lane_; key < end_; key += warpLanes) {
            const float score = scoreOf(key);
            if (isKept(key)) weights_[key - begin_] = score;
            peak_ = fmaxf(peak_, score);
        }
        peak_ = acrossLanes(peak_, Largest());
        for (int key = begin_ + lane_; key < end_; key += warpLanes) {
            const float power = expf((isKept(key) ? weights_[key - begin_] : scoreOf(key)) - peak_);
            if (isKept(key)) weights_[key - begin_] = power;
            total_ += power;
        }
        total_ = acrossLanes(total_, Sum());
        for (int key = begin_ + lane_; key < end_ && isKept(key); key += warpLanes)
            weights_[key - begin_] /= total_;
        __syncwarp();
    }

    __device__ void record() const {
        if (a_.planes == nullptr || a_.planes[head_] < 0 || a_.recordStarts[row_] < 0) return;
        const int count = a_.recordedKeys[row_].count;
        float* plane = a_.recorded + a_.recordStarts[row_] + a_.planes[head_] * count;
        for (int key = lane_; key < count; key += warpLanes)
            plane[key] = key < begin_ ? 0 : isKept(key) ? weights_[key - begin_] : weightOf(key);
    }

    /// Groups of lanes take turns at the values, and each lane of a group has N columns.
    __device__ void sumValues() const {
        for (int first = 0; first < a_.headSize; first += lanesPerValue * N) {
            const int column = first + lane_ % lanesPerValue * N;
            Floats<N> sums{};
            for (int start = begin_; start < end_; start += a_.room) {
                const int end = min(start + a_.room, end_);
                if (!isKept(end_ - 1)) weighAgain(start, end);
                if (column < a_.headSize) addValues(start, end, column, sums);
            }
#pragma unroll
            for (int i = 0; i < N; ++i)
                for (int distance = lanesPerValue; distance < warpLanes; distance *= 2)
                    sums[i] += __shfl_xor_sync(allLanes, sums[i], distance);
            if (lane_ >= lanesPerValue || column >= a_.headSize) continue;
            const Index place = row_ * a_.outputStride + head_ * a_.headSize + column;
            if (a_.outputFormat == Format::Float16)
                store(sums, static_cast<__half*>(a_.output) + place);
            else
                store(sums, static_cast<float*>(a_.output) + place);
        }
    }

private:
    __device__ bool isKept(int key) const {
        return key - begin_ < a_.room;
    }

    __device__ float scoreOf(int key) const {
        const float* vector = a_.queries + row_ * a_.queryStride + head_ * a_.headSize;
        const int distance = key - position_;
        float score = dot<N>(vector, keys_ + Index{slots_[key]} * a_.cacheStride, a_.headSize);
        if (a_.distanceKeys != nullptr)
            score += dot<N>(vector, a_.distanceKeys + placeOfDistance(distance, a_.vectorReach) * a_.headSize,
                            a_.headSize);
        score = softCapped(score * a_.scale, a_.softCap);
        if (a_.distanceBias == nullptr) return score;
        return score +
               a_.distanceBias[head_ * (2 * a_.biasReach + 1) + placeOfDistance(distance, a_.biasReach)];
    }

    __device__ float weightOf(int key) const {
        return expf(scoreOf(key) - peak_) / total_;
    }

    /// Long prompts are rare, and room for them would leave a multiprocessor few warps.
    __device__ void weighAgain(int start, int end) const {
        __syncwarp();
        for (int key = start + lane_; key < end; key += warpLanes) weights_[key - start] = weightOf(key);
        __syncwarp();
    }

    __device__ void addValues(int start, int end, int column, Floats<N>& sums) const {
        constexpr int groups = warpLanes / lanesPerValue;
        const T* values = keys_ + a_.cacheStride / 2 + column;
        const int first = start + lane_ / lanesPerValue;
#pragma unroll 4
        for (int key = first; key < end; key += groups)
            addWeighted(weights_[key - start], values + Index{slots_[key]} * a_.cacheStride, sums);
        for (int key = first; a_.distanceValues != nullptr && key < end; key += groups)
            addWeighted(
                weights_[key - start],
                a_.distanceValues + placeOfDistance(key - position_, a_.vectorReach) * a_.headSize + column,
                sums);
    }

    const AttendArguments& a_;
    int lane_ = threadIdx.x % warpLanes;
    int head_ = blockIdx.y;
    Index row_;
    int position_;
    int end_;
    int begin_;
    const KvSlot* slots_;
    const T* keys_;
    float* weights_;  // in shared memory
    float peak_ = -FLT_MAX;
    float total_ = 0;
};

/// A warp for each row and head.
template <class T, int N>
__global__ void attendKernel(AttendArguments a) {
    const int warp = threadIdx.x / warpLanes;
    const Index row = Index{blockIdx.x} * rowsPerBlock + warp;
    if (row >= a.rows) return;
    Query<T, N> query(a, row, blockMemory + warp * a.room);
    query.weighKeys();
    query.record();
    query.sumValues();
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
    const int room = op.longest < maxKeys ? op.longest : maxKeys;
    const bool isAligned = (op.headSize | op.queries.columns | op.output.columns) % 8 == 0;
    launch(stream, isAligned ? attendKernelFor<8>(op.cache.format) : attendKernelFor<1>(op.cache.format),
           {grid(divideUp(rows, rowsPerBlock), op.heads), rowsPerBlock * warpLanes,
            static_cast<std::size_t>(rowsPerBlock * room)},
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
            .recordedKeys = (record.keys.empty() ? op.keys : record.keys).data(),
            .recorded = record.weights.data(),
            .output = op.output.data(),
            .outputFormat = op.output.format,
            .outputStride = static_cast<int>(op.output.columns),
            .groupSize = op.groupSize,
            .window = op.window,
            .softCap = op.softCap,
            .room = room});
}

}  // namespace dragoman::cuda
