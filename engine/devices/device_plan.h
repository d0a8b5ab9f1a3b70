#pragma once

#include "engine/devices/gpus.h"
#include "engine/preparation/mixed_precision.h"
#include "engine/types/device_choice.h"

namespace dragoman {

struct PlanRequest {
    std::string name;  // of the model
    const Checkpoint& checkpoint;
    const WeightCache& cache;
    const MixedWeights& onCpu;
    fs::path cacheFolder;
    Precision precision = Precision::Float16;  // on a GPU
    bool mayUseInt8 = false;                   // on one that is too small for that
    std::function<SearchRequest()> sentence;   // to test with
    int threads = 0;
};

/// The cards that a model is to run on, each of which has proved itself with it. With none, it runs on the
/// CPU.
class DevicePlan {
public:
    DevicePlan() = default;
    /// Slow the first time for each card and model. Throws if a GPU was asked for, and cannot be had.
    DevicePlan(const DeviceChoice& choice, std::shared_ptr<Gpus> gpus, const PlanRequest& request,
               const Progress& progress);

    const std::vector<GpuCard>& cards() const { return cards_; }
    bool allowsCpu() const { return allowsCpu_; }
    /// Why a card that seemed usable was passed over.
    const std::vector<std::string>& notices() const { return notices_; }
    /// Differs between any two plans of a model that work differently. Blank for the plain CPU.
    const std::string& identity() const { return identity_; }

    Precision precision() const { return precision_; }

    // These need a card.
    Gpus& gpus() const { return *gpus_; }
    /// A copy of the weights on the backend's card.
    Weights upload(const ModelSpec& spec, Backend& backend) const;

private:
    void mapWeights(const PlanRequest& request, const Progress& progress);
    std::string faultOf(const GpuCard& card, const PlanRequest& request, const Progress& progress);

    std::shared_ptr<Gpus> gpus_;
    std::vector<GpuCard> cards_;
    bool allowsCpu_ = true;
    Precision precision_ = Precision::Float16;
    std::map<std::string, Tensor> onHost_;  // the weights in that precision, by name
    std::vector<std::string> notices_;
    std::string identity_;
};

/// Such as "GPU 0 (NVIDIA T4) cannot run t5-small: CAUSE".
std::string cannotRun(const GpuCard& card, const std::string& model, const std::string& cause);

}  // namespace dragoman
