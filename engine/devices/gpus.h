#pragma once

#include <filesystem>
#include <mutex>
#include <optional>

#include "kernels/gpu_plugin.h"

namespace dragoman {

/// Said wherever a GPU is offered.
inline constexpr std::string_view gpuCaveat = "GPU support is unproven on hardware";

/// The computer's GPUs, as a plug-in sees them. Any thread may use it.
class Gpus {
public:
    /// The plug-in is loaded when it is first needed.
    explicit Gpus(std::filesystem::path plugin) : file_(std::move(plugin)) {}

    /// One that is part of the program, and outlives this.
    explicit Gpus(const GpuPlugin& plugin) : plugin_(&plugin), survey_(plugin.survey()) {}

    /// Slow the first time, if there is a driver. A card that has failed has that as its problem.
    GpuSurvey survey();
    /// The card must be one that the survey found usable.
    std::unique_ptr<Backend> open(const GpuCard& card) const { return plugin_->open(card); }
    /// Differs between any two setups in which the card could compute differently.
    std::string setupOf(const GpuCard& card);

    /// A fault leaves the driver's state for the card spoilt, so this holds until the program ends.
    void markFailed(int card, const std::string& cause);

private:
    GpuSurvey load();

    std::filesystem::path file_;
    std::mutex mutex_;
    const GpuPlugin* plugin_ = nullptr;
    std::optional<GpuSurvey> survey_;
};

/// Tells `gpus` of a card that has failed, and gives the cause in words for people.
std::string reportFailure(Gpus& gpus, const DeviceError& error);

}  // namespace dragoman
