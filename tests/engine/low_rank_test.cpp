#include "engine/checkpoints/hugging_face/hugging_face.h"
#include "engine/preparation/low_rank_trial.h"
#include "tests/support/loaded_model.h"

namespace dragoman::testing {
namespace {

void expectAccurateOn(std::span<const SearchRequest> requests, const Weights& weights,
                      const LowRankShortlist* lowRank) {
    ASSERT_NE(lowRank, nullptr);
    Searcher searcher(weights, makeCpuBackend());
    StateSample sample;
    collectStates(searcher, requests, sample);
    const LowRankAccuracy accuracy = LowRankTrial(weights, searcher.backend(), sample).accuracyOf(*lowRank);
    fmt::print("margin {}: top-1 recall {:.5f}, top-8 recall {:.5f}, worst sentence error {:.4f}\n",
               lowRank->margin, accuracy.bestRecall, accuracy.bestEightRecall, accuracy.worstSentenceError);
    EXPECT_GE(accuracy.bestRecall, minLowRankRecall);
    EXPECT_LE(accuracy.worstSentenceError, 0.02);
}

TEST(LowRankShortlists, AreSkippedWhereTheyWouldGainLittle) {
    const ScratchFolder scratch;
    const auto model = loadModel(writeModel(scratch / "model"));
    EXPECT_EQ(model->lowRank(), nullptr);
    EXPECT_EQ(model->lowRankRecall(), 0);
}

TEST(LowRankShortlists, AreSkippedWhereNoTokensStandOut) {
    const ScratchFolder scratch;
    const auto model =
        loadModel(writeModel(scratch / "model", {.family = Family::T5, .width = 256, .pieces = 16000}));
    EXPECT_EQ(model->lowRank(), nullptr);
    EXPECT_EQ(model->lowRankRecall(), 0);
}

TEST(LowRankShortlists, SwitchThemselvesOffWhereTheyMissTooMuch) {
    const ScratchFolder scratch;
    const auto model =
        loadModel(writeModel(scratch / "model", {.family = Family::GatedT5, .width = 640, .pieces = 12000}));
    EXPECT_GT(model->lowRankRecall(), 0);
    EXPECT_EQ(model->lowRank(), nullptr);
}

TEST(LowRankShortlists, HoldOnNewsInEachTargetLanguage) {
    SKIP_WITHOUT_REAL_MODEL();
    SKIP_WITHOUT_TEST_DATA();
    // ./check full also installs t5-base.
    for (const auto& [name, language] :
         {std::pair{"t5-small", "de"}, {"t5-small", "fr"}, {"t5-base", "de"}}) {
        if (name == std::string("t5-base") && environment({"DRAGOMAN_TEST_BIG_MODELS"}).empty()) continue;
        const auto model = loadRealModel(language, name);
        std::vector<SearchRequest> requests;
        for (const std::string& line : newsLines("eng", 200)) requests.push_back(requestFor(*model, line));
        expectAccurateOn(requests, model->weights(), model->lowRank());
    }
}

/// BART cannot translate, but it has OPUS-MT's kind of network with trained weights.
Checkpoint openBart(const fs::path& folder) {
    ModelFiles files(folder, {});
    Checkpoint checkpoint{.path = folder, .spec = bartLayoutSpec(Configuration(files))};
    checkpoint.spec.normalizesEmbeddings = true;
    checkpoint.openWeights = [open = weightsOf(files), spec = checkpoint.spec] {
        const TensorFile file = open();
        WeightSources sources = bartLayoutWeights(file, spec);
        for (const std::string stack : {"encoder", "decoder"})
            sources[stack + ".positions"] = {
                {file.at("model." + stack + ".embed_positions.weight").rowsFrom(2, spec.maxTokens)}};
        return sources;
    };
    return checkpoint;
}

// tests/oracle/test_post_norm.py writes the cases with Transformers, and then runs this.
TEST(TrainedPostNorm, Int8AndTheLowRankShortlistStayCloseToTransformers) {
    SKIP_WITHOUT("DRAGOMAN_TEST_BART_CASES");
    const JsonFile cases(environment({"DRAGOMAN_TEST_BART_CASES"}));
    const ScratchFolder scratch;
    const fs::path folder = cases.get<std::string>("folder");
    const Checkpoint checkpoint = openBart(folder);
    const WeightCache cache(scratch.path(), checkpoint);
    const auto backend = makeCpuBackend();
    std::vector<SearchRequest> requests;
    for (const Json& each : cases.root()["cases"])
        requests.push_back({.source = each["source"],
                            .forced = each["target"],
                            .maxTokens = static_cast<int>(each["target"].size())});

    for (const auto& [precision, tolerance] :
         {std::pair{Precision::Float32, 1e-4}, {Precision::Int8, cases.get<double>("peer_error")}}) {
        const Weights weights =
            bindWeights(checkpoint.spec, precision, cache.open(checkpoint, precision, *backend, {}));
        const auto results = Searcher(weights, makeCpuBackend()).runAll(requests, {});
        double error = 0;
        double tokens = 0;
        for (std::size_t i = 0; i < results.size(); ++i)
            for (std::size_t at = 0; at < requests[i].forced.size(); ++at, ++tokens)
                error += std::abs(results[i][0].logProbabilities[at] -
                                  cases.root()["cases"][i]["scores"][at].get<double>());
        fmt::print("{}: mean error of a token's log-probability {:.6f}\n", nameOf(precision), error / tokens);
        EXPECT_LT(error / tokens, tolerance);
    }

    const Weights weights =
        bindWeights(checkpoint.spec, Precision::Int8, cache.open(checkpoint, Precision::Int8, *backend, {}));
    const auto pieces = [&] { return cases.get<Tokens>("pieces"); };
    const PreparedLowRank prepared = loadLowRank(
        {weights, {cases.get<Tokens>("prompt"), {checkpoint.spec.endToken}}, pieces}, cache, *backend, {});
    fmt::print("recall when fitted: {:.5f}\n", prepared.recall);
    expectAccurateOn(requests, weights, prepared.lowRank ? &*prepared.lowRank : nullptr);
}

}  // namespace
}  // namespace dragoman::testing
