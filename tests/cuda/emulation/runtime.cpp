// Cards, their memory, and streams that do nothing until they are waited for.

#include <algorithm>
#include <condition_variable>
#include <cstring>
#include <map>
#include <thread>
#include <utility>

#include "tests/cuda/emulation/device_memory.h"
#include "tests/cuda/emulation/driver.h"

using namespace emulation;

// NOLINTBEGIN(readability-identifier-naming)
struct CUgraph_st {
    int card = 0;
    std::vector<Work> nodes;
};

struct CUgraphExec_st {
    CUgraph_st graph;
};

struct CUstream_st {
    int card = 0;
    std::vector<Work> waiting;
    bool hasKernels = false;  // among those
    std::unique_ptr<CUgraph_st> capture;
    std::thread::id capturer;
    bool isCaptureSpoilt = false;
};

struct CUevent_st {
    int card = 0;
    bool blocks = false;
    cudaStream_t stream = nullptr;  // at whose end it was recorded
};
// NOLINTEND(readability-identifier-naming)

namespace {

thread_local int current = 0;
std::map<int, cudaError_t> faults;  // by card; every later call reports it
std::condition_variable launched;
std::set<cudaStream_t> streams;
std::map<const char*, std::size_t, std::greater<>> pinned;

bool isPinned(const void* start, std::size_t size) {
    const auto* first = static_cast<const char*>(start);
    const auto found = pinned.lower_bound(first);
    return found != pinned.end() && first + size <= found->first + found->second;
}

/// Spoils the captures that `clashes` picks, and gives an error if there are any.
cudaError_t refuseDuring(const char* call, const std::function<bool(cudaStream_t)>& clashes) {
    cudaError_t status = cudaSuccess;
    for (cudaStream_t stream : streams) {
        if (!stream->capture || !clashes(stream)) continue;
        stream->isCaptureSpoilt = true;
        status = misuse(cudaErrorStreamCaptureUnsupported, std::string(call) + " during a capture");
    }
    return status;
}

cudaError_t refuseInOwnCapture(const char* call) {
    return refuseDuring(call,
                        [](cudaStream_t stream) { return stream->capturer == std::this_thread::get_id(); });
}

/// Fires once.
bool isDue(long& event, long count, int card) {
    return event > 0 && count >= event && card == machine().failingCard && std::exchange(event, 0) > 0;
}

cudaError_t queue(cudaStream_t stream, const Work& work) {
    if (!streams.contains(stream) || stream->card != current)
        return misuse(cudaErrorInvalidResourceHandle, "a stream that is not the current card's");
    if (faults[current] != cudaSuccess) return faults[current];
    if (stream->isCaptureSpoilt) return cudaErrorStreamCaptureInvalidated;
    (stream->capture ? stream->capture->nodes : stream->waiting).push_back(work);
    return cudaSuccess;
}

cudaError_t queueLaunch(cudaStream_t stream, const Work& work) {
    if (isDue(machine().refusedLaunch, ++counts().launches, current)) return cudaErrorLaunchOutOfResources;
    stream->hasKernels = true;
    launched.notify_all();
    return queue(stream, work);
}

void gather(std::unique_lock<std::mutex>& lock) {
    const auto areAllBusy = [] {
        return std::ranges::count(streams, true, &CUstream_st::hasKernels) >= machine().gatheredStreams;
    };
    if (!launched.wait_for(lock, std::chrono::minutes(1), areAllBusy))
        misuse(cudaSuccess, "fewer streams were busy at once than were expected");
    machine().gatheredStreams = 0;
}

cudaError_t drain(cudaStream_t stream) {
    cudaError_t& fault = faults[stream->card];
    if (stream->waiting.empty()) return fault;
    stream->hasKernels = false;
    const DeviceMemory open;
    for (const Work& work : std::exchange(stream->waiting, {}))
        if (fault == cudaSuccess) fault = work();
    return fault;
}

}  // namespace

