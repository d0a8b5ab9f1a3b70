#include <mutex>

#include "engine/api/errors.h"
#include "engine/api/segment_translator.h"
#include "engine/support/stopwatch.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// The first model's results go on in groups, so that the second has batches to fill.
constexpr std::size_t maxGroup = 1024;

/// One job of the first model, and the jobs of the second that its results become.
class PivotJob : public std::enable_shared_from_this<PivotJob> {
public:
    PivotJob(Job job, JobListener listener, SharedSegmentTranslator onward, std::string language)
        : job_(std::move(job)),
          sources_(std::exchange(job_.segments, {})),
          listener_(std::move(listener)),
          onward_(std::move(onward)),
          language_(std::move(language)),
          group_(job_.priority == Priority::Typed ? firstTypedGroup : maxGroup),
          forward_(std::exchange(job_.stop, stop_.get_token()), [this] { stop_.request_stop(); }) {}

    void start(const SegmentTranslator& first) {
        Job job = job_;
        job.segments = sources_;
        // A person's words, and the choices after them, are in the last language.
        for (SegmentInput& segment : job.segments)
            if (std::exchange(segment.typed, {})) job.options.alternatives = 0;
        first.start(std::move(job), {std::bind_front(&PivotJob::takeHalfway, shared_from_this()),
                                     std::bind_front(&PivotJob::endFirst, shared_from_this())});
    }

private:
    void takeHalfway(std::size_t index, SharedTranslation translation) {
        std::unique_lock lock(mutex_);
        // A full group waits for one more, so that the last is never empty.
        if (halfway_.size() < group_) {
            halfway_.emplace_back(index, std::move(translation));
            return;
        }
        group_ = std::min(2 * group_, maxGroup);
        JobHandle::Finished full = std::exchange(halfway_, {{index, std::move(translation)}});
        ++running_;
        lock.unlock();
        startOnward(std::move(full));
    }

    void endFirst(JobReport report, const std::exception_ptr& failure) {
        firstReport_ = std::move(report);
        failure ? endOne({}, failure) : startOnward(std::move(halfway_));
    }

    /// The first model has put in the glossary's translations, and the second keeps them as they are.
    std::vector<Term> termsPlacedIn(const SegmentInput& source) const {
        std::vector<Term> placed;
        if (const auto glossary = job_.glossaryOf(source, language_))
            for (const TermMatch& match : glossary->find(composed(source.text)))
                placed.push_back({match.term->target.empty() ? match.term->source : match.term->target});
        return placed;
    }

    void startOnward(JobHandle::Finished group) try {
        Job job = job_;
        job.options.numberStyle = {};
        job.options.glossary = nullptr;
        for (const auto& [index, halfway] : group)
            job.segments.push_back({.text = halfway->text,
                                    .terms = termsPlacedIn(sources_[index]),
                                    .position = sources_[index].position,
                                    .typed = sources_[index].typed});
        auto deliver = [self = shared_from_this(), group = std::move(group)](
                           std::size_t i, const SharedTranslation& second) {
            self->listener_.onSegment(group[i].first,
                                      std::make_shared<Translation>(chain(*group[i].second, *second)));
        };
        onward_->start(std::move(job),
                       {std::move(deliver), std::bind_front(&PivotJob::endOne, shared_from_this())});
    } catch (...) {
        endOne({}, std::current_exception());
    }

    void endOne(const JobReport& onward, const std::exception_ptr& failure) {
        std::unique_lock lock(mutex_);
        onwardReport_.add(onward);
        if (!failure_) failure_ = failure;
        const bool isLast = --running_ == 0;
        lock.unlock();
        if (failure) stop_.request_stop();
        if (isLast) listener_.onEnd(wholeReport(), failure_);
    }

    JobReport wholeReport() const {
        JobReport whole = firstReport_;
        whole.add(onwardReport_);
        if (whole.device != firstReport_.device) whole.device.insert(0, firstReport_.device + " + ");
        whole.used = firstReport_.used;
        whole.used.add(onwardReport_.used.cards, onwardReport_.used.gpuPrecision);
        whole.precision = firstReport_.precision;
        whole.seconds = stopwatch_.seconds();
        whole.sentences = onwardReport_.sentences;
        return whole;
    }

    std::stop_source stop_;
    Job job_;  // without its segments
    std::vector<SegmentInput> sources_;
    JobListener listener_;
    SharedSegmentTranslator onward_;
    std::string language_;  // of the sources
    Stopwatch stopwatch_;

    std::mutex mutex_;
    std::size_t group_;
    JobHandle::Finished halfway_;
    int running_ = 1;  // the last group takes over the first job's place in this count
    JobReport firstReport_;
    JobReport onwardReport_;
    std::exception_ptr failure_;
    std::stop_callback<std::function<void()>> forward_;
};

class Pivot final : public SegmentTranslator {
public:
    Pivot(SharedSegmentTranslator first, SharedSegmentTranslator onward)
        : first_(std::move(first)), onward_(std::move(onward)) {}

    TranslatorInfo info() const override {
        TranslatorInfo both = first_->info();
        const TranslatorInfo second = onward_->info();
        both.name += " + " + second.name;
        both.direction.to = second.direction.to;
        both.identity += "\n" + second.identity;
        both.abilities.takesFormality = second.abilities.takesFormality;
        both.aligns &= second.aligns;
        both.devices.add(second.devices.cards, second.devices.gpuPrecision);
        both.notices.insert(both.notices.end(), second.notices.begin(), second.notices.end());
        return both;
    }

    std::vector<ModelFacts> facts() const override {
        std::vector<ModelFacts> all = first_->facts();
        std::ranges::move(onward_->facts(), std::back_inserter(all));
        return all;
    }

    void start(Job job, JobListener listener) const override {
        if (!job.segments.empty() && job.segments.front().target)
            throw BadInput("scoring takes one model, and these languages need two");
        std::make_shared<PivotJob>(std::move(job), std::move(listener), onward_,
                                   first_->info().direction.from)
            ->start(*first_);
    }

    bool fits(std::string_view text) const override { return first_->fits(text); }
    std::string pieceOf(std::int32_t token) const override { return onward_->pieceOf(token); }
    TokenizedText spell(const Tokens& tokens) const override { return onward_->spell(tokens); }

private:
    SharedSegmentTranslator first_;
    SharedSegmentTranslator onward_;
};

}  // namespace

SharedSegmentTranslator pivotOf(SharedSegmentTranslator first, SharedSegmentTranslator onward) {
    return std::make_shared<Pivot>(std::move(first), std::move(onward));
}

}  // namespace dragoman
