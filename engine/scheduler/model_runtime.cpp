#include "engine/scheduler/model_runtime.h"

#include "engine/api/errors.h"
#include "kernels/cpu/cpu_backend.h"

namespace dragoman {

ModelRuntime::ModelRuntime(const Model& model, int threads)
    : prepared_(model.lifetime()),
      name_(model.name()),
      threads_(threads),
      plan_(model.devicePlan()),
      cards_(plan_.cards()),
      notices_(plan_.notices()) {}

bool ModelRuntime::serves(const Model& model, int threads) const {
    return holds(model.prepared()) && threads == threads_ &&
           model.devicePlan().identity() == plan_.identity();
}

bool ModelRuntime::sharesCardWith(const ModelRuntime& other) const {
    return std::ranges::find_first_of(cards_, other.cards_, {}, &GpuCard::index, &GpuCard::index) !=
           cards_.end();
}

std::unique_ptr<Searcher> ModelRuntime::makeSearcher(const Model& model, const SearchOptions& options) {
    if (!isOnGpu())
        return std::make_unique<Searcher>(model.weights(), makeCpuBackend({.threads = threads_}), options);
    const std::lock_guard lock(uploading_);
    std::unique_ptr<Searcher> searcher;
    for (std::size_t i = 0; i < cards_.size(); ++i) {
        const GpuCard& card = cards_[i];
        // It may have failed with another model.
        if (const std::string problem = plan_.gpus().survey().cards.at(card.index).problem; !problem.empty())
            throw DeviceError(card.index, problem);
        auto backend = plan_.gpus().open(card);
        if (replicas_.empty()) freeBefore_ = backend->freeMemory();
        if (replicas_.size() == i) replicas_.push_back(plan_.upload(model.weights().spec, *backend));
        if (searcher)
            searcher->addDevice(replicas_[i], *backend);
        else
            searcher = std::make_unique<Searcher>(replicas_[i], std::move(backend), options);
    }
    return searcher;
}

void ModelRuntime::giveUp(const DeviceError& error) {
    giveUp(error.device(), reportFailure(plan_.gpus(), error));
}

void ModelRuntime::giveUpAllCards(const std::string& cause) {
    while (!cards_.empty()) giveUp(cards_.back().index, cause);
}

void ModelRuntime::giveUp(int card, const std::string& cause) {
    leaveGpus();
    const auto lost = std::ranges::find(cards_, card, &GpuCard::index);
    const std::string news = cannotRun(*lost, name_, cause);
    cards_.erase(lost);
    if (cards_.empty() && !plan_.allowsCpu()) {
        cards_ = plan_.cards();  // for the next job to try
        notices_.clear();
        throw DeviceFailure(news);
    }
    notices_.push_back(news +
                       (cards_.empty() ? "; the CPU goes on instead" : "; the work goes on without it"));
}

void ModelRuntime::describe(Searcher& searcher, bool measuresGpuMemory, JobReport& report) const {
    report.device = isOnGpu() ? "" : searcher.backend().description();
    for (const GpuCard& card : cards_) report.device += (report.device.empty() ? "" : " and ") + nameOf(card);
    report.precision = searcher.weights().precision;
    report.used.add(cards_, plan_.precision());
    report.notices = notices_;
    report.profile = searcher.takeProfile();
    if (!isOnGpu()) return;
    // A GPU's ops run later than their calls, so the time between calls tells nothing.
    report.profile = {.steps = report.profile.steps};
    if (report.profile.steps.uncaptured > 0)
        report.notices.push_back(report.device + " ran steps without a CUDA graph, which is slower");
    if (measuresGpuMemory)
        report.gpuMemoryBytes = std::max<Index>(freeBefore_ - searcher.backend().freeMemory(), 0);
}

}  // namespace dragoman
