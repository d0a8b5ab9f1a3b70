#include "engine/model/model.h"

#include "engine/model/samples.h"
#include "engine/support/remedies.h"
#include "engine/text/unicode.h"
#include "kernels/cpu/cpu_backend.h"

namespace dragoman {
namespace {

/// Moses splits each language its own way, so a model that names none must be told.
Direction directionOf(const PreparedModel& model, const Direction& wanted) {
    Direction own = model.directionFor(wanted);
    const auto& mosesFor = model.checkpoint().mosesFor;
    if (!mosesFor || !mosesFor(own, ModelFiles::Side::Source)) return own;
    Direction told = own.orElse(canonicalDirection(wanted));
    if (told.from.empty() || told.to.empty())
        throw Error("{} splits text by the rules of its languages, and does not say which they are; {}",
                    model.name(), remedy::nameLanguages);
    return told;
}

/// How many tokens a translation may have for each of its source's. A language model may spell a script in
/// bytes.
int maxLengthRatioOf(const ModelSpec& spec, const std::string& target) {
    if (!spec.isDecoderOnly) return 3;
    const std::string sample = sampleSentenceIn(target);
    return 2 * std::ranges::count_if(sample, isAscii) > std::ssize(sample) ? 4 : 12;
}

}  // namespace

std::shared_ptr<const Model> Model::load(const ModelRequest& request, const Progress& progress) {
    return std::make_shared<Model>(PreparedModel::open(request, progress), request, progress);
}

Model::Model(std::shared_ptr<const PreparedModel> prepared, const ModelRequest& request,
             const Progress& progress)
    : prepared_(std::move(prepared)),
      direction_(directionOf(*prepared_, request.direction)),
      plan_(prepared_->planDevices(request, progress)),
      prompt_(prepared_->checkpoint().promptFor(direction_)),
      maxLengthRatio_(maxLengthRatioOf(weights().spec, direction_.to)),
      sourceTokenizer_(prepared_->checkpoint().tokenizerFor(direction_, ModelFiles::Side::Source)),
      targetTokenizer_(prepared_->checkpoint().tokenizerFor(direction_, ModelFiles::Side::Target)),
      shortlist_(request.exact ? nullptr : prepared_->shortlist()),
      sourceLexicon_(sourceTokenizer(), direction_.from),
      targetLexicon_(targetTokenizer(), direction_.to),
      letters_(targetLexicon_),
      exact_(request.exact),
      identity_(fmt::format("{} {} {} {}{}", prepared_->cache().key(), nameOf(request.precision), exact_,
                            describe({direction_}), plan_.identity())) {
    if (maxTextTokens() < 4) throw FileError(request.folder, "the model's prompt leaves no room for text");
    if (!exact_ && !shortlist_) {
        const auto pieces = [this] { return sourceTokenizer().ordinaryTokens(); };
        lowRank_ = loadLowRank({weights(), prompt_, pieces, request.threads}, prepared_->cache(),
                               *makeCpuBackend({.threads = 1}), progress);
    }
    if (request.onlyRaw) return;
    std::function<Calibration()> usual;
    if (weights().spec.isDecoderOnly) {
        ModelRequest trial = request;
        trial.direction = trialDirectionOf(prepared_->checkpoint().languages);
        if (trial.direction != direction_)
            usual = [this, trial, &progress] { return Model(prepared_, trial, progress).calibration(); };
    }
    calibration_ = loadCalibration(*this, request.threads, progress, usual);
}

SearchRequest Model::requestFor(const Tokens& text, const Prompt& prompt) const {
    SearchRequest request =
        promptedRequest(weights().spec, prompt, text, maxLengthRatio_ * static_cast<int>(text.size()) + 24);
    if (request.source.empty()) request.source.push_back(sourceTokenizer().unknownToken());
    return request;
}

}  // namespace dragoman