namespace emulation {

void resetCards() {
    faults.clear();
}

int currentCard() {
    return current;
}

int cardOf(cudaStream_t stream) {
    return stream->card;
}

bool isCapturing(cudaStream_t stream) {
    return stream->capture != nullptr;
}

std::size_t bytesInUse(int card) {
    const auto lock = lockDriver();
    return DeviceMemory::inUse(card);
}

cudaError_t beginAllocation() {
    if (const cudaError_t status = refuseInOwnCapture("an allocation")) return status;
    return ++counts().allocations == machine().failingAllocation ? cudaErrorMemoryAllocation
                                                                 : faults[current];
}

cudaError_t queueKernel(cudaStream_t stream, const Work& work) {
    return queueLaunch(stream, [work, card = current] {
        return isDue(machine().faultingKernel, ++counts().kernels, card) ? cudaErrorLaunchFailure : work();
    });
}

cudaError_t launch(const cudaLaunchConfig_t& config, Kernel kernel, const void* argument, std::size_t size) {
    const auto lock = lockDriver();
    const auto within = [](std::size_t value, std::size_t maximum) { return value >= 1 && value <= maximum; };
    if (!within(config.gridDim.x, 0x7FFFFFFF) || !within(config.gridDim.y, 65535) ||
        !within(config.blockDim.x, maxThreads) || config.blockDim.y != 1 ||
        config.dynamicSmemBytes > maxSharedBytes)
        return misuse(cudaErrorInvalidConfiguration, "a launch beyond a card's limits");
    const auto* bytes = static_cast<const std::byte*>(argument);
    return queueKernel(config.stream, [config, kernel, copy = std::vector(bytes, bytes + size),
                                       card = current] { return runGrid(card, config, kernel, copy); });
}

}  // namespace emulation

const char* cudaGetErrorString(cudaError_t error) {
    static const std::map<cudaError_t, const char*> texts{
        {cudaErrorMemoryAllocation, "out of memory"},
        {cudaErrorIllegalAddress, "an illegal address"},
        {cudaErrorMisalignedAddress, "a misaligned address"},
        {cudaErrorLaunchOutOfResources, "a launch was refused"},
        {cudaErrorLaunchFailure, "a kernel failed"}};
    return texts.contains(error) ? texts.at(error) : "a call was not valid";
}

cudaError_t cudaDriverGetVersion(int* version) {
    *version = machine().driver;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
    if (machine().driver / 1000 < CUDART_VERSION / 1000) return cudaErrorInsufficientDriver;
    *count = static_cast<int>(machine().cards.size());
    return *count == 0 ? cudaErrorNoDevice : cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    const Card& card = machine().cards.at(device);
    *properties = {"Emulated GPU",
                   {{static_cast<char>(0xA0 + device)}},
                   card.memory,
                   card.capability / 10,
                   card.capability % 10};
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr /*attribute*/, int /*device*/) {
    *value = 2;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    if (device < 0 || device >= std::ssize(machine().cards)) return cudaErrorInvalidDevice;
    current = device;
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
    const auto lock = lockDriver();
    ++counts().waits;
    if (const cudaError_t status =
            refuseDuring("a wait for the card", [](cudaStream_t each) { return each->card == current; }))
        return status;
    for (cudaStream_t stream : streams)
        if (stream->card == current) drain(stream);
    return faults[current];
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
    const auto lock = lockDriver();
    *total = machine().cards[current].memory;
    *free = *total - std::min(*total, DeviceMemory::inUse(current));
    return faults[current];
}

cudaError_t cudaMalloc(void** start, std::size_t size) {
    const auto lock = lockDriver();
    if (const cudaError_t status = beginAllocation()) return status;
    const bool fits = DeviceMemory::inUse(current) + size <= machine().cards[current].memory;
    *start = fits ? DeviceMemory::allocate(current, size) : nullptr;
    return *start == nullptr ? cudaErrorMemoryAllocation : cudaSuccess;
}

// A real one mostly waits for the card, but does not promise to.
cudaError_t cudaFree(void* start) {
    const auto lock = lockDriver();
    if (const cudaError_t status = refuseInOwnCapture("freeing")) return status;
    return DeviceMemory::free(start) ? cudaSuccess
                                     : misuse(cudaErrorInvalidValue, "freeing what is not allocated");
}

