#include "engine/model/prepared_model.h"

#include "engine/library/model_integrity.h"
#include "engine/model/samples.h"
#include "engine/search/prompted_request.h"
#include "engine/search/records.h"
#include "kernels/cpu/cpu_backend.h"
#include "platform/memory.h"

namespace dragoman {
namespace {

// Together they fill one pass of the encoder.
constexpr std::size_t comparedSentences = 8;
constexpr Index maxComparedTokens = 24;

std::vector<SearchRequest> sentencesToCompare(const Checkpoint& checkpoint) {
    const Direction direction = trialDirectionOf(checkpoint.languages);
    const Prompt prompt = checkpoint.promptFor(direction);
    const SharedTokenizer source = checkpoint.tokenizerFor(direction, ModelFiles::Side::Source);
    const Tokenizer& tokenizer = *source;
    auto [texts, frames, shortStrings] = calibrationTextsFor(direction.from, tokenizer);
    texts.push_back(sampleSentenceIn(direction.from));
    for (const std::string& frame : frames)
        texts.push_back(filled(frame, [](int i) { return std::to_string(12 + i); }));
    std::vector<SearchRequest> requests;
    for (const std::string& text : texts) {
        Tokens tokens = tokenizer.encode(text);
        tokens.resize(std::clamp<Index>(maxTextTokens(checkpoint.spec, prompt), 0,
                                        std::min(std::ssize(tokens), maxComparedTokens)));
        if (!tokens.empty() && requests.size() < comparedSentences)
            requests.push_back(promptedRequest(checkpoint.spec, prompt, tokens, forcedRows));
    }
    return requests;
}

}  // namespace

PreparedModel::PreparedModel(Checkpoint checkpoint, const ModelRequest& request, const Progress& progress,
                             WeightCache::ReadAhead ahead)
    : checkpoint_(std::move(checkpoint)),
      cache_(request.cacheFolder, checkpoint_, std::move(ahead)),
      bytes_(memoryFor(checkpoint_.spec, request.precision)) {
    directionFor(request.direction);
    requireMemoryFor(checkpoint_.spec, request.precision, name());
    const auto backend = makeCpuBackend({.threads = 1});
    // With a scale for each block, no layer needs more.
    if (request.precision == Precision::Int8 && !checkpoint_.spec.isDecoderOnly) {
        mixed_ = loadMixedWeights(
            {checkpoint_, [this] { return sentencesToCompare(checkpoint_); }, request.threads}, cache_,
            *backend, progress);
    } else {
        const WeightResolver resolve = cache_.open(checkpoint_, request.precision, *backend, progress);
        mixed_.weights = bindWeights(checkpoint_.spec, request.precision,
                                     [&](const std::string& name, const Layout& layout) {
                                         return mixed_.tensors[name] = resolve(name, layout);
                                     });
    }
    bytes_ += mixed_.extraBytes;
}

std::shared_ptr<const PreparedModel> PreparedModel::open(
    const ModelRequest& request, const Progress& progress,
    const std::function<void(const ModelSpec&)>& makeRoom) {
    WeightCache::ReadAhead ahead =
        WeightCache::readAhead(request.cacheFolder, request.folder, request.precision);
    requireWholeIfInstalled(request.folder, FilesToCheck::Quick, progress);
    Checkpoint checkpoint = openCheckpoint(request.folder, request.hints);
    // The published weights are read only to prepare others from them.
    checkpoint.openWeights = [open = std::move(checkpoint.openWeights), folder = request.folder,
                              isChecked = std::make_shared<std::atomic<bool>>()] {
        if (!*isChecked) requireWholeIfInstalled(folder, FilesToCheck::All, {});
        *isChecked = true;
        return open();
    };
    if (makeRoom) makeRoom(checkpoint.spec);
    return std::make_shared<PreparedModel>(std::move(checkpoint), request, progress, std::move(ahead));
}

bool PreparedModel::isCurrent() const {
    return cache_.key() == WeightCache::keyOf(checkpoint_) && cache_.isKnownWhole();
}

std::string PreparedModel::name() const {
    const fs::path path = fs::absolute(checkpoint_.path).lexically_normal();
    return (path.has_filename() ? path : path.parent_path()).filename().string();
}

const Shortlist* PreparedModel::shortlist() const {
    const std::lock_guard lock(mutex_);
    if (!shortlist_ && checkpoint_.openShortlist) shortlist_ = checkpoint_.openShortlist();
    return shortlist_ ? &*shortlist_ : nullptr;
}

DevicePlan PreparedModel::planDevices(const ModelRequest& request, const Progress& progress) const {
    const auto sentence = [this] {
        const std::vector<SearchRequest> sentences = sentencesToCompare(checkpoint_);
        if (!sentences.empty()) return sentences.front();
        return SearchRequest{.source = {checkpoint_.sourceTokenizer->unknownToken()}, .maxTokens = 1};
    };
    return {request.device,
            request.gpus,
            {name(), checkpoint_, cache_, mixed_, request.cacheFolder, request.precisionOnGpu(),
             request.precision == Precision::Int8 && !request.gpuPrecision, sentence, request.threads},
            progress};
}

Direction PreparedModel::directionFor(const Direction& wanted) const {
    if (const auto nearest = checkpoint_.languages.match(canonicalDirection(wanted))) return *nearest;
    throw Error("{} does not translate {}; it has {}", name(), inWords(wanted),
                checkpoint_.languages.summary());
}

void requireMemoryFor(const ModelSpec& spec, Precision precision, const std::string& name) {
    if (const std::uint64_t needed = memoryFor(spec, precision); needed > usableMemory())
        throw Error("{} needs {} of memory in {}, and this computer has {}", name, formatBytes(needed),
                    nameOf(precision), formatBytes(usableMemory()));
}

}  // namespace dragoman
