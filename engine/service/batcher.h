#pragma once

#include <list>

#include "engine/service/translator.h"

namespace dragoman {

/// Lets the sentences of many callers share the translator's batches. It runs one round at a time, which
/// short requests go into whole or join, and in which long ones take turns. Any thread may use it.
class Batcher {
public:
    struct Request {
        ModelChain model;
        TranslationOptions options;
        /// Each is one segment. They must outlive the call.
        std::vector<std::string_view> sentences;
    };

    struct Result {
        std::vector<SharedTranslation> sentences;
        /// From the start of its first round to its last sentence.
        double engineSeconds = 0;
    };

    /// `onRound` is called on the inference thread, with the report of each round that has run to its end.
    explicit Batcher(Translator& translator, std::function<void(const JobReport&)> onRound = {});
    /// No call may be under way.
    ~Batcher();

    /// Waits. Throws if the model fails on these sentences, and Cancelled after a stop.
    Result translate(Request request, const std::stop_token& stop = {});
    /// How many calls are under way.
    std::size_t waiting();

private:
    using Clock = std::chrono::steady_clock;
    struct Caller;
    struct Round;

    // All but the three callbacks need the lock.
    void startRound();
    std::vector<std::shared_ptr<Caller>> nextCallers() const;
    std::optional<std::string> takeLatecomer(Round& round);
    void takeSentence(const Round& round, std::size_t index, const SharedTranslation& translation);
    void endRound(const Round& round, const JobReport& report);
    void dismiss(const std::shared_ptr<Caller>& caller);

    Translator& translator_;
    std::function<void(const JobReport&)> onRound_;
    std::mutex mutex_;
    std::condition_variable idle_;
    std::list<std::shared_ptr<Caller>> callers_;  // whoever has waited longest for a round is first
    std::shared_ptr<Round> round_;
    Clock::time_point crowdedUntil_;
};

}  // namespace dragoman
