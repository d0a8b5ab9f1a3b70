#include "engine/api/translator.h"
#include "engine/support/json_file.h"
#include "tests/cuda/emulated_gpus.h"

namespace dragoman::testing {
namespace {

using Results = std::vector<std::vector<Hypothesis>>;
using ::testing::FloatNear;
using ::testing::Pointwise;

/// A model's weights on the first card, with a searcher.
struct OnCard {
    explicit OnCard(const Model& model)
        : OnCard(model, model.devicePlan().gpus().open(model.devicePlan().cards().at(0))) {}
    OnCard(const Model& model, std::unique_ptr<Backend> backend)
        : weights(model.devicePlan().upload(model.weights().spec, *backend)),
          searcher(weights, std::move(backend)) {}

    Weights weights;
    Searcher searcher;
};

void expectAlike(const Results& found, const Results& expected) {
    for (std::size_t i = 0; i < expected.size(); ++i) {
        ASSERT_EQ(found[i].size(), expected[i].size()) << i;
        for (std::size_t rank = 0; rank < expected[i].size(); ++rank) {
            ASSERT_EQ(found[i][rank].tokens, expected[i][rank].tokens) << i;
            EXPECT_THAT(found[i][rank].logProbabilities,
                        Pointwise(FloatNear(1e-3), expected[i][rank].logProbabilities));
            EXPECT_THAT(found[i][rank].attention, Pointwise(FloatNear(1e-3), expected[i][rank].attention));
        }
    }
}

class GpuFamilies : public EmulatedGpus, public ::testing::WithParamInterface<Family> {};

TEST_P(GpuFamilies, SearchAsOnTheCpuUnderEveryConstraint) {
    ModelRequest request = requestOn("cuda", writeModel(scratch / "model", {GetParam()}));
    request.direction = {"en", "de"};
    const auto model = Model::load(request);
    std::vector<SearchRequest> requests;
    for (const char* text : {"A quick brown fox, again.", "Snow.",
                             "It is a longer sentence than the others are.", "No", "So it goes"}) {
        requests.push_back(requestFor(*model, text));
        requests.back().maxTokens = 3 + 2 * static_cast<int>(requests.size());
    }
    Searcher cpu(model->weights(), makeCpuBackend());
    requests[0].forced = {9, 17, 33, 12, 40};
    requests[1].forced = {21, 22};
    requests[2].minTokens = 9;
    requests[3].drafts = cpu.runAll(requests, {})[3];
    requests[3].drafts[0].tokens.insert(requests[3].drafts[0].tokens.begin() + 3, 7);
    requests[3].drafts[0].logProbabilities.assign(requests[3].drafts[0].tokens.size(), 0);

    OnCard card(*model);
    const std::vector heads{6, 1};
    for (SearchOptions options :
         {SearchOptions{}, {.beam = 3, .results = 3}, {.beam = 4, .prune = true, .batch = 2}}) {
        options.watchedHeads = heads;
        machine.reversed = !machine.reversed;
        expectAlike(card.searcher.runAll(requests, options), cpu.runAll(requests, options));
    }
}

std::string nameOfCase(const ::testing::TestParamInfo<Family>& each) {
    return std::array{"Marian", "T5", "GatedT5", "M2m", "Nllb", "Mbart"}[each.index];
}

INSTANTIATE_TEST_SUITE_P(All, GpuFamilies,
                         ::testing::Values(Family::Marian, Family::T5, Family::GatedT5, Family::M2m,
                                           Family::Nllb, Family::Mbart),
                         nameOfCase);

class GpuToyModels : public EmulatedGpus,
                     public ::testing::WithParamInterface<std::tuple<const char*, bool>> {};

TEST_P(GpuToyModels, GiveMariansKnownAnswers) {
    SKIP_WITHOUT_TEST_DATA();
    const auto [name, reversed] = GetParam();
    machine.reversed = reversed;
    const fs::path folder = copyOf(modelFile(name), scratch / "model");
    const bool hasShortlist = fs::exists(folder / "lex.s2t.bin");
    writeFile(folder / "listed.yml",
              contentOf(folder / "decoder.yml") + (hasShortlist ? "shortlist: [lex.s2t.bin, false]" : ""));
    const Json cases = JsonFile(folder / "known-answers.json").root().at("cases");

    for (const auto& [precision, tolerance] :
         {std::pair{Precision::Float32, 1e-4F}, {Precision::Int8, 3e-2F}}) {
        const auto model = Model::load(requestOn("cuda", folder / "listed.yml", precision));
        std::vector<SearchRequest> requests;
        for (const Json& known : cases) {
            requests.push_back(requestFor(*model, known["source"].get<std::string>()));
            requests.back().maxTokens = 3 * static_cast<int>(requests.back().source.size());
        }
        OnCard card(*model);
        const auto expectKnown = [&, within = tolerance](const SearchOptions& options, const char* key) {
            const Results found = card.searcher.runAll(requests, options);
            for (std::size_t i = 0; i < cases.size(); ++i) {
                for (int rank = 0; rank < options.results; ++rank) {
                    const Json& known = options.beam > 1 ? cases[i][key][rank] : cases[i][key];
                    ASSERT_EQ(found[i].at(rank).tokens, known["ids"].get<Tokens>()) << key << " " << i;
                    EXPECT_THAT(
                        found[i][rank].logProbabilities,
                        Pointwise(FloatNear(within), known["token_logprobs"].get<std::vector<float>>()));
                }
            }
        };
        expectKnown({}, "greedy");
        expectKnown({.beam = 4, .results = precision == Precision::Float32 ? 4 : 1}, "beam4");
        if (hasShortlist) expectKnown({.shortlist = model->shortlist()}, "greedy_shortlist");
    }
}

INSTANTIATE_TEST_SUITE_P(BothOrders, GpuToyModels,
                         ::testing::Combine(::testing::Values("marian-tiny", "bergamot-tiny"),
                                            ::testing::Bool()));

class GpuRealModel : public EmulatedGpus {
protected:
    void SetUp() override { SKIP_WITHOUT_REAL_MODEL(); }

