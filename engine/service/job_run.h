#pragma once

#include "engine/service/job.h"
#include "engine/service/sentence_task.h"
#include "engine/service/workplaces.h"

namespace dragoman {

/// A job on its way. It can be interrupted and taken up again without losing finished sentences.
class JobRun {
public:
    JobRun(JobId id, Job job) : id_(id), job_(std::move(job)) {}

    JobId id() const { return id_; }
    const Job& job() const { return job_; }

    /// Returns true when every sentence is done, and false if it was stopped first.
    bool proceed(Workplaces& workplaces, const std::stop_token& stop);
    void end(JobReport::Outcome outcome, std::string error = {});

private:
    /// One model's part in the work, and what it is done with.
    struct Leg {
        const Model& model;
        bool isOnward;  // its sources are what the first model wrote
        Workplace& place;
        SentenceCache& cache;
        const std::stop_token& stop;
    };
    using Tasks = std::map<std::size_t, SentenceTask>;  // by sentence
    /// Whom a search request is for.
    struct Owner {
        std::size_t sentence = 0;
        Attempt* attempt = nullptr;
        std::size_t request = 0;
    };

    void split(const std::stop_token& stop);
    void translateRange(std::size_t begin, std::size_t end, const Leg& leg, std::span<const Leg> legs,
                        Workplaces& workplaces);
    void translateRaw(std::size_t begin, std::size_t end, const Leg& leg);
    void translateChecked(std::size_t begin, std::size_t end, const Leg& leg);
    void beginTask(Tasks& tasks, std::size_t index, const Leg& leg);
    void runRound(Tasks& tasks, const Leg& leg);
    void takeLatecomers(Tasks& tasks, std::vector<Owner>& owners, const SearchListener::Join& join,
                        const Leg& leg);
    void finishTask(Tasks& tasks, std::size_t index, const Leg& leg);
    bool isDone(std::size_t index, const Leg& leg) const;
    std::string_view sourceOf(std::size_t index, const Leg& leg) const;
    TranslationOptions optionsFor(std::size_t index, const Leg& leg) const;
    Tokens encodeLine(const Tokenizer& tokenizer, std::string_view text, std::size_t index,
                      const Model& model, const char* side) const;
    SearchRequest rawRequestFor(std::size_t index, const Leg& leg) const;
    SearchOptions searchOptions(TaskStage stage, const Leg& leg) const;
    void count(const Translation& translation, const Leg& leg);
    std::string cacheKey(std::size_t index, const Leg& leg) const;
    void deliver(std::size_t index, const SharedTranslation& translation, const Leg& leg);
    void keepDraft(std::size_t index, const Hypothesis& draft, const Leg& leg) const;

    JobId id_;
    Job job_;
    bool isSplit_ = false;
    bool isFirstSearch_ = true;  // which is of the kind that a new sentence needs
    std::vector<Segment> spans_;
    std::deque<std::string> latecomers_;  // numbered after the spans
    std::vector<bool> done_;
    std::map<std::size_t, SharedTranslation> halfway_;  // sentences that wait for the onward model
    JobReport report_;
};

}  // namespace dragoman
