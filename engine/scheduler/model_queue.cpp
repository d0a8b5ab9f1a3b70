#include "engine/scheduler/model_queue.h"

#include "platform/core_count.h"

namespace dragoman {
namespace {

// A translation often returns to a wording that it had a few words ago.
constexpr std::size_t maxDrafts = 4;
// Segments are prepared ahead for this part of a full batch: enough to refill it, and few for a new job to
// wait behind.
constexpr Index lookAheadDivisor = 3;

}  // namespace

ModelQueue::ModelQueue(const ActiveJob& first, std::shared_ptr<ModelRuntime> runtime, SentenceCache& cache)
    : model_(first.model),
      priority_(first.job.priority),
      options_{.raw = first.job.options.raw,
               .threads = first.job.options.threads,
               .batch = first.job.options.batch,
               .whenRaw = first.job.options.whenRaw},
      cache_(cache),
      runtime_(std::move(runtime)) {}

bool ModelQueue::takes(const ActiveJob& job) const {
    const TranslationOptions& options = job.job.options;
    return model_.lock() == job.model && job.job.priority == priority_ && options.raw == options_.raw &&
           options.needsAttention() == options_.needsAttention() && options.threads == options_.threads &&
           options.batch == options_.batch;
}

void ModelQueue::add(std::shared_ptr<ActiveJob> job) {
    if (jobs_.empty()) {
        turn = {Clock::now()};
        waitsForRoomUntil.reset();
    }
    if (priority_ == Priority::Typed) cache_.growFor(job->job.segments.size());
    jobs_.push_back(std::move(job));
}

SearchOptions ModelQueue::optionsFor(const Model& model) const {
    return {.prune = !model.exact(),
            .lowRank = runtime_->isOnGpu() ? nullptr : model.lowRank(),
            .shortlist = model.shortlist(),
            .batch = options_.batch,
            .watchedHeads = options_.needsAttention() ? model.calibration().heads : std::span<const int>()};
}

std::optional<Task> ModelQueue::nextEnding() {
    const auto found = std::ranges::find_if(jobs_, [&](const std::shared_ptr<ActiveJob>& each) {
        return each->tasks == 0 &&
               (each->failure || (searcher_ && each->waiting.empty() && each->open.empty()));
    });
    if (found == jobs_.end()) return {};
    const std::shared_ptr<ActiveJob> job = std::move(*found);
    jobs_.erase(found);
    std::erase_if(answered_, [&](const auto& segment) { return &segment->job == job.get(); });
    job->open.clear();
    lastUse_ = Clock::now();
    if (job->stopwatch) job->report.seconds = job->stopwatch->seconds();
    try {
        if (!job->failure) runtime_->describe(*searcher_, job->job.measuresGpuMemory, job->report);
    } catch (const DeviceError&) {
        job->fail(std::current_exception());
    }
    // All that could call back into the scheduler is let go of here, and not under its lock.
    return Task{[job] {
        job->onCancel.reset();
        job->model.reset();
        std::exchange(job->listener, {}).onEnd(job->report, job->failure);
    }};
}

std::optional<Task> ModelQueue::nextWork() {
    if (!hasJobs()) return {};
    if (!searcher_) return tasks_ == 0 ? std::optional(open()) : std::nullopt;
    const bool hasThread = busyThreads_ < threads_;
    if (hasThread && !answered_.empty()) {
        const std::shared_ptr<ActiveSegment> segment = std::move(answered_.front());
        answered_.pop_front();
        return textWork(segment);
    }

    const Index lookAhead =
        searcher_->backend().batchLimits().sentences * searcher_->laneCount() / lookAheadDivisor;
    const bool isStocked = searcher_->queue().demand().waiting + beginning_ >= lookAhead;
    const auto next = std::ranges::find_if(jobs_, [](const auto& each) { return each->ready() > 0; });
    if (hasThread && !isStocked && next != jobs_.end()) {
        ActiveJob& job = **next;
        jobs_.splice(jobs_.end(), jobs_, next);
        if (!job.stopwatch) job.stopwatch.emplace();
        const std::size_t index = job.waiting.front();
        job.waiting.pop_front();
        const auto segment = job.open[index] = std::make_shared<ActiveSegment>(ActiveSegment{job, index});
        if (const auto known = drafts_.find(job.job.segments[index].position); known != drafts_.end())
            segment->drafts = known->second;
        return textWork(segment);
    }

    Index upcoming = beginning_;
    for (const auto& job : jobs_) upcoming += job->ready();
    // A GPU's lane only waits for its card, so text work goes on beside it.
    const bool isWhole = searcher_->plansForWholeDevice(upcoming);
    const Index threads = runtime_->isOnGpu() ? 0 : isWhole ? threads_ : 1;
    if (busyThreads_ + threads > threads_) return {};
    const auto claim = searcher_->claim(isStocked || upcoming == 0);
    return claim ? std::optional(laneWork(*claim, threads)) : std::nullopt;
}

Task ModelQueue::counted(Index threads, Task task) {
    ++tasks_;
    busyThreads_ += threads;
    return {std::move(task.run),
            [this, threads, finish = std::move(task.finish)](const std::exception_ptr& failure) {
                --tasks_;
                busyThreads_ -= threads;
                finish(failure);
            }};
}

Task ModelQueue::open() {
    const auto made = std::make_shared<std::pair<std::unique_ptr<Searcher>, Index>>();
    return counted(0, {[this, made, model = jobs_.front()->model] {
                           made->first = runtime_->makeSearcher(*model, optionsFor(*model));
                           made->second = !runtime_->isOnGpu()   ? made->first->laneCount()
                                          : options_.threads > 0 ? options_.threads
                                                                 : usableCores();
                       },
                       [this, made](const std::exception_ptr& failure) {
                           std::tie(searcher_, threads_) = std::move(*made);
                           deviceFault_ = failure;
                       }});
}

Task ModelQueue::textWork(const std::shared_ptr<ActiveSegment>& segment) {
    const bool isNew = !segment->task;
    beginning_ += isNew ? 1 : 0;
    ++segment->job.tasks;
    return counted(1, {[this, segment] {
                           segment->advance(optionsFor(*segment->job.model), runtime_->isOnGpu(), cache_);
                       },
                       [this, segment, isNew](const std::exception_ptr& failure) {
                           beginning_ -= isNew ? 1 : 0;
                           --segment->job.tasks;
                           if (failure) return segment->job.fail(failure);
                           // A retry goes first, since its job waits for nothing else as long.
                           segment->translation ? complete(*segment) : enqueue(segment, !isNew);
                       }});
}

void ModelQueue::enqueue(const std::shared_ptr<ActiveSegment>& segment, bool goesFirst) {
    segment->awaited = segment->searches.size();
    segment->results.assign(segment->awaited, {});
    std::size_t i = 0;
    for (Search& search : std::exchange(segment->searches, {})) {
        search.stop = segment->job.stop.get_token();
        search.onResult = [this, weak = std::weak_ptr(segment),
                           place = i++](std::vector<Hypothesis> results) {
            const std::shared_ptr<ActiveSegment> owner = weak.lock();
            if (!owner) return;
            owner->results[place] = std::move(results);
            if (--owner->awaited == 0) answered_.push_back(owner);
        };
        searcher_->queue().add(std::move(search), goesFirst);
    }
}

void ModelQueue::complete(const ActiveSegment& segment) {
    ActiveJob& job = segment.job;
    job.open.erase(segment.index);
    if (!segment.task) return;
    ++job.report.sentences;
    job.report.sourceTokens += segment.translation->sourceTokens;
    job.report.targetTokens += std::ssize(segment.translation->hypothesis.tokens);
    if (priority_ != Priority::Typed) return;
    std::vector<Hypothesis>& earlier = drafts_[job.job.segments[segment.index].position];
    std::erase(earlier, segment.task->draft());
    earlier.insert(earlier.begin(), segment.task->draft());
    if (earlier.size() > maxDrafts) earlier.pop_back();
}

Task ModelQueue::laneWork(const Searcher::Claim& claim, Index threads) {
    const auto finished = std::make_shared<std::vector<FinishedSearch>>();
    // The model is held, since the lane's jobs may be cancelled meanwhile.
    return counted(threads, {[this, claim, finished, model = jobs_.front()->model] {
                                 *finished = claim.advance();
                                 // The card is blamed, so that the work can move elsewhere.
                                 if (runtime_->isOnGpu())
                                     for (const FinishedSearch& each : *finished)
                                         requireAnswer(each.results, *model);
                             },
                             [this, claim, finished](const std::exception_ptr& failure) {
                                 searcher_->release(claim);
                                 if (!deviceFault_) deviceFault_ = failure;
                                 if (failure) return;
                                 for (auto& [search, results] : *finished)
                                     search.onResult(std::move(results));
                             }});
}

void ModelQueue::failJobs(const std::exception_ptr& cause) {
    for (const auto& job : jobs_) job->fail(cause);
}

std::unique_ptr<Searcher> ModelQueue::close() {
    answered_.clear();
    deviceFault_ = nullptr;
    for (const auto& job : jobs_) job->restart();
    return std::move(searcher_);
}

}  // namespace dragoman
