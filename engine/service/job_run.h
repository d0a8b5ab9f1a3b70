#pragma once

#include "engine/search/searcher.h"
#include "engine/service/job.h"
#include "engine/service/sentence_cache.h"

namespace dragoman {

/// What outlasts a job and makes the next one faster.
struct EngineMemory {
    SentenceCache cache;
    /// For each sentence of the typed text, its last few translations, newest first: the drafts for its next.
    std::vector<std::vector<SharedTranslation>> typed;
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
    struct Work {
        std::vector<std::size_t> sentences;
        std::vector<SearchRequest> requests;
    };

    void split(const std::stop_token& stop);
    void translateRange(std::size_t begin, std::size_t end, Searcher& searcher, EngineMemory& memory,
                        const std::stop_token& stop);
    Tokens encodeLine(const Tokenizer& tokenizer, std::string_view text, std::size_t index,
                      const char* side) const;
    SearchRequest requestFor(std::size_t index, const EngineMemory& memory) const;
    SearchOptions searchOptions(bool withBeam) const;
    Translation translationFrom(const SearchRequest& request, std::vector<Hypothesis> results) const;
    std::string cacheKey(std::size_t index) const;
    void deliver(std::size_t index, const SharedTranslation& translation, EngineMemory& memory);

    JobId id_;
    Job job_;
    bool isSplit_ = false;
    std::vector<TextSpan> spans_;
    std::vector<bool> done_;
    JobReport report_;
};

}  // namespace dragoman
