#include "engine/api/segment_translator.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

/// What has been written so far, and then the draft from about there on.
std::string overwriting(std::string_view draft, std::string written) {
    const std::size_t at = skipForward(draft, std::min(written.size(), draft.size()), [](char32_t each) {
        return each == U'\uFFFD' || (!isSpace(each) && !isUnspaced(each));
    });
    return written.append(draft.substr(at));
}

/// Without its drafts, the job is only slower. So the drafter's failure does not count.
void startAfterDrafts(const SegmentTranslator& model, Job job, const JobListener& listener,
                      const JobReport& drafting) {
    const auto drafts = std::make_shared<std::vector<std::string>>();
    // What the drafter had in its cache, the model is likely to have too.
    const bool gains = job.gainsByDrafts(drafting.sentences);
    for (SegmentInput& segment : job.segments)
        drafts->push_back(gains ? segment.draft : std::exchange(segment.draft, {}));
    JobListener own = listener;
    own.onEnd = [end = listener.onEnd, seconds = drafting.seconds](JobReport report,
                                                                   const std::exception_ptr& failure) {
        report.seconds += seconds;
        end(std::move(report), failure);
    };
    if (listener.onProvisional)
        own.onProvisional = [drafts, show = listener.onProvisional](std::size_t index, std::string text) {
            show(index, overwriting((*drafts)[index], std::move(text)));
        };
    try {
        model.start(std::move(job), own);
    } catch (...) {
        own.onEnd({}, std::current_exception());
    }
}

class Drafted final : public SegmentTranslator {
public:
    Drafted(SharedSegmentTranslator model, SharedSegmentTranslator drafter)
        : model_(std::move(model)), drafter_(std::move(drafter)) {}

    void start(Job job, JobListener listener) const override {
        const bool shows = job.wantsProvisional && listener.onProvisional;
        if ((!shows && !job.gainsByDrafts(job.segments.size())) ||
            (!job.segments.empty() && job.segments.front().typed))
            return model_->start(std::move(job), std::move(listener));
        Job first{.priority = job.priority, .segments = job.segments, .stop = job.stop};
        first.options = {.search = SearchMode::Greedy,
                         .raw = !shows,
                         .threads = job.options.threads,
                         .glossary = job.options.glossary};
        const auto whole = std::make_shared<Job>(std::move(job));
        const auto takeDraft = [whole, shows, show = listener.onProvisional](std::size_t index,
                                                                             const SharedTranslation& draft) {
            whole->segments[index].draft = draft->text;
            if (shows) show(index, draft->text);
        };
        const auto goOn = [whole, listener, model = model_](const JobReport& drafting,
                                                            const std::exception_ptr& /*failure*/) {
            startAfterDrafts(*model, std::move(*whole), listener, drafting);
        };
        drafter_->start(std::move(first), {takeDraft, goOn});
    }

    TranslatorInfo info() const override { return model_->info(); }
    std::vector<ModelFacts> facts() const override { return model_->facts(); }
    bool fits(std::string_view text) const override { return model_->fits(text); }
    std::string pieceOf(std::int32_t token) const override { return model_->pieceOf(token); }
    TokenizedText spell(const Tokens& tokens) const override { return model_->spell(tokens); }

private:
    SharedSegmentTranslator model_;
    SharedSegmentTranslator drafter_;
};

}  // namespace

SharedSegmentTranslator draftedBy(SharedSegmentTranslator model, SharedSegmentTranslator drafter) {
    return std::make_shared<Drafted>(std::move(model), std::move(drafter));
}

}  // namespace dragoman
