#pragma once

#include "engine/devices/gpus.h"
#include "engine/network/weight_cache.h"
#include "kernels/op_table/op_cases.h"

namespace dragoman {

struct SearchRequest;

// Each test gives what is wrong, or nothing. A card that fails outright throws DeviceError instead.

/// Runs the op table beside the reference backend.
std::string testOps(Backend& backend, OpTable table, const Progress& progress);

/// Runs the op table, and searches with two small seeded networks in each precision, beside the CPU.
std::string testCard(Gpus& gpus, const GpuCard& card, const Progress& progress);
/// Forgets all that is known of the card and of models on it, tests it, and keeps the verdict. It does not
/// throw for a card that fails outright.
std::string retestCard(Gpus& gpus, const GpuCard& card, const fs::path& cacheFolder,
                       const Progress& progress);

struct ModelTrial {
    const Checkpoint& checkpoint;
    const Weights& weights;  // on the card
    const SearchRequest& sentence;
    int threads = 0;
    double int8Error = 0;  // that the CPU has with the model
};

/// Translates the sentence, and scores that translation again in one pass. The CPU scores it with the
/// published weights in float32.
std::string testModel(std::unique_ptr<Backend> card, const ModelTrial& trial, const Progress& progress);

/// What the tests have found of one card in one setup. They are disposable, and kept in the cache.
class Verdicts {
public:
    Verdicts(const fs::path& cacheFolder, const std::string& setup);

    /// Nothing if that has not been tested. The card itself is the blank subject.
    std::optional<std::string> find(const std::string& subject = {}) const;
    /// The stored verdict, or else that of `test`, which is then stored if the cache can be written.
    std::string findOrReach(const std::string& subject, const std::function<std::string()>& test) const;
    std::vector<std::string> modelFaults() const;
    void forget() const;

private:
    fs::path fileFor(const std::string& subject) const;

    fs::path folder_;
};

}  // namespace dragoman
