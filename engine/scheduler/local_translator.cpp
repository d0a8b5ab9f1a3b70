#include "engine/scheduler/local_translator.h"

#include "engine/pipeline/attempt.h"

namespace dragoman {
namespace {

class LocalTranslator final : public SegmentTranslator {
public:
    LocalTranslator(Scheduler& scheduler, std::shared_ptr<const Model> model,
                    std::function<void(const std::string&)> log)
        : scheduler_(scheduler), model_(std::move(model)), log_(std::move(log)) {}

    TranslatorInfo info() const override {
        TranslatorInfo info{.name = model_->name(),
                            .direction = model_->direction(),
                            .identity = model_->identity(),
                            .aligns = model_->calibration().aligns(),
                            .precision = model_->weights().precision,
                            .notices = model_->devicePlan().notices(),
                            .abilities = model_->prepared().checkpoint().abilities};
        info.devices.add(model_->devicePlan().cards(), model_->devicePlan().precision());
        return info;
    }

    std::vector<ModelFacts> facts() const override {
        const PreparedModel& prepared = model_->prepared();
        const Weights& weights = prepared.weights();
        const Calibration& calibration = model_->calibration();
        ModelFacts facts{
            .name = model_->name(),
            .direction = model_->direction(),
            .format = prepared.checkpoint().format,
            .memoryBytes = prepared.bytes(),
            .int8Error =
                weights.spec.isDecoderOnly ? std::nullopt : std::optional(prepared.mixture().int8Error),
            .error = prepared.mixture().error,
            .float16Layers = prepared.mixture().float16Layers,
            .needsFloat16KvCache = weights.precision == Precision::Int8 && !weights.hasInt8KvCache,
            .alignmentHeads = calibration.heads,
            .alignmentAccuracy = calibration.alignmentAccuracy,
            .placeholder = calibration.placeholder.spell(0),
            .placeholdersCopied = calibration.placeholdersCopied,
            .usualScore = calibration.usualScore,
            .calibrationSummary = calibration.summary(),
            .targetPieces = model_->targetTokenizer().size()};
        if (const LowRankShortlist* lowRank = model_->lowRank())
            facts.lowRank = {lowRank->reduce.weights.rows, lowRank->margin, model_->lowRankRecall()};
        return {facts};
    }

    void start(Job job, JobListener listener) const override {
        if (log_)
            listener.onEnd = [log = log_, then = std::move(listener.onEnd)](
                                 JobReport report, const std::exception_ptr& failure) {
                std::ranges::for_each(report.notices, log);
                then(std::move(report), failure);
            };
        scheduler_.submit(model_, std::move(job), std::move(listener));
    }

    bool fits(std::string_view text) const override { return fitsModel(text, *model_); }
    std::string pieceOf(std::int32_t token) const override {
        return std::string(model_->targetTokenizer().piece(token));
    }
    TokenizedText spell(const Tokens& tokens) const override {
        return model_->targetTokenizer().decodeWithSpans(tokens);
    }

private:
    Scheduler& scheduler_;
    std::shared_ptr<const Model> model_;
    std::function<void(const std::string&)> log_;
};

}  // namespace

SharedSegmentTranslator localTranslator(Scheduler& scheduler, std::shared_ptr<const Model> model,
                                        std::function<void(const std::string&)> log) {
    return std::make_shared<LocalTranslator>(scheduler, std::move(model), std::move(log));
}

}  // namespace dragoman
