#include "engine/service/translator.h"

#include <future>

namespace dragoman {

Translator::Translator(const TranslatorOptions& options)
    : gpuIdleTime_(options.gpuIdleTime),
      restTime_(options.restTime),
      workplaces_(options.modelsAtHand, options.cachedSentences),
      thread_([this](const std::stop_token& shutdown) { serve(shutdown); }) {}

Translator::~Translator() {
    const std::lock_guard lock(mutex_);
    for (Entry& entry : queue_) entry.cancelled = true;
    interrupt_.request_stop();
}

JobId Translator::submit(Job job) {
    const std::lock_guard lock(mutex_);
    for (Entry& entry : queue_) {
        const Job::Kind kind = entry.run.job().kind;
        entry.cancelled |= kind == Job::Kind::Typed && job.kind == kind;
        if (entry.run.id() == running_ && (entry.cancelled || kind < job.kind)) interrupt_.request_stop();
    }
    const auto overtaken =
        std::ranges::find_if(queue_, [&](const Entry& entry) { return entry.run.job().kind < job.kind; });
    queue_.insert(overtaken, {JobRun(++lastId_, std::move(job))});
    wake_.notify_all();
    return lastId_;
}

void Translator::cancel(JobId id) {
    const std::lock_guard lock(mutex_);
    for (Entry& entry : queue_) entry.cancelled |= entry.run.id() == id;
    if (running_ == id) interrupt_.request_stop();
    wake_.notify_all();
}

Translator::Pause::Pause(Translator& translator) : translator_(translator) {
    std::unique_lock lock(translator.mutex_);
    ++translator.pauses_;
    translator.interrupt_.request_stop();
    translator.wake_.wait(lock, [&] { return translator.running_ == 0; });
}

Translator::Pause::~Pause() {
    const std::lock_guard lock(translator_.mutex_);
    --translator_.pauses_;
    translator_.wake_.notify_all();
}

bool Translator::isPaused() {
    const std::lock_guard lock(mutex_);
    return pauses_ > 0;
}

void Translator::tidy() {
    const std::lock_guard lock(mutex_);
    wantsTidying_ = true;
    wake_.notify_all();
}

TranslatedText Translator::translate(Job job) {
    TranslatedText result;
    // Shared, since the inference thread may still be inside set_value() when this call returns.
    const auto ended = std::make_shared<std::promise<JobReport>>();
    auto report = ended->get_future();
    job.listener = {.onSplit =
                        [&](JobId, const std::vector<Segment>& spans) {
                            result.spans = spans;
                            result.sentences.resize(spans.size());
                        },
                    .onSentence = [&](JobId, std::size_t index,
                                      const SharedTranslation& each) { result.sentences[index] = each; },
                    .onEnd = [ended](JobId, const JobReport& outcome) { ended->set_value(outcome); }};
    submit(std::move(job));
    result.report = report.get();
    if (result.report.outcome == JobReport::Outcome::Cancelled) throw Cancelled();
    if (result.report.outcome == JobReport::Outcome::Failed) throw Error("{}", result.report.error);
    return result;
}

bool Translator::waitForWork(std::unique_lock<std::mutex>& lock, const std::stop_token& shutdown) {
    const auto hasWork = [this] {
        return wantsTidying_ ||
               (pauses_ == 0 ? !queue_.empty() : std::ranges::any_of(queue_, &Entry::cancelled));
    };
    if (!isRested_ && queue_.empty() && !wake_.wait_for(lock, shutdown, restTime_, hasWork) &&
        !shutdown.stop_requested()) {
        isRested_ = true;
        lock.unlock();
        workplaces_.rest();
        lock.lock();
    }
    if (const auto lastUse = workplaces_.idlestGpuUse())
        if (!wake_.wait_until(lock, shutdown, *lastUse + gpuIdleTime_, hasWork))
            wantsTidying_ = !shutdown.stop_requested();
    return wake_.wait(lock, shutdown, hasWork);
}

void Translator::serve(const std::stop_token& shutdown) {
    std::unique_lock lock(mutex_);
    while (waitForWork(lock, shutdown)) {
        if (std::exchange(wantsTidying_, false)) {
            lock.unlock();
            workplaces_.tidy(Workplaces::Clock::now() - gpuIdleTime_);
            lock.lock();
            continue;
        }
        auto entry = std::ranges::find_if(queue_, &Entry::cancelled);
        const bool cancelled = entry != queue_.end();
        if (!cancelled) entry = queue_.begin();
        running_ = entry->run.id();
        interrupt_ = {};
        const std::stop_token interrupt = interrupt_.get_token();

        lock.unlock();
        if (cancelled) entry->run.end(JobReport::Outcome::Cancelled);
        const bool ended = cancelled || work(entry->run, interrupt);
        lock.lock();
        if (ended) queue_.erase(entry);
        wantsTidying_ = true;
        isRested_ = false;
        running_ = 0;
        wake_.notify_all();
    }
}

bool Translator::work(JobRun& run, const std::stop_token& interrupt) {
    try {
        if (!run.proceed(workplaces_, interrupt)) return false;
    } catch (const std::exception& error) {
        run.end(JobReport::Outcome::Failed, messageOf(error));
        return true;
    }
    run.end(JobReport::Outcome::Done);
    return true;
}

}  // namespace dragoman