    /// What the CPU makes of a text in float32, and then the card.
    std::array<TranslatedText, 2> translateWith(const std::string& span, Precision precision) {
        ModelRequest request{realModelFolders().models / "t5-small",
                             realModelFolders().cache,
                             {"en", "de"},
                             Precision::Float32};
        TextJob job{Model::load(request),
                    "The house is wonderful.\n\nThe driver is in the garage.\n\nSee " + span + " today."};
        job.options.glossary = std::make_shared<Glossary>(std::vector<Term>{{"driver", "Treiber"}}, "en");
        const TranslatedText expected = ModelRunner().translate(job);
        request.precision = precision;
        request.device = *DeviceChoice::parse("cuda");
        request.gpus = gpus;
        job.model = Model::load(request);
        const TranslatedText found = ModelRunner().translate(job);
        EXPECT_EQ(found.report.precision, precisionOnGpu(precision));
        EXPECT_THAT(found.sentences.at(1)->text, ::testing::HasSubstr("Treiber"));
        EXPECT_THAT(found.sentences.at(2)->text, ::testing::HasSubstr(span));
        return {expected, found};
    }

    void expectLikeTheCpu(const std::string& span, Precision precision, float tolerance) {
        const auto [expected, found] = translateWith(span, precision);
        for (std::size_t i = 0; i < expected.sentences.size(); ++i) {
            const Translation& ours = *found.sentences[i];
            const Translation& theirs = *expected.sentences[i];
            EXPECT_EQ(ours.text, theirs.text);
            EXPECT_THAT(ours.hypothesis.logProbabilities,
                        Pointwise(FloatNear(tolerance), theirs.hypothesis.logProbabilities));
            EXPECT_FALSE(ours.alignment.empty());
            EXPECT_TRUE(precision != Precision::Float32 || ours.alignment == theirs.alignment) << ours.text;
        }
    }
};

// Float16 uses the calibration of int8, which may pick other heads and another placeholder. So its span is
// one that the model is shown.
TEST_F(GpuRealModel, InFloat16MatchesTheCpusFloat32InForwardOrder) {
    expectLikeTheCpu("anna@example.org", Precision::Int8, 0.02F);
}

TEST_F(GpuRealModel, InFloat16MatchesTheCpusFloat32InReverseOrder) {
    machine.reversed = true;
    expectLikeTheCpu("anna@example.org", Precision::Int8, 0.02F);
}

TEST_F(GpuRealModel, InFloat32AlsoAlignsAndPlacesPlaceholdersAlike) {
    expectLikeTheCpu("https://example.org/a?b=1", Precision::Float32, 1e-3F);
}

using GpuSteps = EmulatedGpus;

TEST_F(GpuSteps, AreOneGraphLaunchEachWithOneCopyAndOneWaitInFour) {
    const auto model =
        Model::load(requestOn("cuda", writeModel(scratch / "model", {Family::T5}), Precision::Int8));
    OnCard card(*model);
    const std::vector heads{1, 2};
    for (const int beam : {1, 4}) {
        const auto countsFor = [&](int steps) {
            std::vector requests(2, requestFor(*model, "Snow."));
            for (SearchRequest& request : requests) request.minTokens = request.maxTokens = steps;
            counts = {};
            card.searcher.runAll(requests, {.beam = beam, .watchedHeads = heads});
            return counts;
        };
        EXPECT_EQ(countsFor(4).captures, 1);
        const emulation::Counts few = countsFor(4);
        const emulation::Counts many = countsFor(4 + 20);
        EXPECT_EQ(many.allocations + many.captures, 0);
        EXPECT_EQ(many.launches - few.launches, 20);
        EXPECT_EQ(many.graphLaunches - few.graphLaunches, 20);
        EXPECT_EQ(many.copies - few.copies, 20 / 4);
        EXPECT_EQ(many.waits - few.waits, 20 / 4);
        constexpr int layers = 2;
        EXPECT_EQ(many.kernels - few.kernels, 20 * (9 + 21 * layers));
    }
}

TEST_F(GpuSteps, GoOnIfACaptureIsSpoilt) {
    const auto model = Model::load(requestOn("cuda", writeModel(scratch / "model")));
    std::vector requests(1, requestFor(*model, "Snow."));
    requests[0].minTokens = requests[0].maxTokens = 8;
    OnCard card(*model);
    counts = {};
    machine.spoiltCapture = 1;
    expectAlike(card.searcher.runAll(requests, {}),
                Searcher(model->weights(), makeCpuBackend()).runAll(requests, {}));
    EXPECT_EQ(counts.captures, 2);
    EXPECT_EQ(counts.graphLaunches, 6);
}

TEST_F(GpuSteps, StopAtTheNextSync) {
    const auto model = Model::load(requestOn("cuda", writeModel(scratch / "model")));
    std::vector requests(2, requestFor(*model, "Snow."));
    requests[0].maxTokens = 1;
    requests[1].minTokens = requests[1].maxTokens = 50;
    OnCard card(*model);
    std::stop_source stop;
    counts = {};
    card.searcher.run(
        {{.request = requests[0], .onResult = [&](const std::vector<Hypothesis>&) { stop.request_stop(); }},
         {.request = requests[1], .stop = stop.get_token()}},
        {});
    EXPECT_EQ(counts.graphLaunches, 3);  // the first step runs without a graph
    // What was cut short leaves nothing behind.
    requests[1].minTokens = requests[1].maxTokens = 5;
    expectAlike(card.searcher.runAll(requests, {}),
                Searcher(model->weights(), makeCpuBackend()).runAll(requests, {}));
}

}  // namespace

}  // namespace dragoman::testing
