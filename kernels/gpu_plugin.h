#pragma once

#include "kernels/backend.h"
#include "kernels/gpu_card.h"

namespace dragoman {

struct GpuSurvey {
    std::string driver;   // such as "580.65 (CUDA 13.0)"
    std::string library;  // such as "cuBLAS 13.1.0"
    std::string problem;  // why no card can be used, if that is not each card's own
    std::vector<GpuCard> cards;
};

/// What a plug-in for GPUs gives the program that loads it. Both must come from the same build.
class GpuPlugin {
public:
    /// Takes no memory on any card.
    virtual GpuSurvey survey() const = 0;
    /// The card must be one with no problem.
    virtual std::unique_ptr<Backend> open(const GpuCard& card) const = 0;

protected:
    ~GpuPlugin() = default;
};

/// The plug-in's one exported function. It gives null unless `version` is its own.
using GpuPluginEntry = const GpuPlugin*(const char* version);
inline constexpr const char* gpuPluginEntryName = "dragomanGpuPlugin";

}  // namespace dragoman
