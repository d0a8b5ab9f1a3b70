#include <random>

#include "kernels/reference/reference_backend.h"
#include "tests/support/loaded_model.h"

namespace dragoman::testing {
namespace {

class Searches : public ::testing::TestWithParam<Family> {
protected:
    Searches() {
        for (int i = 0; i < 70; ++i) {
            requests.push_back(model->requestFor(randomTokens(1 + i % 23)));
            requests.back().maxTokens = 3 + i % 17;
        }
    }

    Tokens randomTokens(int count) {
        Tokens tokens(count);
        for (TokenId& token : tokens) token = static_cast<TokenId>(3 + random() % 190);
        return tokens;
    }

    auto run(SearchOptions options, int threads = 2) const {
        const std::vector heads{2, 1};
        options.watchedHeads = heads;
        return Searcher(model->weights(), makeCpuBackend({.threads = threads})).runAll(requests, options);
    }

    /// How many decoding steps the searches take, if each joins the batch after one more step of those before
    /// it.
    int stepsFor(std::vector<Search> searches) const {
        Searcher searcher(model->weights(), makeCpuBackend({.threads = 1}));
        const SearchOptions options;
        const ModelSpec& spec = model->weights().spec;
        const int layers = (spec.isDecoderOnly ? spec.decoder : spec.encoder).layers;
        const auto advance = [&] {
            searcher.plansForWholeDevice(0);
            const auto claim = searcher.claim(true);
            if (!claim) return false;
            claim->advance();
            searcher.release(*claim);
            return true;
        };
        int steps = 0;
        for (Search& search : searches) {
            RecordFormat(model->weights().spec, options).prepare(search);
            searcher.queue().add(search, false);
            for (int i = 0; i <= layers; ++i) advance();
            ++steps;
        }
        while (advance()) ++steps;
        return steps;
    }

