#include "engine/service/workplace.h"

#include "kernels/cpu/cpu_backend.h"

namespace dragoman {

Workplace::Workplace(const Model& model, int threads)
    : model_(model.lifetime()),
      name_(model.name()),
      threads_(threads),
      plan_(model.devicePlan()),
      cards_(plan_.cards()),
      notices_(plan_.notices()) {}

bool Workplace::serves(const Model& model, int threads) const {
    return sharesWeightsWith(model) && threads == threads_ &&
           model.devicePlan().identity() == plan_.identity();
}

Searcher& Workplace::searcher(const Model& model) {
    if (searcher_) return *searcher_;
    if (cards_.empty())
        return *(searcher_ =
                     std::make_unique<Searcher>(model.weights(), makeCpuBackend({.threads = threads_})));
    std::list<Weights> replicas;
    std::unique_ptr<Searcher> searcher;
    for (const GpuCard& card : cards_) {
        // It may have failed with another model.
        if (const std::string problem = plan_.gpus().survey().cards.at(card.index).problem; !problem.empty())
            throw DeviceError(card.index, problem);
        auto backend = plan_.gpus().open(card);
        if (!searcher) freeBefore_ = backend->freeMemory();
        const Weights& weights = replicas.emplace_back(plan_.upload(model.weights().spec, *backend));
        if (searcher)
            searcher->addDevice(weights, *backend);
        else
            searcher = std::make_unique<Searcher>(weights, std::move(backend));
    }
    replicas_ = std::move(replicas);
    return *(searcher_ = std::move(searcher));
}

bool Workplace::leaveGpu() {
    if (replicas_.empty()) return false;
    searcher_.reset();
    replicas_.clear();
    return true;
}

void Workplace::rest() {
    if (replicas_.empty()) searcher_.reset();
}

void Workplace::giveUp(const DeviceError& error) {
    giveUp(error.device(), reportFailure(plan_.gpus(), error));
}

void Workplace::giveUpAllCards(const std::string& cause) {
    while (!cards_.empty()) giveUp(cards_.back().index, cause);
}

void Workplace::giveUp(int card, const std::string& cause) {
    leaveGpu();
    const auto lost = std::ranges::find(cards_, card, &GpuCard::index);
    const std::string news = cannotRun(*lost, name_, cause);
    cards_.erase(lost);
    if (cards_.empty() && !plan_.allowsCpu()) {
        cards_ = plan_.cards();  // for the next job to try
        notices_.clear();
        throw Error("{}", news);
    }
    notices_.push_back(news +
                       (cards_.empty() ? "; the CPU goes on instead" : "; the work goes on without it"));
}

std::uint64_t Workplace::gpuMemory() const {
    return replicas_.empty() ? 0 : std::max<Index>(freeBefore_ - searcher_->backend().freeMemory(), 0);
}

void Workplace::report(const Model& model, JobReport& report) {
    std::string device = isOnGpu() ? "" : searcher(model).backend().description();
    for (const GpuCard& card : cards_) device += (device.empty() ? "" : " and ") + nameOf(card);
    if (report.device.empty()) report.precision = isOnGpu() ? plan_.precision() : model.weights().precision;
    report.device += report.device.empty() ? device : report.device == device ? "" : " + " + device;
    report.used.add(cards_);
    // A GPU's ops run later than their calls, so the time between calls tells nothing.
    if (const Profile profile = searcher_ ? searcher_->takeProfile() : Profile{}; !isOnGpu())
        report.profile.add(profile);
    for (const std::string& notice : notices_)
        if (std::ranges::count(report.notices, notice) == 0) report.notices.push_back(notice);
}

}  // namespace dragoman
