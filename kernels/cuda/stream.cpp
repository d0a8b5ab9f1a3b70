#include "kernels/cuda/stream.h"

#include <algorithm>
#include <chrono>
#include <cstring>

namespace dragoman::cuda {
namespace {

constexpr std::size_t stagingBytes = 4 << 20;
// One sentence's steps are over within this time, and waking a thread would add much to them.
constexpr std::chrono::milliseconds maxPolling(1);

}  // namespace

Stream::Stream(int device) : device_(device) {
    const auto lock = excludeCaptures();
    select(device);
    check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, device), device);
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), device);
    stream_.reset(stream);
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventBlockingSync | cudaEventDisableTiming), device);
    drained_.reset(event);
    void* staging = nullptr;
    check(cudaMallocHost(&staging, stagingBytes), device);
    staging_.reset(staging);
}

Stream::~Stream() {
    cudaSetDevice(device_);
    cudaStreamSynchronize(stream_.get());
}

cudaStream_t Stream::handle() const {
    select(device_);
    return stream_.get();
}

void Stream::wait() {
    check(cudaEventRecord(drained_.get(), handle()), device_);
    const auto end = std::chrono::steady_clock::now() + maxPolling;
    cudaError_t status = cudaErrorNotReady;
    while (status == cudaErrorNotReady && std::chrono::steady_clock::now() < end)
        status = cudaEventQuery(drained_.get());
    check(status == cudaErrorNotReady ? cudaEventSynchronize(drained_.get()) : status, device_);
    staged_ = 0;
}

std::span<std::byte> Stream::stage(std::size_t size) {
    const std::span room(static_cast<std::byte*>(staging_.get()) + staged_,
                         std::min(size, stagingBytes - staged_));
    staged_ += room.size();
    return room;
}

void Stream::upload(std::span<const std::byte> from, DeviceSpan<std::byte> to) {
    for (std::size_t done = 0; done < from.size();) {
        if (staged_ == stagingBytes) wait();
        const std::span<std::byte> room = stage(from.size() - done);
        std::memcpy(room.data(), &from[done], room.size());
        check(cudaMemcpyAsync(to.data() + done, room.data(), room.size(), cudaMemcpyHostToDevice, handle()),
              device_);
        done += room.size();
    }
}

void Stream::fill(std::span<const std::byte> from, DeviceSpan<std::byte> to) {
    upload(from, to);
    if (const DeviceSpan<std::byte> rest = to.subspan(from.size()); !rest.empty())
        check(cudaMemsetAsync(rest.data(), 0, rest.size(), handle()), device_);
    wait();
}

void Stream::download(std::span<const Download> parts) {
    std::vector<std::pair<std::span<std::byte>, std::byte*>> arriving;
    const auto receive = [&] {
        wait();
        for (const auto& [room, to] : arriving) std::memcpy(to, room.data(), room.size());
        arriving.clear();
    };
    for (const auto& [from, to] : parts) {
        for (std::size_t done = 0; done < from.size();) {
            if (staged_ == stagingBytes) receive();
            const std::span<std::byte> room = stage(from.size() - done);
            check(cudaMemcpyAsync(room.data(), from.data() + done, room.size(), cudaMemcpyDeviceToHost,
                                  handle()),
                  device_);
            arriving.emplace_back(room, static_cast<std::byte*>(to) + done);
            done += room.size();
        }
    }
    receive();
}

Graph Stream::capture(const std::function<void()>& issue) {
    auto lock = excludeCaptures();
    // Other lanes go on copying and waiting meanwhile, which only this mode allows them.
    check(cudaStreamBeginCapture(handle(), cudaStreamCaptureModeThreadLocal), device_);
    std::exception_ptr failure;
    try {
        issue();
    } catch (...) {
        // The stream is of no use until its capture has ended.
        failure = std::current_exception();
    }
    cudaGraph_t captured = nullptr;
    const cudaError_t ended = cudaStreamEndCapture(stream_.get(), &captured);
    lock.unlock();
    const Owned<cudaGraph_t, cudaGraphDestroy> plan(captured);
    if (ended == cudaErrorStreamCaptureInvalidated) return nullptr;
    if (failure) std::rethrow_exception(failure);
    check(ended, device_);
    cudaGraphExec_t graph = nullptr;
    check(cudaGraphInstantiate(&graph, plan.get(), 0), device_);
    return Graph(graph);
}

void Stream::launch(const Graph& graph) const {
    check(cudaGraphLaunch(graph.get(), handle()), device_);
}

}  // namespace dragoman::cuda
