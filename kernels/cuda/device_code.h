#pragma once

#include <cuda_fp16.h>
#include <cfloat>
#include <climits>
#include <cmath>

#include "kernels/cuda/kernels.h"

/// A block's shared memory, as large as its launch says.
extern __shared__ __align__(16) float blockMemory[];

// What the kernels share.
namespace dragoman::cuda {

inline constexpr int warpLanes = 32;
inline constexpr unsigned allLanes = 0xFFFFFFFF;
inline constexpr int maxSharedBytes = 48 << 10;  // that every card allows without being asked

struct LaunchShape {
    dim3 blocks;  // x may be up to 2^31 - 1, and y up to 65,535
    int threads = 0;
    std::size_t sharedFloats = 0;
};

inline dim3 grid(Index x, Index y = 1) {
    return {static_cast<unsigned>(x), static_cast<unsigned>(y)};
}

/// A thread for each column of each row: blockIdx.x is the row.
inline LaunchShape overColumns(Index rows, Index columns) {
    const Index threads = columns < 256 ? roundUp(columns, warpLanes) : 256;
    return {grid(rows, divideUp(columns, threads)), static_cast<int>(threads)};
}

template <class Arguments>
void launch(const Stream& stream, void (*kernel)(Arguments), const LaunchShape& shape,
            const std::type_identity_t<Arguments>& arguments) {
    cudaLaunchConfig_t config{};
    config.gridDim = shape.blocks;
    config.blockDim = dim3(shape.threads);
    config.dynamicSmemBytes = shape.sharedFloats * sizeof(float);
    config.stream = stream.handle();
    check(cudaLaunchKernelEx(&config, kernel, arguments), stream.device());
}

__device__ inline float toFloat(float value) {
    return value;
}
__device__ inline float toFloat(__half value) {
    return __half2float(value);
}
__device__ inline float toFloat(std::int8_t value) {
    return value;
}

__device__ inline void put(float& place, float value) {
    place = value;
}
/// Clamps what float16 cannot hold, but lets what is no number through, to be noticed.
__device__ inline void put(__half& place, float value) {
    place = __float2half_rn(fabsf(value) > maxHalf ? copysignf(maxHalf, value) : value);
}
/// For whole numbers.
__device__ inline void put(std::int8_t& place, float value) {
    place = static_cast<std::int8_t>(fminf(fmaxf(value, -128), 127));
}

__device__ inline float2 unpackHalves(int bits) {
    return __half22float2(
        __halves2half2(__ushort_as_half(bits & 0xFFFF), __ushort_as_half(bits >> 16 & 0xFFFF)));
}

__device__ inline float halfAt(const std::byte* place) {
    return toFloat(*reinterpret_cast<const __half*>(place));
}

/// As AttendOp::softCap says.
__device__ inline float softCapped(float value, float cap) {
    return cap > 0 ? cap * tanhf(value / cap) : value;
}

/// Values that move to and from memory in the widest loads and stores there are.
template <class T, int N>
struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) Pack {
    T values[N];

    __device__ T& operator[](int i) { return values[i]; }
    __device__ const T& operator[](int i) const { return values[i]; }
};
template <int N>
using Floats = Pack<float, N>;

/// The address must be aligned as the pack is.
template <int N, class T>
__device__ Pack<T, N> load(const T* from) {
    return *reinterpret_cast<const Pack<T, N>*>(from);
}

template <int N, class T>
__device__ void store(const Floats<N>& values, T* to) {
    Pack<T, N> pack;
#pragma unroll
    for (int i = 0; i < N; ++i) put(pack[i], values[i]);
    *reinterpret_cast<Pack<T, N>*>(to) = pack;
}

/// Null if the matrix is.
template <class T>
__device__ T* rowOf(T* matrix, Index row, int stride) {
    return matrix != nullptr ? matrix + row * stride : nullptr;
}

__device__ inline int columnOfThread() {
    return static_cast<int>(blockIdx.y * blockDim.x + threadIdx.x);
}

struct Sum {
    template <class T>
    __device__ T operator()(T a, T b) const {
        return a + b;
    }
};
struct Largest {
    __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};
struct Smallest {
    __device__ int operator()(int a, int b) const { return min(a, b); }
};

/// Folds within each group of so many lanes. Every lane of the warp must call it, and all of a group get the
/// same bits.
template <class T, class Fold>
__device__ T acrossLanes(T value, Fold fold, int lanes = warpLanes) {
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        value = fold(value, __shfl_xor_sync(allLanes, value, distance));
    return value;
}

/// The start of a block's shared memory that its teams fold in: a place for each warp.
inline constexpr int foldFloats = 16;

/// Neighbouring warps that work together. All teams of a block have the same size.
struct Team {
    int index;  // of this thread
    int size;

    /// Every thread of the block must call it, and all of a team get the same bits.
    template <class T, class Fold>
    __device__ T fold(T value, Fold combine) const {
        value = acrossLanes(value, combine);
        if (size == warpLanes) return value;
        T* ofWarps = reinterpret_cast<T*>(blockMemory) + (threadIdx.x - index) / warpLanes;
        if (index % warpLanes == 0) ofWarps[index / warpLanes] = value;
        __syncthreads();
        value = ofWarps[0];
        for (int warp = 1; warp < size / warpLanes; ++warp) value = combine(value, ofWarps[warp]);
        // The next call writes to the same places.
        __syncthreads();
        return value;
    }
};

__device__ inline Team wholeBlock() {
    return {static_cast<int>(threadIdx.x), static_cast<int>(blockDim.x)};
}

}  // namespace dragoman::cuda
