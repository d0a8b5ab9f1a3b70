#include "engine/devices/gpus.h"

#include "engine/support/folders.h"
#include "engine/types/device_choice.h"
#include "platform/error.h"
#include "platform/files.h"
#include "platform/shared_library.h"
#include "platform/system.h"

namespace dragoman {
namespace {

fs::path pluginOfThisProgram() {
    if (const std::string named = environment({"DRAGOMAN_CUDA_PLUGIN"}); !named.empty())
        return fs::absolute(named);
    return privateFile("libdragoman-cuda.so");
}

}  // namespace

std::shared_ptr<Gpus> gpusOfThisComputer() {
    static const auto gpus = std::make_shared<Gpus>(pluginOfThisProgram());
    return gpus;
}

GpuSurvey Gpus::load() {
    if (std::error_code unknown; !fs::exists(file_, unknown))
        return {.problem = fmt::format("the GPU plug-in {} is missing; it is in the package dragoman-cuda, "
                                       "and is built where CUDA's nvcc is installed",
                                       file_.string())};
    const SharedLibrary library(file_.string());
    if (!library) return {.problem = "the GPU plug-in does not load: " + SharedLibrary::lastError()};
    const auto entry = library.find<GpuPluginEntry>(gpuPluginEntryName);
    plugin_ = entry != nullptr ? entry(DRAGOMAN_VERSION) : nullptr;
    if (plugin_ == nullptr)
        return {.problem = fmt::format("{} is not the GPU plug-in of this release", file_.string())};
    return plugin_->survey();
}

GpuSurvey Gpus::survey() {
    const std::lock_guard lock(mutex_);
    if (!survey_) survey_ = load();
    return *survey_;
}

std::string Gpus::setupOf(const GpuCard& card) {
    const GpuSurvey found = survey();
    std::error_code unknown;
    return fmt::format("{} {} {} {} {} {}", card.uuid, card.name, found.driver, found.library,
                       fs::file_size(file_, unknown),
                       fs::last_write_time(file_, unknown).time_since_epoch().count());
}

void Gpus::markFailed(int card, const std::string& cause) {
    const std::lock_guard lock(mutex_);
    std::string& problem = survey_->cards.at(card).problem;
    if (problem.empty())
        problem = fmt::format("it reported \"{}\", and is not used until Dragoman is restarted", cause);
}

std::string reportFailure(Gpus& gpus, const DeviceError& error) {
    if (dynamic_cast<const OutOfDeviceMemory*>(&error) != nullptr) return "it has too little free memory";
    gpus.markFailed(error.device(), error.what());
    return gpus.survey().cards.at(error.device()).problem;
}

}  // namespace dragoman
