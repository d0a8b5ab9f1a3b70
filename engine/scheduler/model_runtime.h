#pragma once

#include "engine/api/job.h"
#include "engine/model/model.h"
#include "engine/search/searcher.h"

namespace dragoman {

/// One model's weights on one choice of devices, which all its directions and priorities share. It keeps no
/// model loaded. Each call that takes a model must be given one that it serves.
class ModelRuntime {
public:
    ModelRuntime(const Model& model, int threads);

    bool serves(const Model& model, int threads) const;
    bool holds(const PreparedModel& prepared) const { return prepared_.lock().get() == &prepared; }
    bool sharesWeightsWith(const ModelRuntime& other) const {
        return prepared_.lock() == other.prepared_.lock();
    }
    bool sharesCardWith(const ModelRuntime& other) const;
    bool wantsGpu() const { return !plan_.cards().empty(); }
    bool isOnGpu() const { return !cards_.empty(); }
    /// Its first card, or -1 for the CPU.
    int device() const { return isOnGpu() ? cards_.front().index : -1; }

    /// Puts the weights on the cards, if they are not there. Any thread may call this.
    std::unique_ptr<Searcher> makeSearcher(const Model& model, const SearchOptions& options);

    bool isUploaded() const { return !replicas_.empty(); }
    const Weights& weightsOn(int card) const {
        return replicas_.at(std::ranges::find(cards_, card, &GpuCard::index) - cards_.begin());
    }

    // For these, its searchers must be gone.
    void leaveGpus() { replicas_.clear(); }
    /// Goes on with the other cards, or else on the CPU. Throws DeviceFailure if that is not allowed.
    void giveUp(const DeviceError& error);
    void giveUpAllCards(const std::string& cause);

    /// Fills in where the work ran, where its time went, and why it is not where it was meant to be.
    void describe(Searcher& searcher, bool measuresGpuMemory, JobReport& report) const;

private:
    void giveUp(int card, const std::string& cause);

    std::weak_ptr<const PreparedModel> prepared_;
    std::string name_;
    int threads_;
    DevicePlan plan_;
    std::vector<GpuCard> cards_;  // those of the plan that still work
    std::vector<std::string> notices_;
    std::mutex uploading_;
    Index freeBefore_ = 0;          // on its first card
    std::deque<Weights> replicas_;  // one for each card
};

}  // namespace dragoman
