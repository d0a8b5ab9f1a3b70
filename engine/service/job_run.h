#pragma once

#include "engine/search/searcher.h"
#include "engine/service/job.h"
#include "engine/service/sentence_cache.h"
#include "engine/service/sentence_task.h"

namespace dragoman {

/// What outlasts a job and makes the next one faster.
struct EngineMemory {
    SentenceCache cache;
    /// For each sentence of the typed text, its last few translations, newest first: the drafts for its next.
    std::vector<std::vector<Hypothesis>> typed;
};

/// A job on its way. It can be interrupted and taken up again without losing finished sentences.
class JobRun {
public:
    JobRun(JobId id, Job job) : id_(id), job_(std::move(job)) {}

    JobId id() const { return id_; }
    const Job& job() const { return job_; }

    /// Returns true when every sentence is done, and false if it was stopped first.
    bool proceed(Searcher& searcher, EngineMemory& memory, const std::stop_token& stop);
    void end(JobReport::Outcome outcome, std::string error = {});

private:
    /// What a stretch of the work is done with.
    struct Tools {
        Searcher& searcher;
        EngineMemory& memory;
        const std::stop_token& stop;
    };
    using Tasks = std::map<std::size_t, SentenceTask>;  // by sentence

    void split(const std::stop_token& stop);
    void translateRaw(std::size_t begin, std::size_t end, const Tools& tools);
    void translateChecked(std::size_t begin, std::size_t end, const Tools& tools);
    void runRound(Tasks& tasks, const Tools& tools);
    void finishTask(Tasks& tasks, std::size_t index, EngineMemory& memory);
    Tokens encodeLine(const Tokenizer& tokenizer, std::string_view text, std::size_t index,
                      const char* side) const;
    SearchRequest rawRequestFor(std::size_t index) const;
    SearchOptions searchOptions(SentenceTask::Stage stage) const;
    void count(const Translation& translation);
    std::string cacheKey(std::size_t index) const;
    void deliver(std::size_t index, const SharedTranslation& translation);
    void keepDraft(std::size_t index, const Hypothesis& draft, EngineMemory& memory) const;

    JobId id_;
    Job job_;
    bool isSplit_ = false;
    std::vector<Segment> spans_;
    std::vector<bool> done_;
    JobReport report_;
};

}  // namespace dragoman
