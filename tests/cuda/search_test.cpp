#include "engine/api/translator.h"
#include "engine/support/json_file.h"
#include "tests/cuda/emulated_gpus.h"
#include "tests/support/tiny_decoder.h"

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

using GpuDecoders = EmulatedGpus;

TEST_F(GpuDecoders, SearchAsOnTheCpuWithASharedInstruction) {
    ModelRequest request =
        requestOn("cuda", writeDecoder(scratch / "model", {{"final_logit_softcapping", 9}}));
    request.direction = {"en", "de"};
    request.hints.prompt = "Say {text}";
    const auto model = Model::load(request);
    std::vector<SearchRequest> requests;
    for (const char* text : {"A fox.", "Snow", "No"}) {
        requests.push_back(requestFor(*model, text));
        requests.back().maxTokens = 2 + static_cast<int>(requests.size());
    }
    Searcher cpu(model->weights(), makeCpuBackend());
    OnCard card(*model);
    const std::vector heads{6, 1};
    for (SearchOptions options : {SearchOptions{}, {.beam = 2, .results = 2, .batch = 2}}) {
        options.watchedHeads = heads;
        machine.reversed = !machine.reversed;
        expectAlike(card.searcher.runAll(requests, options), cpu.runAll(requests, options));
    }
}

TEST_F(GpuDecoders, KeepFourBitsOnTheCard) {
    ModelRequest request = requestOn("cuda", writeDecoderAsGguf(scratch / "model.gguf"), Precision::Int8);
    request.hints.prompt = "Say {text}";
    const auto model = Model::load(request);
    EXPECT_THAT(model->devicePlan().notices(), ::testing::IsEmpty());
    OnCard card(*model);
    EXPECT_EQ(card.weights.decoder.layers[0].self.input.weights.format, Format::Blocks4);
    SearchRequest scored = requestFor(*model, "A fox.");
    scored.forced = model->targetTokenizer().encode("Ein Fuchs.");
    scored.maxTokens = static_cast<int>(scored.forced.size());
    EXPECT_NEAR(card.searcher.runAll({&scored, 1}, {})[0][0].total(),
                Searcher(model->weights(), makeCpuBackend()).runAll({&scored, 1}, {})[0][0].total(), 0.3);
}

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
        TextJob job{Model::load(request), "The driver is here.\n\nSee " + span + "."};
        job.options.glossary = std::make_shared<Glossary>(std::vector<Term>{{"driver", "Treiber"}}, "en");
        const TranslatedText expected = ModelRunner().translate(job);
        if (precision != Precision::Float32) {
            request.precision = Precision::Int8;
            request.gpuPrecision = precision;
        }
        request.device = *DeviceChoice::parse("cuda");
        request.gpus = gpus;
        job.model = Model::load(request);
        const TranslatedText found = ModelRunner().translate(job);
        EXPECT_EQ(found.report.precision, precision);
        EXPECT_THAT(found.sentences.at(0)->text, ::testing::HasSubstr("Treiber"));
        EXPECT_THAT(found.sentences.at(1)->text, ::testing::HasSubstr(span));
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
TEST_F(GpuRealModel, InFloat16MatchesTheCpusFloat32) {
    expectLikeTheCpu("anna@example.org", Precision::Float16, 0.02F);
}

class GpuInt8 : public EmulatedGpus, public ::testing::WithParamInterface<std::tuple<bool, bool>> {};

