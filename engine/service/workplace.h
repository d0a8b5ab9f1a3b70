#pragma once

#include <chrono>
#include <list>

#include "engine/search/searcher.h"
#include "engine/service/job.h"

namespace dragoman {

/// What the inference thread keeps for one model's weights on one choice of devices. Each call that takes a
/// model must be given one that the workplace serves.
class Workplace {
public:
    Workplace(const Model& model, int threads);

    bool serves(const Model& model, int threads) const;
    bool sharesWeightsWith(const Model& model) const { return model_.lock().get() == &model.prepared(); }
    bool isOrphaned() const { return model_.expired(); }
    bool wantsGpu() const { return !plan_.cards().empty(); }
    bool isOnGpu() const { return !cards_.empty(); }

    /// Puts the weights on the cards, if they are not there.
    Searcher& searcher(const Model& model);
    /// Frees what it has on the cards, and says whether it had anything.
    bool leaveGpu();
    /// The same, but it keeps the weights there.
    bool shrinkOnGpu() { return !replicas_.empty() && searcher_->releaseMemory(); }
    /// Frees the working memory and the threads that it has on the CPU.
    void rest();
    /// Goes on with the other cards, or else on the CPU. Throws if that is not allowed.
    void giveUp(const DeviceError& error);
    void giveUpAllCards(const std::string& cause);

    /// Adds where the work ran, where its time went, and why it is not where it was meant to be.
    void report(const Model& model, JobReport& report);

    /// By how much the free memory of its first card has fallen since it came there.
    std::uint64_t gpuMemory() const;

    /// For each sentence of the typed text, its last few translations, newest first: the drafts for its next.
    std::vector<std::vector<Hypothesis>> typed;
    std::chrono::steady_clock::time_point lastUse = std::chrono::steady_clock::now();

private:
    void giveUp(int card, const std::string& cause);

    std::weak_ptr<const PreparedModel> model_;
    std::string name_;
    int threads_;
    DevicePlan plan_;
    std::vector<GpuCard> cards_;  // those of the plan that still work
    std::vector<std::string> notices_;
    Index freeBefore_ = 0;
    std::list<Weights> replicas_;
    std::unique_ptr<Searcher> searcher_;
};

}  // namespace dragoman