    ScratchFolder scratch;
    std::shared_ptr<const Model> model = loadModel(writeModel(scratch / "model", {GetParam()}));
    std::mt19937 random{9};
    std::vector<SearchRequest> requests;
};

TEST_P(Searches, BatchAndThreadsChangeNoBit) {
    for (const int beam : {1, 4}) {
        const auto alone = run({.beam = beam, .prune = true, .batch = 1}, 1);
        for (const auto& [batch, threads] : {std::pair{0, 1}, {5, 3}, {0, 2}, {0, 4}, {0, 16}})
            EXPECT_TRUE(run({.beam = beam, .prune = true, .batch = batch}, threads) == alone)
                << batch << " " << threads;
    }
}

TEST_P(Searches, ForcingAResultGivesItsScoresAgain) {
    const auto found = run({.beam = 4, .results = 4});
    for (std::size_t i = 0; i < requests.size(); ++i) {
        ASSERT_EQ(found[i].size(), 4);
        EXPECT_TRUE(std::ranges::is_sorted(found[i], std::greater(), &Hypothesis::mean));
        EXPECT_NE(found[i][0].tokens, found[i][1].tokens);
        requests[i].forced = found[i][i % 4].tokens;
        requests[i].maxTokens = static_cast<int>(requests[i].forced.size());
    }
    const auto forced = run({});
    for (std::size_t i = 0; i < requests.size(); ++i) EXPECT_TRUE(forced[i][0] == found[i][i % 4]) << i;
}

TEST_P(Searches, AForcedStartIsKeptAndTheSearchGoesOn) {
    const auto fresh = run({});
    for (std::size_t i = 0; i < requests.size(); ++i) {
        const Tokens& tokens = fresh[i][0].tokens;
        requests[i].forced.assign(tokens.begin(), tokens.begin() + std::ssize(tokens) / 2);
    }
    EXPECT_TRUE(run({}) == fresh);
    for (SearchRequest& request : requests) request.forced = randomTokens(2);
    const auto found = run({.beam = 4});
    for (std::size_t i = 0; i < requests.size(); ++i) {
        ASSERT_GT(found[i][0].tokens.size(), 2);
        EXPECT_EQ(Tokens(found[i][0].tokens.begin(), found[i][0].tokens.begin() + 2), requests[i].forced);
        EXPECT_EQ(found[i][0].attention.size(), found[i][0].tokens.size() * 2 * requests[i].source.size());
    }
}

TEST_P(Searches, NoDraftChangesTheResult) {
    const auto fresh = run({});
    for (std::size_t i = 0; i < requests.size(); ++i) {
        requests[i].drafts = {fresh[i][0], fresh[(i + 1) % fresh.size()][0]};
        Tokens& draft = requests[i].drafts[0].tokens;
        const Tokens noise = randomTokens(static_cast<int>(i % 4));
        draft.insert(draft.begin() + static_cast<Index>(random() % draft.size()), noise.begin(), noise.end());
        if (i % 5 == 0) draft.erase(draft.begin());
        for (Hypothesis& each : requests[i].drafts) each.logProbabilities.assign(each.tokens.size(), 0);
    }
    EXPECT_TRUE(run({}) == fresh);
}

TEST_P(Searches, ARightDraftSavesSteps) {
    requests[0].minTokens = requests[0].maxTokens = 24;
    Search search{requests[0]};
    EXPECT_EQ(stepsFor({search}), 24);
    search.request.drafts = run({})[0];
    search.request.drafts[0].logProbabilities.assign(24, 0);
    EXPECT_LE(stepsFor({search}), 24 / 4);
}

TEST_P(Searches, ABeamJoinsARunningGreedySearchAndSharesItsSteps) {
    requests[0].minTokens = requests[0].maxTokens = 20;
    EXPECT_EQ(stepsFor({{requests[0]}, {requests[0], 4}}), 21);
}

// The network itself is checked against other engines' answers, in the tests of checkpoints and formats.
TEST_P(Searches, TheKernelsMatchTheReferenceOnesThroughAWholeSearch) {
    model = loadModel(scratch / "model", Precision::Float32);
    requests.resize(10);
    const auto expected = Searcher(model->weights(), makeReferenceBackend()).runAll(requests, {});
    const auto actual = run({});
    for (std::size_t i = 0; i < requests.size(); ++i) {
        EXPECT_EQ(actual[i][0].tokens, expected[i][0].tokens);
        EXPECT_NEAR(actual[i][0].total(), expected[i][0].total(), 1e-3);
    }
}

TEST_P(Searches, AStopTakesEffectAtTheNextStep) {
    std::stop_source stop;
    int steps = 0;
    requests[0].minTokens = requests[0].maxTokens = 50;
    const Search search{.request = requests[0],
                        .stop = stop.get_token(),
                        .onResult = [](const std::vector<Hypothesis>&) { ADD_FAILURE(); },
                        .onState =
                            [&](std::span<const float>) {
                                if (++steps == 3) stop.request_stop();
                            }};
    Searcher(model->weights(), makeCpuBackend()).run({search}, {});
    EXPECT_EQ(steps, 3);
}

TEST_P(Searches, RequestsBeyondTheModelAreRefused) {
    requests[0].source = {model->weights().spec.encoder.vocabulary};
    EXPECT_TRUE(failsSaying([&] { run({}); }, {"vocabulary"}));
    requests[0].source = randomTokens(600);
    EXPECT_TRUE(failsSaying([&] { run({}); }, {"tokens"}));
}

std::string nameOfCase(const ::testing::TestParamInfo<Family>& each) {
    return std::array{"Marian", "T5", "GatedT5", "Gemma"}[each.index];
}

INSTANTIATE_TEST_SUITE_P(Families, Searches,
                         ::testing::Values(Family::Marian, Family::T5, Family::GatedT5, Family::Gemma),
                         nameOfCase);

}  // namespace
}  // namespace dragoman::testing
