#include "engine/api/job.h"

#include <fmt/core.h>

#include <future>

namespace dragoman {

std::string cacheKeyOf(const std::string& modelIdentity, const TranslationOptions& options) {
    return fmt::format("{}\n{} {} {} {} {}\n{}{}", modelIdentity, static_cast<int>(options.search),
                       options.beam, options.alternatives, options.fixedLength,
                       options.numberStyle.identity(), options.glossary ? options.glossary->identity() : "",
                       std::string(static_cast<std::size_t>(options.formality), '\n'));
}

bool Job::gainsByDrafts(std::size_t searched) const {
    constexpr int maxAtOnce = 3;
    return !segments.empty() && !segments.front().target && !options.startsWithBeam() &&
           (searched <= maxAtOnce || (options.batch > 0 && options.batch <= maxAtOnce));
}

void Job::add(std::string_view text, std::span<const Segment> spans) {
    for (const Segment& span : spans)
        segments.push_back(
            {.text = std::string(span.in(text)), .startsText = &span == spans.data() && !segments.empty()});
}

std::shared_ptr<const Glossary> Job::glossaryOf(const SegmentInput& segment,
                                                const std::string& language) const {
    return segment.terms.empty() ? options.glossary : std::make_shared<Glossary>(segment.terms, language);
}

void JobReport::add(const JobReport& later) {
    for (const std::string& notice : later.notices)
        if (std::ranges::count(notices, notice) == 0) notices.push_back(notice);
    device = later.device;
    used = later.used;
    precision = later.precision;
    gpuMemoryBytes = std::max(gpuMemoryBytes, later.gpuMemoryBytes);
    seconds += later.seconds;
    sentences += later.sentences;
    sourceTokens += later.sourceTokens;
    targetTokens += later.targetTokens;
    profile.add(later.profile);
}

struct JobHandle::State {
    explicit State(const std::stop_token& given) : forward(given, [this] { stop.request_stop(); }) {}

    std::stop_source stop;
    std::stop_callback<std::function<void()>> forward;
    std::mutex mutex;
    Finished finished;
    std::map<std::size_t, std::string> provisional;
    std::promise<JobReport> ending;
    std::shared_future<JobReport> report = ending.get_future();
};

JobHandle::JobHandle(Job job, const std::function<void(Job, JobListener)>& start)
    : state_(std::make_shared<State>(job.stop)) {
    job.stop = state_->stop.get_token();
    start(std::move(job), {[state = state_](std::size_t index, SharedTranslation translation) {
                               const std::lock_guard lock(state->mutex);
                               state->finished.emplace_back(index, std::move(translation));
                           },
                           [state = state_](JobReport report, const std::exception_ptr& failure) {
                               failure ? state->ending.set_exception(failure)
                                       : state->ending.set_value(std::move(report));
                           },
                           [weak = std::weak_ptr(state_)](std::size_t index, std::string text) {
                               const std::shared_ptr<State> state = weak.lock();
                               if (!state) return;
                               const std::lock_guard lock(state->mutex);
                               state->provisional[index] = std::move(text);
                           }});
}

JobHandle::~JobHandle() {
    if (state_) cancel();
}

JobHandle::Finished JobHandle::takeFinished() {
    const std::lock_guard lock(state_->mutex);
    return std::exchange(state_->finished, {});
}

std::map<std::size_t, std::string> JobHandle::takeProvisional() {
    const std::lock_guard lock(state_->mutex);
    return std::exchange(state_->provisional, {});
}

bool JobHandle::waitFor(std::chrono::milliseconds time) const {
    return state_->report.wait_for(time) == std::future_status::ready;
}

JobReport JobHandle::wait() const {
    return state_->report.get();
}

void JobHandle::cancel() {
    state_->stop.request_stop();
}

}  // namespace dragoman