TEST_P(GpuInt8, TranslatesAsTheCpuDoesWithPublishedWeights) {
    SKIP_WITHOUT_TEST_DATA();
    SKIP_WITHOUT_REAL_MODEL();
    const auto [isT5, reversed] = GetParam();
    machine.reversed = reversed;
    ModelRequest request = requestOn(
        "cuda", isT5 ? realModelFolders().models / "t5-small" : modelFile("firefox-en-pt"), Precision::Int8);
    request.cacheFolder = realModelFolders().cache;
    request.direction = {"en", isT5 ? "de" : "pt"};
    request.gpuPrecision = Precision::Int8;
    const auto model = Model::load(request);
    const std::vector requests{requestFor(*model, "The house is wonderful."),
                               requestFor(*model, "Save the file")};
    OnCard card(*model);
    EXPECT_LT(emulation::bytesInUse(0), model->prepared().bytes() + 20'000'000);
    const SearchOptions options{.shortlist = model->shortlist()};
    const Results found = card.searcher.runAll(requests, options);
    const Results expected = Searcher(model->weights(), makeCpuBackend()).runAll(requests, options);
    for (std::size_t i = 0; i < requests.size(); ++i) {
        EXPECT_EQ(found[i][0].tokens, expected[i][0].tokens);
        EXPECT_NEAR(found[i][0].mean(), expected[i][0].mean(), 0.05);
    }
}

INSTANTIATE_TEST_SUITE_P(BothFamiliesAndOrders, GpuInt8,
                         ::testing::Combine(::testing::Bool(), ::testing::Bool()));

TEST_F(GpuRealModel, InFloat32AlsoAlignsAndPlacesPlaceholdersAlikeInReverseOrder) {
    machine.reversed = true;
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
    }
}

TEST_F(GpuSteps, TakeEightKernelsALayerForFewRowsAndFourteenForMany) {
    constexpr int layers = 2;
    for (const Family family : {Family::Marian, Family::T5}) {
        ModelRequest request = requestOn(
            "cuda", writeModel(scratch / std::to_string(family == Family::T5), {family}), Precision::Int8);
        for (const Precision precision : {Precision::Float16, Precision::Int8}) {
            request.gpuPrecision = precision;
            const auto model = Model::load(request);
            OnCard card(*model);
            const auto kernelsOfAStep = [&](int rows) {
                std::vector requests(rows, requestFor(*model, "Snow."));
                std::array<long, 2> kernels{};
                for (const int rounds : {0, 1}) {
                    for (SearchRequest& each : requests) each.minTokens = each.maxTokens = 4 + 4 * rounds;
                    counts = {};
                    card.searcher.runAll(requests, {});
                    kernels[rounds] = counts.kernels;
                }
                return (kernels[1] - kernels[0]) / 4;
            };
            for (const int rows : {1, 8}) EXPECT_EQ(kernelsOfAStep(rows), 5 + 8 * layers);
            // In int8, attention's output has to be converted too.
            EXPECT_EQ(kernelsOfAStep(9), 7 + (precision == Precision::Int8 ? 16 : 14) * layers);
        }
    }
}

class GpuBatches : public EmulatedGpus {
protected:
    /// As a lane would, in so much memory.
    Results runIn(const Capacity& capacity, const std::vector<SearchRequest>& requests,
                  const SearchOptions& options) {
        const auto card = openCard();
        const Weights weights = model->devicePlan().upload(model->weights().spec, *card);
        SearchMemory memory(weights, *card, capacity);
        SearchQueue queue;
        Results all(requests.size());
        for (std::size_t i = 0; i < requests.size(); ++i) {
            Search search{.request = requests[i], .beam = options.beam, .onResult = [&all, i](auto found) {
                              all[i] = std::move(found);
                          }};
            RecordFormat(weights.spec, options).prepare(search);
            queue.add(std::move(search), false);
        }
        counts = {};
        for (Batch batch(memory, queue, options); queue.demand().unfinished.sentences > 0;) {
            const Index waiting = queue.demand().waiting;
            for (auto& [search, results] : batch.advance(512)) search.onResult(std::move(results));
            preemptions += queue.demand().waiting > waiting ? 1 : 0;
            maxInFlight = std::max(maxInFlight, queue.demand().unfinished.sentences - queue.demand().waiting);
        }
        return all;
    }

