#pragma once

#include "kernels/cuda/runtime.h"

namespace dragoman::cuda {

using Graph = Owned<cudaGraphExec_t, cudaGraphExecDestroy>;

/// An ordered queue of work on one device. It waits for no other queue.
class Stream {
public:
    explicit Stream(int device);
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    ~Stream();

    int device() const { return device_; }
    int multiprocessors() const { return multiprocessors_; }
    /// Selects the device as well, which whatever is queued with the handle needs.
    cudaStream_t handle() const;

    /// Waits only if the staging memory is full.
    void upload(std::span<const std::byte> from, DeviceSpan<std::byte> to);
    /// Sets `to` to `from` and then zeros, and waits.
    void fill(std::span<const std::byte> from, DeviceSpan<std::byte> to);
    /// Waits once, and again each time that the staging memory is full.
    void download(std::span<const Download> parts);

    /// Records what `issue` queues, and runs none of it. Null if something else spoilt the capture.
    Graph capture(const std::function<void()>& issue);
    void launch(const Graph& graph) const;

private:
    void wait();
    /// Up to `size` bytes, and none if it is full.
    std::span<std::byte> stage(std::size_t size);

    int device_;
    int multiprocessors_ = 0;
    Owned<cudaStream_t, cudaStreamDestroy> stream_;
    Owned<cudaEvent_t, cudaEventDestroy> drained_;
    /// Page-locked, since a copy to or from other memory may block.
    Owned<void*, cudaFreeHost> staging_;
    std::size_t staged_ = 0;  // the bytes that copies may still be using
};

}  // namespace dragoman::cuda
