#include <future>

#include "engine/service/batcher.h"
#include "tests/support/loaded_model.h"

namespace dragoman::testing {
namespace {

using namespace std::chrono_literals;

class Batching : public ::testing::Test {
protected:
    /// Returns once the batcher has the sentences.
    std::future<Batcher::Result> submit(std::size_t count,
                                        const TranslationOptions& options = {.search = SearchMode::Greedy}) {
        Batcher::Request request{model, options};
        while (request.sentences.size() < count)
            request.sentences.emplace_back(texts.emplace_back(fmt::format("Line {}.", texts.size())));
        const std::size_t before = batcher.waiting();
        auto result = std::async(std::launch::async, [this, request] { return batcher.translate(request); });
        while (batcher.waiting() == before) std::this_thread::sleep_for(1ms);
        return result;
    }

    /// Lets the rounds run, and gives the sentences of each.
    std::vector<Index> roundsOf(std::vector<std::future<Batcher::Result>>& results) {
        pause.reset();
        for (auto& result : results) result.wait();
        translator.translate({model});
        return rounds;
    }

    ScratchFolder scratch;
    std::shared_ptr<const Model> model = loadModel(writeModel(scratch / "model"));
    std::deque<std::string> texts;
    std::vector<Index> rounds;
    std::vector<std::size_t> waitingAfter;
    Translator translator;
    Batcher batcher{translator, [this](const JobReport& report) {
                        rounds.push_back(report.sentences);
                        waitingAfter.push_back(batcher.waiting());
                    }};
    std::optional<Translator::Pause> pause{translator};
};

TEST_F(Batching, CallersShareARoundAndGetTheirOwnSentences) {
    std::vector<std::future<Batcher::Result>> results(9);
    for (auto& result : results) result = submit(2);
    // Five join the first.
    EXPECT_EQ(roundsOf(results), (std::vector<Index>{12, 6}));
    for (std::size_t i = 0; i < results.size(); ++i)
        EXPECT_EQ(results[i].get().sentences.at(1)->text,
                  translator
                      .translate({.model = model,
                                  .text = texts[2 * i + 1],
                                  .options = {.search = SearchMode::Greedy},
                                  .useCache = false})
                      .sentences.at(0)
                      ->text);
}

TEST_F(Batching, LatecomersOfAnyLengthTranslateAsTheyDoAlone) {
    std::mt19937 random(3);
    for (const SearchMode search : {SearchMode::Auto, SearchMode::Beam}) {
        Job job{.model = model, .options = {.search = search}, .useCache = false};
        std::vector<std::string> sources(std::size_t{8} * (1 + latecomersPerRequest));
        for (std::string& source : sources)
            for (auto words = 1 + random() % 12; words-- > 0;)
                source += fmt::format("{}word{}", source.empty() ? "" : " ", random() % 50);
        for (const std::string& source : std::span(sources).first(8)) {
            job.segments.push_back({{job.text.size(), job.text.size() + source.size()}});
            job.text += source;
        }
        std::map<std::size_t, std::string> results;
        std::size_t next = job.segments.size();
        job.listener = {.onSentence = [&](JobId, std::size_t index,
                                          const SharedTranslation& each) { results[index] = each->text; },
                        .onRoom = [&] { return sources.at(next++); }};
        pause.reset();
        translator.submit(job);
        translator.translate({model});
        ASSERT_EQ(results.size(), sources.size());
        for (const auto& [index, text] : results)
            EXPECT_EQ(text, translator
                                .translate({.model = model,
                                            .text = sources[index],
                                            .options = job.options,
                                            .isOneSegment = true})
                                .sentences[0]
                                ->text);
    }
}

TEST_F(Batching, AShortRequestCutsALargeRoundShort) {
    std::vector<std::future<Batcher::Result>> results;
    results.push_back(submit(200));
    results.push_back(submit(1));
    const std::vector<Index> sizes = roundsOf(results);
    EXPECT_EQ(sizes.front(), 17);
    EXPECT_EQ(waitingAfter.front(), 1);
    EXPECT_EQ(std::accumulate(sizes.begin(), sizes.end(), Index{0}), 201);
}

TEST_F(Batching, OtherOptionsTakeTurnsAndFailAlone) {
    std::vector<std::future<Batcher::Result>> results;
    results.push_back(submit(1));
    for (const int beam : {widestBeam + 1, 2, widestBeam + 1})
        results.push_back(submit(1, {.search = SearchMode::Beam, .beam = beam}));
    EXPECT_EQ(roundsOf(results), (std::vector<Index>{1, 1}));
    EXPECT_TRUE(failsSaying([&] { results[1].get(); }, {"beam"}));
    EXPECT_EQ(results[2].get().sentences.size(), 1);
    EXPECT_TRUE(failsSaying([&] { results[3].get(); }, {"beam"}));
}

TEST_F(Batching, ARoundComesAfterTypedTextAndBeforeADocument) {
    std::vector<std::size_t> roundsBefore;
    for (const Job::Kind kind : {Job::Kind::Background, Job::Kind::Typed})
        translator.submit({.model = model, .kind = kind, .listener = {.onEnd = [&](JobId, const JobReport&) {
                                                             roundsBefore.push_back(rounds.size());
                                                         }}});
    std::vector<std::future<Batcher::Result>> results;
    results.push_back(submit(1));
    roundsOf(results);
    EXPECT_EQ(roundsBefore, (std::vector<std::size_t>{0, 1}));
}

}  // namespace
}  // namespace dragoman::testing