cudaError_t cudaMallocHost(void** start, std::size_t size) {
    const auto lock = lockDriver();
    if (const cudaError_t status = beginAllocation()) return status;
    *start = std::malloc(size);
    pinned[static_cast<char*>(*start)] = size;
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void* start) {
    const auto lock = lockDriver();
    if (pinned.erase(static_cast<char*>(start)) == 0)
        return misuse(cudaErrorInvalidValue, "freeing what is not page-locked");
    std::free(start);
    return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    const auto lock = lockDriver();
    ++counts().copies;
    if (kind == cudaMemcpyHostToDevice) counts().uploadedBytes += static_cast<long>(size);
    const void* host = kind == cudaMemcpyHostToDevice ? from : to;
    const void* device = kind == cudaMemcpyHostToDevice ? to : from;
    if (!isPinned(host, size))
        return misuse(cudaErrorInvalidValue, "a copy that may block, as its host side is not page-locked");
    return queue(stream, [=, card = current] {
        if (!isPinned(host, size) || !DeviceMemory::holds(card, device, size))
            return misuse(cudaErrorIllegalAddress, "a copy outside live memory");
        std::memcpy(to, from, size);
        return cudaSuccess;
    });
}

cudaError_t cudaMemsetAsync(void* start, int value, std::size_t size, cudaStream_t stream) {
    const auto lock = lockDriver();
    return queue(stream, [=, card = current] {
        if (!DeviceMemory::holds(card, start, size))
            return misuse(cudaErrorIllegalAddress, "a fill outside live memory");
        std::memset(start, value, size);
        return cudaSuccess;
    });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    const auto lock = lockDriver();
    if (flags != cudaStreamNonBlocking)
        return misuse(cudaErrorInvalidValue, "a stream that waits for the default one");
    if (const cudaError_t status = beginAllocation()) return status;
    streams.insert(*stream = new CUstream_st{current});
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    const auto lock = lockDriver();
    if (stream->capture) misuse(cudaErrorIllegalState, "a capture that never ended");
    drain(stream);
    streams.erase(stream);
    delete stream;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    auto lock = lockDriver();
    ++counts().waits;
    if (const cudaError_t status = refuseInOwnCapture("a wait")) return status;
    if (stream->hasKernels) gather(lock);
    return drain(stream);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    const auto lock = lockDriver();
    if (const cudaError_t status = beginAllocation()) return status;
    *event = new CUevent_st{current, (flags & cudaEventBlockingSync) != 0};
    return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    delete event;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    const auto lock = lockDriver();
    if (event->card != stream->card)
        return misuse(cudaErrorInvalidResourceHandle, "an event of another card");
    event->stream = stream;
    return queue(stream, [] { return cudaSuccess; });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    if (const auto lock = lockDriver(); machine().isSlow && event->stream->hasKernels)
        return cudaErrorNotReady;
    return cudaStreamSynchronize(event->stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    if (const auto lock = lockDriver(); event->blocks) ++counts().blockingWaits;
    return cudaStreamSynchronize(event->stream);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
    const auto lock = lockDriver();
    if (stream->capture) return misuse(cudaErrorIllegalState, "a capture within a capture");
    stream->isCaptureSpoilt = ++counts().captures <= machine().spoiltCaptures;
    stream->capture = std::make_unique<CUgraph_st>(CUgraph_st{stream->card});
    stream->capturer = std::this_thread::get_id();
    return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
    const auto lock = lockDriver();
    if (!stream->capture || stream->capturer != std::this_thread::get_id())
        return misuse(cudaErrorStreamCaptureWrongThread, "ending a capture that this thread did not begin");
    if (std::exchange(stream->isCaptureSpoilt, false)) stream->capture.reset();
    *graph = stream->capture.release();
    return *graph == nullptr ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* ready, cudaGraph_t graph, unsigned long long /*flags*/) {
    const auto lock = lockDriver();
    if (const cudaError_t status = beginAllocation()) return status;
    *ready = new CUgraphExec_st{*graph};
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream) {
    const auto lock = lockDriver();
    if (ready->graph.card != stream->card) return misuse(cudaErrorInvalidValue, "a graph of another card");
    ++counts().graphLaunches;
    counts().graphThreads.insert(std::this_thread::get_id());
    return queueLaunch(stream, [nodes = ready->graph.nodes] {
        for (const Work& node : nodes)
            if (const cudaError_t status = node()) return status;
        return cudaSuccess;
    });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    delete graph;
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) {
    delete ready;
    return cudaSuccess;
}
