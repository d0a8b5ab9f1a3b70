#include <fstream>

#include "engine/api/engine.h"
#include "engine/model/model_pool.h"
#include "tests/support/loaded_model.h"

namespace dragoman::testing {
namespace {

class Pool : public ::testing::Test {
protected:
    ModelRequest requestOf(const std::string& name) const {
        return {.folder = fs::exists(scratch / name) ? scratch / name : writeModel(scratch / name),
                .cacheFolder = scratch / "cache",
                .onlyRaw = true};
    }

    std::string residents() const {
        std::string names;
        for (const fs::path& folder : engine.loadedFolders()) names += folder.filename().string();
        return names;
    }

    ScratchFolder scratch;
    Engine engine;
};

TEST_F(Pool, TheLeastRecentlyUsedMakeRoomButAPivotStaysWhole) {
    const std::uint64_t one = engine.stateOf(engine.preload(requestOf("a")).folder).bytes;
    engine.setMemoryBudget(2 * one + one / 2);
    for (const char* name : {"b", "a", "c"}) engine.load({requestOf(name)});
    EXPECT_EQ(residents(), "ca");
    engine.setMemoryBudget(1);
    engine.load({requestOf("a"), requestOf("b")});
    engine.retireIdle(Engine::Clock::now());
    EXPECT_EQ(residents(), "ba");
    EXPECT_EQ(engine.find({requestOf("a"), requestOf("b")}).info().name, "a + b");
    engine.setIdlePolicies({std::chrono::minutes(1)}, {{scratch / "b", {}}});
    engine.retireIdle(Engine::Clock::now() + std::chrono::minutes(2));
    EXPECT_EQ(residents(), "b");
}

TEST_F(Pool, AModelInUseIsOverTheBudgetOnlyUntilItIsDone) {
    engine.setMemoryBudget(1);
    Translator held = engine.load({requestOf("a")});
    engine.load({requestOf("b")});
    EXPECT_EQ(residents(), "ba");
    held = {};
    engine.retireIdle(Engine::Clock::now());
    EXPECT_EQ(residents(), "b");
}

TEST_F(Pool, AModelWithAJobIsNotIdle) {
    engine.setIdlePolicies({std::chrono::minutes(1)});
    Engine::Pause pause = engine.pause();
    const JobHandle job =
        engine.load({requestOf("a")}).submit({{.raw = true}, Priority::Document, {{"A b."}}});
    engine.retireIdle(Engine::Clock::now() + std::chrono::hours(1));
    EXPECT_EQ(residents(), "a");
    pause.reset();
    EXPECT_EQ(job.wait().sentences, 1);
    engine.retireIdle(Engine::Clock::now() + std::chrono::hours(1));
    EXPECT_EQ(residents(), "");
}

TEST_F(Pool, DirectionsShareWeightsAndAChangedModelIsLoadedAgain) {
    writeModel(scratch / "many", {Family::M2m});
    ModelPool pool;
    ModelRequest request = requestOf("many");
    const auto weightsFor = [&](const Direction& direction) {
        request.direction = direction;
        return pool.acquire({request}).front()->lifetime().lock();
    };
    const auto first = weightsFor({"th", "id"});
    EXPECT_EQ(weightsFor({"id", "fr"}), first);
    writeModel(scratch / "many", {Family::M2m});
    EXPECT_NE(weightsFor({"th", "id"}), first);
}

TEST_F(Pool, NoRequestFailsBecauseItsModelWasUnloaded) {
    const ModelRequest request = requestOf("a");
    const auto translate = [&] {
        return engine.load({request}).translate("A b c.", {{.raw = true}}).sentences.at(0)->text;
    };
    const std::string expected = translate();
    {
        const std::jthread unloader([&](const std::stop_token& stop) {
            for (; !stop.stop_requested(); std::this_thread::yield()) engine.unload(request.folder);
        });
        for (int i = 0; i < 30; ++i) ASSERT_EQ(translate(), expected);
    }
    const auto isMapped = [&] {
        std::ostringstream maps;
        maps << std::ifstream("/proc/self/maps").rdbuf();
        return maps.str().find(request.cacheFolder.string()) != std::string::npos;
    };
    translate();
    EXPECT_TRUE(isMapped());
    engine.unload(request.folder);
    EXPECT_TRUE(eventually([&] { return !isMapped(); }));
}

TEST(MixedPrecision, ALayerWithAnOutlierIsKeptInFloat16) {
    const ScratchFolder scratch;
    const auto model = loadModel(writeModel(scratch / "outlier", {.family = Family::T5, .outlier = 4096}));
    const MixedWeights& mixture = model->prepared().mixture();
    EXPECT_GT(mixture.int8Error, 2 * maxInt8Error);
    EXPECT_LE(mixture.error, maxInt8Error);
    EXPECT_EQ(mixture.float16Layers, std::vector<std::string>{"decoder.1.feed.output"});
    EXPECT_TRUE(
        loadModel(writeModel(scratch / "plain", {Family::T5}))->prepared().mixture().float16Layers.empty());

    const std::vector requests{requestFor(*model, "A b c."), requestFor(*model, "Some other words."),
                               requestFor(*model, "x"), requestFor(*model, "y z")};
    const auto alone =
        Searcher(model->weights(), makeCpuBackend({.threads = 1})).runAll(requests, {.batch = 1});
    EXPECT_TRUE(Searcher(model->weights(), makeCpuBackend({.threads = 3})).runAll(requests, {}) == alone);
}

TEST(MixedPrecision, KeysWithALargeBiasKeepTheKvCacheInFloat16) {
    const ScratchFolder scratch;
    const auto model = loadModel(writeModel(scratch / "biased", {.keyBias = 128}));
    const MixedWeights& mixture = model->prepared().mixture();
    EXPECT_GT(mixture.int8Error, maxInt8Error);
    EXPECT_LE(mixture.error, maxInt8Error);
    EXPECT_FALSE(model->weights().hasInt8KvCache);
    EXPECT_FALSE(mixture.weights.hasInt8KvCache);
    EXPECT_TRUE(mixture.float16Layers.empty());
    EXPECT_TRUE(loadModel(writeModel(scratch / "plain"))->weights().hasInt8KvCache);
}

TEST(DecoderPrefix, IsFedBeforeEverySearchAndIsNoPartOfItsResult) {
    const ScratchFolder scratch;
    const auto model = loadModel(writeModel(scratch / "many", {Family::Nllb}));
    SearchRequest led = requestFor(*model, "A b c.");
    led.maxTokens = 6;
    Searcher searcher(model->weights(), makeCpuBackend());
    for (const int beam : {1, 3}) {
        const Hypothesis found = searcher.runAll({&led, 1}, {.beam = beam})[0][0];
        SearchRequest forced{.source = led.source,
                             .forced = led.decoderPrefix,
                             .maxTokens = static_cast<int>(found.tokens.size()) + 1};
        std::ranges::copy(found.tokens, std::back_inserter(forced.forced));
        const std::vector<float> scores = searcher.runAll({&forced, 1}, {})[0][0].logProbabilities;
        EXPECT_EQ(found.logProbabilities, std::vector(scores.begin() + 1, scores.end()));
    }
}

TEST(Pivot, AlignmentsAndFlagsAreChained) {
    const Translation first{.text = "big dog",
                            .flags = {Flag::Number},
                            .alignment = {{{6, 11}, {0, 3}}, {{0, 5}, {4, 7}}},
                            .flagSpans = {{Flag::Number, {6, 11}, {0, 3}}}};
    const Translation whole = chain(
        first,
        {.text = "Hund groß", .flags = {Flag::Length}, .alignment = {{{4, 7}, {0, 4}}, {{0, 3}, {5, 10}}}});
    EXPECT_EQ(whole.alignment, (std::vector<Link>{{{0, 5}, {0, 4}}, {{6, 11}, {5, 10}}}));
    EXPECT_EQ(whole.flags, (Flags{Flag::Number, Flag::Length}));
    EXPECT_EQ(whole.flagSpans, (FlagSpans{{Flag::Number, {6, 11}, {5, 10}}}));
}

TEST(Pivot, TwoModelsGiveWhatEachGivesInTurn) {
    const ScratchFolder scratch;
    const ModelRequest there{writeModel(scratch / "there", {.from = "fr", .to = "en"}), scratch / "cache"};
    const ModelRequest onward{writeModel(scratch / "onward", {Family::T5}), scratch / "cache"};
    Engine engine;
    const Translator both = engine.load({there, onward});
    const auto textOf = [&](const Translator& translator, const std::string& text,
                            TranslationOptions options) {
        options.fixedLength = 6;
        const TranslatedText result = translator.translate(text, {options, Priority::Typed});
        return assemble(text, result.spans, result.sentences);
    };
    std::string text = "Un chat.\n\n";
    for (int i = 0; i < 100; ++i) text += fmt::format("{} chiens.\n", i);
    EXPECT_EQ(
        textOf(both, text, {.raw = true}),
        textOf(engine.load({onward}), textOf(engine.load({there}), text, {.raw = true}), {.raw = true}));

    EXPECT_THROW(textOf(both, text + std::string(3000, 'z'), {.raw = true}), BadInput);
    Engine::Pause pause = engine.pause();
    JobHandle cancelled = both.submit({.segments = {{"Un chat."}}});
    cancelled.cancel();
    EXPECT_THROW(cancelled.wait(), Cancelled);
    pause.reset();

    const std::string checked =
        textOf(both, "Le chat lit www.example.org/a et `x | y`.",
               {.glossary = std::make_shared<Glossary>(std::vector<Term>{{"chat", "Kater"}}, "fr")});
    for (const char* kept : {"www.example.org/a", "`x | y`", "Kater"})
        EXPECT_NE(checked.find(kept), std::string::npos) << kept << " in " << checked;
}

}  // namespace

}  // namespace dragoman::testing
