// A block's threads as fibers. Each runs until it must wait, and so as far ahead of the others as a card
// allows.

#include <algorithm>
#include <array>
#include <boost/context/detail/fcontext.hpp>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <map>

#include "tests/cuda/emulation/device_memory.h"
#include "tests/cuda/emulation/driver.h"

dim3 threadIdx;
dim3 blockIdx;
dim3 blockDim;
dim3 gridDim;
alignas(16) float blockMemory[emulation::maxSharedBytes / sizeof(float)];

namespace emulation {
namespace {

// Boost's fiber class would unwind a thread that has faulted, through hooks that must not throw.
namespace fibers = boost::context::detail;

constexpr unsigned warpLanes = 32;
constexpr std::size_t stackBytes = (32 << 10) + 192;  // uneven, so that the stacks do not share cache sets

enum class State { Ready, AtWarpBarrier, AtBlockBarrier, Done };

struct Thread {
    fibers::fcontext_t context = nullptr;
    State state = State::Ready;
    unsigned line = 0;  // of the barrier
    std::uint32_t sent = 0;
    std::uint32_t offered = 0;  // what the others may read until the next shuffle is complete
};

struct Grid {
    int card = 0;
    cudaLaunchConfig_t config{};
    Kernel kernel;
    std::span<const std::byte> argument;
    fibers::fcontext_t scheduler = nullptr;
    cudaError_t fault = cudaSuccess;
};

Grid grid;
std::array<Thread, maxThreads> threads;
alignas(64) std::array<char, maxThreads * stackBytes> stacks;

bool isWithin(const void* start, std::size_t size, const void* area, std::size_t areaSize) {
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(start) - reinterpret_cast<std::uintptr_t>(area);
    return offset < areaSize && offset + size <= areaSize;
}

bool isInKernel() {
    return isWithin(__builtin_frame_address(0), 1, stacks.data(), stacks.size());
}

void pause(State state, unsigned line = 0) {
    threads[threadIdx.x].state = state;
    threads[threadIdx.x].line = line;
    grid.scheduler = fibers::jump_fcontext(grid.scheduler, nullptr).fctx;
}

void runThread(fibers::transfer_t from) {
    grid.scheduler = from.fctx;
    grid.kernel.call(grid.kernel.function, grid.argument.data());
    pause(State::Done);
}

unsigned inOrder(unsigned index, unsigned count) {
    return machine().reversed ? count - 1 - index : index;
}

/// Lets threads go on if any waits in `state`. All of them must then, and at the same barrier.
bool release(std::span<Thread> group, State state) {
    if (grid.fault != cudaSuccess || std::ranges::count(group, state, &Thread::state) == 0) return false;
    const unsigned line = group.front().line;
    for (Thread& each : group) {
        if (each.state != state || each.line != line) {
            grid.fault = misuse(cudaErrorLaunchFailure, "a barrier or shuffle that not all threads reach");
            return false;
        }
        each.state = State::Ready;
        each.offered = each.sent;
    }
    return true;
}

void runWarp(unsigned first) {
    const unsigned lanes = std::min(warpLanes, blockDim.x - first);
    do {
        for (unsigned i = 0; i < lanes && grid.fault == cudaSuccess; ++i) {
            Thread& thread = threads[threadIdx.x = first + inOrder(i, lanes)];
            if (thread.state == State::Ready)
                thread.context = fibers::jump_fcontext(thread.context, nullptr).fctx;
        }
    } while (release(std::span(threads).subspan(first, lanes), State::AtWarpBarrier));
}

void runBlock() {
    const unsigned count = blockDim.x;
    std::memset(blockMemory, 0xFF, grid.config.dynamicSmemBytes);
    for (unsigned i = 0; i < count; ++i)
        threads[i] = {fibers::make_fcontext(stacks.data() + (i + 1) * stackBytes, stackBytes, runThread)};
    const unsigned warps = (count + warpLanes - 1) / warpLanes;
    do {
        for (unsigned i = 0; i < warps; ++i) runWarp(inOrder(i, warps) * warpLanes);
    } while (release(std::span(threads).first(count), State::AtBlockBarrier));
}

void reachBarrier(State state, const std::source_location& place) {
    static std::map<std::pair<const char*, unsigned>, std::string> names;
    std::string& name = names[{place.file_name(), place.line()}];
    if (name.empty()) {
        name =
            std::filesystem::path(place.file_name()).filename().string() + ":" + std::to_string(place.line());
        noteBarrier(name);
    }
    if (name != machine().skippedBarrier) pause(state, place.line());
}

}  // namespace

cudaError_t runGrid(int card, const cudaLaunchConfig_t& config, Kernel kernel,
                    std::span<const std::byte> argument) {
    grid = {card, config, kernel, argument};
    blockDim = config.blockDim;
    gridDim = config.gridDim;
    const unsigned blocks = config.gridDim.x * config.gridDim.y;
    for (unsigned i = 0; i < blocks && grid.fault == cudaSuccess; ++i) {
        blockIdx = {inOrder(i, blocks) % config.gridDim.x, inOrder(i, blocks) / config.gridDim.x};
        runBlock();
    }
    return grid.fault;
}

void checkAccess(const void* start, std::size_t size) {
    if (!isInKernel() || isWithin(start, size, &stacks[threadIdx.x * stackBytes], stackBytes) ||
        DeviceMemory::holds(grid.card, start, size) ||
        isWithin(start, size, blockMemory, grid.config.dynamicSmemBytes) ||
        isWithin(start, size, grid.argument.data(), grid.argument.size()))
        return;
    for (const dim3* builtIn : {&threadIdx, &blockIdx, &blockDim, &gridDim})
        if (isWithin(start, size, builtIn, sizeof(dim3))) return;
    faultInKernel(cudaErrorIllegalAddress, "an access outside the card's allocations and the block's memory");
}

void faultInKernel(int error, const char* what) {
    if (isInKernel()) {
        grid.fault = misuse(static_cast<cudaError_t>(error), what);
        pause(State::Done);
    }
    std::fprintf(stderr, "in the plug-in's host code: %s\n", what);
    std::abort();
}

std::uint32_t shuffle(unsigned lanes, std::uint32_t value, int distance) {
    if (lanes != 0xFFFFFFFF || blockDim.x % warpLanes != 0 || distance >= int{warpLanes})
        faultInKernel(cudaErrorLaunchFailure, "a shuffle of less than a whole warp");
    threads[threadIdx.x].sent = value;
    pause(State::AtWarpBarrier);
    return threads[threadIdx.x ^ distance].offered;
}

}  // namespace emulation

void __syncthreads(std::source_location place) {
    emulation::reachBarrier(emulation::State::AtBlockBarrier, place);
}

void __syncwarp(std::source_location place) {
    emulation::reachBarrier(emulation::State::AtWarpBarrier, place);
}
