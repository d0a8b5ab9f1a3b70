#include <string_view>

#include "kernels/cuda/blas.h"
#include "kernels/cuda/cuda_backend.h"
#include "platform/gpu_driver.h"

namespace dragoman::cuda {
namespace {

std::string cudaVersion(int number) {
    return std::to_string(number / 1000) + "." + std::to_string(number % 1000 / 10);
}

std::string capabilityText(int capability) {
    return std::to_string(capability / 10) + "." + std::to_string(capability % 10);
}

/// The driver's own number is known only to its kernel module.
std::string driverName(int version) {
    const std::string release = nvidiaDriverRelease();
    return release.empty() ? "CUDA " + cudaVersion(version)
                           : release + " (CUDA " + cudaVersion(version) + ")";
}

std::string problemOf(cudaError_t status, int driverVersion) {
    if (driverVersion == 0 || status == cudaErrorStubLibrary) return "no NVIDIA driver is installed";
    if (status == cudaErrorInsufficientDriver)
        return "the NVIDIA driver is too old: it supports CUDA " + cudaVersion(driverVersion) +
               ", and CUDA " + std::to_string(CUDART_VERSION / 1000) + " is needed";
    if (status == cudaErrorSystemDriverMismatch)
        return "the NVIDIA driver was updated, and the computer has not been restarted since";
    if (status == cudaSuccess || status == cudaErrorNoDevice) return "the NVIDIA driver finds no card";
    return std::string("the NVIDIA driver does not start: ") + cudaGetErrorString(status);
}

GpuCard cardAt(int index) {
    cudaDeviceProp properties{};
    if (const cudaError_t status = cudaGetDeviceProperties(&properties, index); status != cudaSuccess)
        return {.index = index,
                .name = "NVIDIA GPU",
                .problem = std::string("it does not answer: ") + cudaGetErrorString(status)};
    GpuCard card{.index = index,
                 .name = properties.name,
                 .memoryBytes = properties.totalGlobalMem,
                 .capability = 10 * properties.major + properties.minor};
    for (const char byte : properties.uuid.bytes)
        for (const int shift : {4, 0}) card.uuid += "0123456789abcdef"[byte >> shift & 15];
    if (card.capability < MIN_CAPABILITY)
        card.problem = "the card is too old: its compute capability is " + capabilityText(card.capability) +
                       ", and " + capabilityText(MIN_CAPABILITY) + " is needed";
    return card;
}

class CudaPlugin final : public GpuPlugin {
public:
    GpuSurvey survey() const override {
        int version = 0;
        int count = 0;
        cudaDriverGetVersion(&version);
        const cudaError_t status = cudaGetDeviceCount(&count);
        GpuSurvey found{.driver = version > 0 ? driverName(version) : ""};
        if (status != cudaSuccess || count == 0) {
            found.problem = problemOf(status, version);
            return found;
        }
        for (int index = 0; index < count; ++index) found.cards.push_back(cardAt(index));
        found.library = loadBlas();
        for (GpuCard& card : found.cards)
            if (card.problem.empty() && found.library.empty())
                card.problem = "cuBLAS is missing: install NVIDIA's " + blasFileName();
        return found;
    }

    std::unique_ptr<Backend> open(const GpuCard& card) const override { return makeBackend(card); }
};

}  // namespace

extern "C" [[gnu::visibility("default")]] const GpuPlugin* dragomanGpuPlugin(const char* version) {
    static const CudaPlugin plugin;
    return std::string_view(version) == DRAGOMAN_VERSION ? &plugin : nullptr;
}

}  // namespace dragoman::cuda
