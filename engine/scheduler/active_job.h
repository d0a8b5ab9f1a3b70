#pragma once

#include <map>

#include "engine/pipeline/segment_task.h"
#include "engine/scheduler/sentence_cache.h"
#include "engine/support/stopwatch.h"

namespace dragoman {

struct ActiveJob;

/// A search finds nothing if its scores are not numbers. Throws NotANumber, unless damaged weights explain
/// it.
void requireAnswer(const std::vector<Hypothesis>& results, const Model& model);

/// A segment that has been begun. Its text work runs on one thread at a time, without the scheduler's lock.
struct ActiveSegment {
    ActiveJob& job;
    std::size_t index = 0;
    std::vector<Hypothesis> drafts;
    std::string cacheKey;
    std::unique_ptr<SegmentTask> task;  // null if the cache had the translation
    std::vector<Search> searches;       // for the next round
    std::vector<std::vector<Hypothesis>> results;
    std::size_t awaited = 0;
    SharedTranslation translation;

    /// Begins it, or takes the round's results. Then it has searches, or it has given its job the
    /// translation.
    void advance(const SearchOptions& options, bool isOnGpu, SentenceCache& cache);
};

/// A job in the scheduler, whose lock guards all that changes.
struct ActiveJob {
    ActiveJob(std::shared_ptr<const Model> given, Job itself, JobListener results);

    /// How many segments may be begun now.
    Index ready() const;
    /// Ends it early. The first cause counts.
    void fail(const std::exception_ptr& cause);
    /// Forgets the segments that have been begun, to begin them again.
    void restart();

    std::shared_ptr<const Model> model;
    const Job job;
    JobListener listener;
    std::deque<std::size_t> waiting;  // in the order in which they are begun
    std::map<std::size_t, std::shared_ptr<ActiveSegment>> open;
    int tasks = 0;  // that are running
    std::optional<Stopwatch> stopwatch;
    JobReport report;
    std::exception_ptr failure;
    std::stop_source stop;  // for its searches
    std::optional<std::stop_callback<std::function<void()>>> onCancel;
};

}  // namespace dragoman
