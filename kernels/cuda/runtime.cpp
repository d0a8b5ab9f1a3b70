#include "kernels/cuda/runtime.h"

#include <algorithm>

namespace dragoman::cuda {
namespace {

DeviceSpan<std::byte> allocateOn(int device, Index size) {
    const auto lock = excludeCaptures();
    select(device);
    void* start = nullptr;
    check(cudaMalloc(&start, std::max<Index>(size, 1)), device);
    return {static_cast<std::byte*>(start), static_cast<std::size_t>(size)};
}

}  // namespace

void check(cudaError_t status, int device) {
    if (status == cudaSuccess) return;
    if (status == cudaErrorMemoryAllocation) throw OutOfDeviceMemory(device, cudaGetErrorString(status));
    if (status == cudaErrorUnsupportedPtxVersion)
        throw DeviceError(device, "the NVIDIA driver is too old for this card and build");
    throw DeviceError(device, cudaGetErrorString(status));
}

std::unique_lock<std::recursive_mutex> excludeCaptures() {
    static std::recursive_mutex mutex;
    return std::unique_lock(mutex);
}

DeviceBuffer::DeviceBuffer(int device, Index size) : Buffer(allocateOn(device, size)), device_(device) {}

DeviceBuffer::~DeviceBuffer() {
    const auto lock = excludeCaptures();
    // A backend selects its device at each call, so the thread's own need not be restored.
    cudaSetDevice(device_);
    cudaDeviceSynchronize();
    cudaFree(bytes.data());
}

}  // namespace dragoman::cuda
