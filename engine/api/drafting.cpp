#include "engine/api/segment_translator.h"

namespace dragoman {
namespace {

class Drafted final : public SegmentTranslator {
public:
    Drafted(SharedSegmentTranslator model, SharedSegmentTranslator drafter)
        : model_(std::move(model)), drafter_(std::move(drafter)) {}

    void start(Job job, JobListener listener) const override {
        if (!job.gainsByDrafts()) return model_->start(std::move(job), std::move(listener));
        Job first{.options = {.search = SearchMode::Greedy, .raw = true, .threads = job.options.threads},
                  .priority = job.priority,
                  .segments = job.segments,
                  .stop = job.stop};
        const auto whole = std::make_shared<Job>(std::move(job));
        const auto takeDraft = [whole](std::size_t index, const SharedTranslation& draft) {
            whole->segments[index].draft = draft->text;
        };
        // Without its drafts, the job is only slower.
        const auto goOn = [whole, listener, model = model_](const JobReport& drafting,
                                                            const std::exception_ptr& /*failure*/) {
            const auto end = [listener, seconds = drafting.seconds](JobReport report,
                                                                    const std::exception_ptr& failure) {
                report.seconds += seconds;
                listener.onEnd(std::move(report), failure);
            };
            try {
                model->start(std::move(*whole), {listener.onSegment, end});
            } catch (...) {
                end({}, std::current_exception());
            }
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
