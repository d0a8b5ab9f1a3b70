#pragma once

#include <cuda_runtime.h>
#include <mutex>
#include <span>

#include "tests/cuda/emulation/emulation.h"

namespace emulation {

// What the parts of the emulation share. Each call of the API holds the one lock, also while kernels run.

std::unique_lock<std::mutex> lockDriver();

inline constexpr std::size_t maxSharedBytes = 48 << 10;
inline constexpr unsigned maxThreads = 1024;

/// Notes a broken rule, and returns `error`.
cudaError_t misuse(cudaError_t error, const std::string& what);
void noteBarrier(const std::string& place);

void resetCards();
int currentCard();
int cardOf(cudaStream_t stream);
bool isCapturing(cudaStream_t stream);
/// Counts one, and says whether it may be made.
cudaError_t beginAllocation();

/// Runs when its stream is waited for.
using Work = std::function<cudaError_t()>;
/// Queues or captures a kernel's work.
cudaError_t queueKernel(cudaStream_t stream, const Work& work);

/// Runs each thread of each block.
cudaError_t runGrid(int card, const cudaLaunchConfig_t& config, Kernel kernel,
                    std::span<const std::byte> argument);

}  // namespace emulation
