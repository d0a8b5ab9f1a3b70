#include "engine/service/model_pool.h"
#include "engine/service/translator.h"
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
        for (const ModelPool::Resident& each : pool.residents()) names += each.folder.filename().string();
        return names;
    }

    ScratchFolder scratch;
    ModelPool pool;
};

TEST_F(Pool, TheLeastRecentlyUsedMakeRoomButAChainStaysWhole) {
    const std::uint64_t one = pool.preload(requestOf("a"))->bytes();
    pool.setBudget(2 * one + one / 2);
    for (const char* name : {"b", "a", "c"}) pool.acquire({requestOf(name)});
    EXPECT_EQ(residents(), "ca");
    pool.setBudget(1);
    pool.acquire({requestOf("a"), requestOf("b")});
    EXPECT_EQ(residents(), "ba");
    EXPECT_TRUE(pool.find({requestOf("a"), requestOf("b")}).onward);
    pool.unloadIdleSince(ModelPool::Clock::now() + std::chrono::seconds(1), {scratch / "b"});
    EXPECT_EQ(residents(), "b");
}

TEST_F(Pool, DirectionsShareWeightsAndAChangedModelIsLoadedAgain) {
    writeModel(scratch / "many", {Family::M2m});
    ModelRequest request = requestOf("many");
    const auto weightsFor = [&](const Direction& direction) {
        request.direction = direction;
        return pool.acquire({request}).first->lifetime().lock();
    };
    const auto first = weightsFor({"th", "id"});
    EXPECT_EQ(weightsFor({"id", "fr"}), first);
    writeModel(scratch / "many", {Family::M2m});
    EXPECT_NE(weightsFor({"th", "id"}), first);
}

TEST_F(Pool, NoRequestFailsBecauseItsModelWasUnloaded) {
    const ModelRequest request = requestOf("a");
    Translator translator;
    const auto translate = [&] {
        return translator.translate({pool.acquire({request}), "A b c.", {.raw = true}}).sentences.at(0)->text;
    };
    const std::string expected = translate();
    {
        const std::jthread unloader([&](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
                pool.unload(request.folder);
                translator.tidy();
                std::this_thread::yield();
            }
        });
        for (int i = 0; i < 30; ++i) ASSERT_EQ(translate(), expected);
    }
    const auto lifetime = pool.acquire({request}).first->lifetime();
    translate();
    pool.unload(request.folder);
    translator.translate({pool.acquire({requestOf("b")}), "", {.raw = true}});
    EXPECT_TRUE(lifetime.expired());
}

TEST(MixedPrecision, ALayerWithAnOutlierIsKeptInFloat16) {
    const ScratchFolder scratch;
    const auto model = loadModel(writeModel(scratch / "outlier", {.family = Family::T5, .outlier = 4096}));
    const MixedWeights& mixture = model->prepared().mixture();
    EXPECT_GT(mixture.int8Error, 2 * mostInt8Error);
    EXPECT_LE(mixture.error, mostInt8Error);
    EXPECT_EQ(mixture.float16Layers, std::vector<std::string>{"decoder.1.feed.output"});
    EXPECT_TRUE(
        loadModel(writeModel(scratch / "plain", {Family::T5}))->prepared().mixture().float16Layers.empty());

    const std::vector requests{requestFor(*model, "A b c."), requestFor(*model, "Some other words."),
                               requestFor(*model, "x"), requestFor(*model, "y z")};
    const auto alone =
        Searcher(model->weights(), makeCpuBackend({.threads = 1})).runAll(requests, {.batch = 1});
    EXPECT_TRUE(Searcher(model->weights(), makeCpuBackend({.threads = 3})).runAll(requests, {}) == alone);
}

TEST(Lead, IsFedBeforeEverySearchAndIsNoPartOfItsResult) {
    const ScratchFolder scratch;
    const auto model = loadModel(writeModel(scratch / "many", {Family::Nllb}));
    SearchRequest led = requestFor(*model, "A b c.");
    led.mostTokens = 6;
    Searcher searcher(model->weights(), makeCpuBackend());
    for (const int beam : {1, 3}) {
        const Hypothesis found = searcher.runAll({&led, 1}, {.beam = beam})[0][0];
        SearchRequest forced{.source = led.source,
                             .forced = led.lead,
                             .mostTokens = static_cast<int>(found.tokens.size()) + 1};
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
    const ModelChain both{
        Model::load({writeModel(scratch / "there", {.from = "fr", .to = "en"}), scratch / "cache"}),
        Model::load({writeModel(scratch / "onward", {Family::T5}), scratch / "cache"})};
    Translator translator;
    const auto textOf = [&](const ModelChain& model, const std::string& text, TranslationOptions options) {
        options.fixedLength = 6;
        const TranslatedText result = translator.translate({model, text, options});
        return assemble(text, result.spans, result.sentences);
    };
    const std::string text = "Un chat.\n\nDeux chiens.\n";
    EXPECT_EQ(textOf(both, text, {.raw = true}),
              textOf(both.onward, textOf(both.first, text, {.raw = true}), {.raw = true}));

    const std::string checked =
        textOf(both, "Le chat lit www.example.org/a et `x | y`.",
               {.glossary = std::make_shared<Glossary>(std::vector<Term>{{"chat", "Kater"}}, "fr")});
    for (const char* kept : {"www.example.org/a", "`x | y`", "Kater"})
        EXPECT_NE(checked.find(kept), std::string::npos) << kept << " in " << checked;
}

}  // namespace

}  // namespace dragoman::testing
