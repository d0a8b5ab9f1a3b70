#include "engine/preparation/low_rank_shortlist.h"

#include <fmt/ranges.h>

#include <cmath>

#include "engine/preparation/low_rank.h"
#include "engine/preparation/low_rank_trial.h"
#include "kernels/cpu/cpu_backend.h"
#include "kernels/packing.h"

namespace dragoman {
namespace {

// Raise it when a stored margin would no longer hold.
constexpr int methodVersion = 2;
constexpr Index fittingStates = 4000;
constexpr Index trialStates = 3000;
constexpr int minCandidates = 32;
constexpr int usualCandidates = 96;
// Real text surprises a low-rank shortlist more than its trial does, so no margin is narrower than this.
constexpr int minMargin = 10;
constexpr int maxMargin = 14;
// Of a sentence's mean log-probability. Random sources leave a model far less sure than text does, so its
// usual error on them is near its worst on text.
constexpr double wantedWorstError = 0.02;
constexpr double maxUsualError = 0.015;
// Of the multiply-adds of a decoding step.
constexpr double minSaving = 0.1;
// Below this, most of the vocabulary is within the margin, and a low-rank shortlist is slower than the whole
// layer.
constexpr double minConcentration = 0.25;
constexpr const char* activity = "Tuning the model for speed";

Index rankFor(const ModelSpec& spec) {
    return std::min<Index>(roundUp(3 * spec.width / 8, int8Block), 256);
}

/// Vocabularies start with their commonest pieces, among them punctuation that random sources never call for.
int exactHeadFor(const ModelSpec& spec) {
    return static_cast<int>(std::min<Index>(spec.decoder.vocabulary / 8 / int8Block * int8Block, 2048));
}

/// Bounds what a rare, unsure step can cost.
int maxCandidatesFor(const ModelSpec& spec) {
    return spec.decoder.vocabulary / 16;
}

bool savesEnough(const ModelSpec& spec) {
    const Index width = spec.width;
    const Index vocabulary = spec.decoder.vocabulary;
    const Index layer = width * (6 * spec.decoder.attentionWidth() +
                                 (spec.gatedFeedForward ? 3 : 2) * spec.decoder.feedForward);
    // A candidate's row is fetched for one product, which costs about what eight would in a batch.
    const Index byLowRank =
        rankFor(spec) * (width + vocabulary) + width * (exactHeadFor(spec) + 8 * usualCandidates);
    return static_cast<double>(width * vocabulary - byLowRank) >=
           minSaving * static_cast<double>(spec.decoder.layers * layer + width * vocabulary);
}

LowRankShortlist bindLowRank(const Weights& weights, const WeightResolver& resolve) {
    const auto projection = [&](const std::string& name, Index outputs, Index inputs) {
        return Projection{resolve(name, {Format::Int8Panels, outputs, inputs}),
                          resolve(name + ".bias", {Format::Float32, outputs, 1})};
    };
    const Index rank = rankFor(weights.spec);
    return {.reduce = projection("reduce", rank, weights.spec.width),
            .expand = projection("expand", weights.spec.decoder.vocabulary, rank),
            .exactRows = weights.outputRows,
            .exactHead = exactHeadFor(weights.spec),
            .minCandidates = minCandidates,
            .maxCandidates = maxCandidatesFor(weights.spec)};
}

OutputLayer outputLayerOf(const Weights& weights, Backend& backend, const Progress& progress) {
    OutputLayer layer{.vocabulary = weights.spec.decoder.vocabulary, .width = weights.spec.width};
    layer.bias.resize(layer.vocabulary);
    if (weights.output.bias) download(backend, weights.output.bias, layer.bias);
    layer.read = [&](Index firstRow, std::span<float> values) {
        progress.step(activity, 0.7);
        std::vector<TokenId> tokens(values.size() / weights.spec.width);
        std::iota(tokens.begin(), tokens.end(), static_cast<TokenId>(firstRow));
        const Tensor rows = backend.allocate({Format::Float32, std::ssize(tokens), weights.spec.width});
        backend.embed({weights.outputRows, tokens, 1, Tensor{}, {}, rows});
        download(backend, rows, values);
    };
    return layer;
}

/// Finds the narrowest margin that is accurate enough, and the weight of the tail. Margin 0: none was.
PackedFile::Facts calibrate(LowRankShortlist lowRank, const LowRankTrial& trial, const Progress& progress) {
    double recall = 0;
    double previousError = std::numeric_limits<double>::infinity();
    for (int margin = minMargin; margin <= maxMargin; ++margin) {
        lowRank.margin = static_cast<float>(margin);
        progress.step(activity, 0.9);
        lowRank.tailWeight = 1;
        const LowRankAccuracy unweighted = trial.accuracyOf(lowRank);
        recall = unweighted.bestRecall;
        if (recall < minLowRankRecall) continue;
        // The tail is small, so the error is nearly linear in its weight.
        lowRank.tailWeight = 2;
        const double slope = unweighted.meanError - trial.accuracyOf(lowRank).meanError;
        lowRank.tailWeight =
            slope > 0 ? static_cast<float>(std::clamp(1 + unweighted.meanError / slope, 0.25, 16.0)) : 1;
        const LowRankAccuracy weighted = trial.accuracyOf(lowRank);
        const double error = weighted.worstSentenceError;
        // Label smoothing spreads mass over the whole vocabulary, and no margin takes that in.
        const bool wideningHelps = error < 0.9 * std::exchange(previousError, error) && margin < maxMargin;
        if (error <= wantedWorstError || (!wideningHelps && weighted.usualSentenceError <= maxUsualError))
            return {{"margin", margin}, {"tail_weight", lowRank.tailWeight}, {"recall", recall}};
    }
    return {{"margin", 0}, {"recall", recall}};
}

void build(const LowRankRequest& request, const fs::path& path, const std::string& key,
           const Progress& progress) {
    const Weights& weights = request.weights;
    const SourceMaterial material{request.prompt, request.sourcePieces()};
    Searcher searcher(weights, makeCpuBackend({.threads = request.threads}));
    Backend& backend = searcher.backend();
    const StateSample fitting = sampleStates(
        searcher, material, {fittingStates, 1, [&](double done) { progress.step(activity, 0.4 * done); }});
    const StateSample unseen =
        sampleStates(searcher, material,
                     {trialStates, 2, [&](double done) { progress.step(activity, 0.4 + 0.3 * done); }});
    const LowRankTrial trial(weights, backend, unseen);
    if (trial.concentration() < minConcentration)
        return PackedFile::write(path, key, {}, {{"margin", 0}, {"recall", 0}}, {.stop = progress.stop});

    LowRankFactors factors =
        factorize(outputLayerOf(weights, backend, progress), fitting.values, rankFor(weights.spec));
    const std::map<std::string, std::vector<float>*> values{{"reduce", &factors.reduce},
                                                            {"reduce.bias", &factors.reduceBias},
                                                            {"expand", &factors.expand},
                                                            {"expand.bias", &factors.expandBias}};
    std::vector<PackedFile::Entry> entries;
    const LowRankShortlist lowRank = bindLowRank(weights, [&](const std::string& name, const Layout& layout) {
        entries.push_back(
            {name, layout, {{StoredTensor::computed(name, layout.columns, std::move(*values.at(name)))}}});
        return entries.back().adoptIn(backend);
    });
    const PackedFile::Facts facts = calibrate(lowRank, trial, progress);
    if (facts.at("margin") == 0) entries.clear();
    PackedFile::write(path, key, entries, facts, {.stop = progress.stop});
}

}  // namespace

PreparedLowRank loadLowRank(const LowRankRequest& request, const WeightCache& cache, Backend& backend,
                            const Progress& progress) {
    const Weights& weights = request.weights;
    if (weights.precision != Precision::Int8 || weights.spec.isDecoderOnly || !savesEnough(weights.spec))
        return {};
    // Where the decoder is told the target language, the source's matters little.
    const std::string prompt = fmt::to_string(fmt::join(
        request.prompt.decoderPrefix.empty() ? request.prompt.before : request.prompt.decoderPrefix, " "));
    const fs::path path = cache.fileFor(fmt::format("screen-{:016x}", std::hash<std::string>()(prompt)));
    const std::string key =
        fmt::format("{} {} {} {}", methodVersion, cache.key(), rankFor(weights.spec), prompt);
    const PackedFile packed = cache.openOrBuild(path, key, [&] { build(request, path, key, progress); });
    if (packed.fact("margin") == 0) return {.recall = packed.fact("recall")};

    LowRankShortlist lowRank = bindLowRank(weights, [&](const std::string& name, const Layout& layout) {
        return packed.adopt(backend, name, layout);
    });
    lowRank.margin = static_cast<float>(packed.fact("margin"));
    lowRank.tailWeight = static_cast<float>(packed.fact("tail_weight"));
    return {lowRank, packed.fact("recall")};
}

}  // namespace dragoman