    std::vector<SearchRequest> requestsOf(int count, int maxTokens) const {
        std::vector<SearchRequest> requests;
        for (int i = 0; i < count; ++i) {
            requests.push_back(requestFor(*model, fmt::format("{} {}", static_cast<char>('a' + i % 26), i)));
            requests.back().maxTokens = maxTokens;
        }
        return requests;
    }

    Results onCpu(const std::vector<SearchRequest>& requests, const SearchOptions& options) const {
        return Searcher(model->weights(), makeCpuBackend()).runAll(requests, options);
    }

    std::shared_ptr<const Model> model = Model::load(requestOn("cuda", writeModel(scratch / "model")));
    int preemptions = 0;
    Index maxInFlight = 0;
};

TEST_F(GpuBatches, HoldMoreSearchesThanTheirWorstCaseAndPreemptSomeIfThatComes) {
    // A seeded model seldom ends before its limit.
    const std::vector<SearchRequest> requests = requestsOf(12, 40);
    for (const int beam : {1, 3}) {
        preemptions = 0;
        maxInFlight = 0;
        const SearchOptions options{.beam = beam};
        expectAlike(runIn({64, Index{beam} * 150, 1 << 20}, requests, options), onCpu(requests, options));
        EXPECT_GT(maxInFlight, 2 * 150 / 40);
        EXPECT_GT(preemptions, 0);
    }
}

TEST_F(GpuBatches, ComputeNoRowsForWhatPruningHasDropped) {
    const std::vector<SearchRequest> requests = requestsOf(16, 24);
    std::array<long, 2> rows{};
    for (const bool prunes : {false, true}) {
        const SearchOptions options{.beam = 16, .prune = prunes};
        machine.reversed = prunes;
        expectAlike(runIn({512, 8192, 1 << 20}, requests, options), onCpu(requests, options));
        rows[prunes ? 1 : 0] = counts.productRows;
    }
    EXPECT_LT(rows[1], rows[0] * 3 / 4);
}

TEST_F(GpuBatches, LetASearchWaitIfAStepHasNoRoomForIt) {
    const auto card = openCard();
    const Weights weights = model->devicePlan().upload(model->weights().spec, *card);
    SearchMemory memory(weights, *card, {64, 512, 1 << 16});
    const std::vector<SearchRequest> requests = requestsOf(3, 5);
    const SearchOptions options{.beam = 3};
    const RecordFormat format(weights.spec, options);
    std::vector<RecordUnit> units;
    const std::vector starts{0, 1 << 14, 2 << 14, -1};
    Index sourceTokens = 0;
    memory.reset();
    memory.network().watch({});
    for (std::size_t i = 0; i < requests.size(); sourceTokens += std::ssize(requests[i++].source)) {
        format.write({.request = requests[i], .beam = 3}, sourceTokens, units);
        memory.put(units, starts[i]);
    }
    memory.list(starts);
    memory.open(3, sourceTokens);
    for (int layer = 0; !memory.encode(sourceTokens, layer);) ++layer;
    // Four rows have room for one beam at a time.
    std::vector<SearchStatus> statuses(3);
    for (int step = 0; step < 2; ++step) memory.step(4, 4, nullptr);
    memory.downloadStatuses(statuses);
    EXPECT_EQ(std::ranges::count(statuses, noRow, &SearchStatus::firstRow), 2);
    for (int step = 0; step < 11; ++step) memory.step(4, 4, nullptr);
    Results found;
    units.resize(1 << 14);
    for (std::size_t i = 0; i < requests.size(); ++i) {
        download(*card, memory.records().subspan(starts[i]), units);
        found.push_back(RecordFormat::read({}, units.data()));
    }
    expectAlike(found, onCpu(requests, options));
}

TEST_F(GpuSteps, GoOnIfACaptureIsSpoilt) {
    const auto model = Model::load(requestOn("cuda", writeModel(scratch / "model")));
    std::vector requests(1, requestFor(*model, "Snow."));
    requests[0].minTokens = requests[0].maxTokens = 8;
    OnCard card(*model);
    counts = {};
    machine.spoiltCaptures = 1;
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
