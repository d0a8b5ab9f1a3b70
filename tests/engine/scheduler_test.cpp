#include <atomic>
#include <random>

#include "engine/api/errors.h"
#include "tests/support/loaded_model.h"

namespace dragoman::testing {
namespace {

std::string textOf(ModelRunner& runner, const TextJob& job) {
    const TranslatedText result = runner.translate(job);
    return assemble(job.text, result.spans, result.sentences);
}

class Jobs : public ::testing::Test {
protected:
    static Job jobOf(int lines, Priority priority) {
        Job job{
            .options = {.search = SearchMode::Greedy, .threads = 1}, .priority = priority, .useCache = false};
        for (int i = 0; i < lines; ++i) job.segments.push_back({fmt::format("Line {}.", i)});
        return job;
    }

    /// Runs a long job, and submits a short one when its first segment is done. Gives the long one's report,
    /// and how many of its segments were done when the short one ended.
    std::pair<JobReport, int> runBeside(const Job& longJob, const Job& shortJob) {
        std::atomic<int> done = 0;
        std::atomic<int> doneThen = -1;
        const JobHandle handle(longJob, [&](Job job, JobListener listener) {
            listener.onSegment = [&](std::size_t, const SharedTranslation&) {
                if (done++ > 0) return;
                runner.submit(model, shortJob,
                              {[](std::size_t, const SharedTranslation&) {},
                               [&](const JobReport&, const std::exception_ptr&) { doneThen = done.load(); }});
            };
            runner.submit(model, std::move(job), std::move(listener));
        });
        const JobReport report = handle.wait();
        EXPECT_TRUE(eventually([&] { return doneThen >= 0; }));
        return {report, doneThen};
    }

    ScratchFolder scratch;
    std::shared_ptr<const Model> model = loadModel(writeModel(scratch / "model"));
    ModelRunner runner;
};

TEST_F(Jobs, EachPriorityOvertakesThoseBelowWhichLoseNoWork) {
    using enum Priority;
    const double work = runner.of(model).run(jobOf(600, Document)).report.profile.multiplyAdds;
    ASSERT_GT(work, 0);
    for (const auto& [low, high] :
         {std::pair{Document, LongRequest}, {LongRequest, Request}, {Request, Typed}}) {
        const auto [report, doneThen] = runBeside(jobOf(600, low), jobOf(1, high));
        EXPECT_LT(doneThen, 300);
        EXPECT_EQ(report.sentences, 600);
        EXPECT_EQ(report.profile.multiplyAdds, work);
    }
}

TEST_F(Jobs, ClientsOfOnePriorityTakeTurns) {
    EXPECT_LT(runBeside(jobOf(1000, Priority::LongRequest), jobOf(30, Priority::LongRequest)).second, 500);
}

TEST_F(Jobs, ADocumentIsNeverStarved) {
    const Translator translator = runner.of(model);
    auto pause = runner.pause();
    std::deque<JobHandle> typed;
    for (int i = 0; i < 2; ++i) typed.push_back(translator.submit(jobOf(50'000, Priority::Typed)));
    const JobHandle document = translator.submit(jobOf(1, Priority::Document));
    pause.reset();
    EXPECT_EQ(document.wait().sentences, 1);
    EXPECT_FALSE(typed.back().waitFor({}));
}

TEST_F(Jobs, AnyMixTranslatesAsEachSegmentDoesAlone) {
    std::mt19937 random(3);
    const Translator translator = runner.of(model);
    std::vector<Job> jobs(24);
    std::deque<JobHandle> handles;
    for (Job& job : jobs) {
        job = {.options = {.search = static_cast<SearchMode>(random() % 3),
                           .beam = static_cast<int>(2 + random() % 3),
                           .alternatives = random() % 4 == 0 ? 2 : 0,
                           .threads = 3},
               .priority = static_cast<Priority>(random() % 4),
               .segments = std::vector<SegmentInput>(1 + random() % 8),
               .useCache = false};
        for (SegmentInput& segment : job.segments)
            for (auto words = 1 + random() % 8; words-- > 0;)
                segment.text += fmt::format("{}w{}", segment.text.empty() ? "" : " ",
                                            static_cast<char>('a' + random() % 26));
        handles.push_back(translator.submit(job));
        // Its handle is gone at once, which cancels it.
        translator.submit(job);
    }
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        handles[i].wait();
        const JobHandle::Finished finished = handles[i].takeFinished();
        EXPECT_EQ(finished.size(), jobs[i].segments.size());
        for (const auto& [index, found] : finished) {
            const SharedTranslation alone = translator
                                                .run({.options = jobs[i].options,
                                                      .segments = {jobs[i].segments[index]},
                                                      .useCache = false})
                                                .sentences[0];
            EXPECT_EQ(found->text, alone->text);
            EXPECT_TRUE(found->hypothesis == alone->hypothesis);
        }
    }
}

TEST_F(Jobs, ABadJobFailsAloneAndAPausedOneCanBeCancelled) {
    const Translator translator = runner.of(model);
    auto pause = runner.pause();
    Job tooWide = jobOf(3, Priority::Request);
    tooWide.options.search = SearchMode::Beam;
    tooWide.options.beam = maxBeamSize + 1;
    const JobHandle bad = translator.submit(tooWide);
    const JobHandle good = translator.submit(jobOf(3, Priority::Request));
    JobHandle cancelled = translator.submit(jobOf(3, Priority::Request));
    cancelled.cancel();
    EXPECT_THROW(cancelled.wait(), Cancelled);
    EXPECT_FALSE(good.waitFor({}));
    pause.reset();
    EXPECT_TRUE(failsSaying([&] { bad.wait(); }, {"beam"}));
    EXPECT_EQ(good.wait().sentences, 3);
    EXPECT_THROW(translator.run({.segments = {{"caf\xE9"}}}), BadInput);
}

TEST_F(Jobs, ThoseThatAreLeftAtTheEndAreCancelled) {
    const JobHandle left = ModelRunner().of(model).submit(jobOf(50'000, Priority::Document));
    EXPECT_THROW(left.wait(), Cancelled);
}

TEST_F(Jobs, ASegmentsOwnTermsAreItsAlone) {
    const auto sentences =
        runner.of(model)
            .run({.segments = {{.text = "A dog.", .terms = {{"dog", "Köter"}}}, {"A dog."}}})
            .sentences;
    EXPECT_NE(sentences[0]->text.find("Köter"), std::string::npos);
    EXPECT_EQ(sentences[1]->text.find("Köter"), std::string::npos);
}

TEST_F(Jobs, OnlyAChangedSentenceIsTranslatedAgain) {
    EXPECT_EQ(runner.translate({model, "One. Two. Three."}).report.sentences, 3);
    EXPECT_EQ(runner.translate({model, "One. Second. Three."}).report.sentences, 1);
    EXPECT_EQ(runner.translate({model, "One.", {.search = SearchMode::Beam}}).report.sentences, 1);
}

TEST_F(Jobs, ASmallCacheForgetsKeystrokesButHoldsALongTypedText) {
    ModelRunner small(4);
    const auto workFor = [&](const std::string& text) {
        return small.translate({model, text, {.search = SearchMode::Greedy}, Priority::Typed})
            .report.sentences;
    };
    std::string text;
    for (int i = 0; i < 20; ++i) {
        const std::string line = fmt::format("Line {}.", i);
        EXPECT_EQ(workFor(line), 1);
        text += line + "\n";
    }
    EXPECT_GE(workFor(text), 12);
    EXPECT_EQ(workFor(text + "More."), 1);
}

TEST_F(Jobs, AnIdleModelGivesBackWhatItWorkedWithAndGoesOn) {
    const auto threads = [] { return std::distance(fs::directory_iterator("/proc/self/task"), {}); };
    for (const char* text : {"One line.", "And another."}) {
        EXPECT_EQ(runner.translate({model, text, {.threads = 9}}).report.sentences, 1);
        const auto working = threads();
        runner.freeIdle(Scheduler::Clock::now());
        EXPECT_TRUE(eventually([&] { return threads() <= working - 8; }));
    }
}

TEST_F(Jobs, DoubtfulSentencesAreFlagged) {
    const auto flags = runner.translate({model, "図書館"}).sentences.at(0)->flags;
    EXPECT_EQ(std::ranges::count(flags, Flag::UnknownInSource), 1);
    const auto endless = runner.translate({model, "Go.", {.fixedLength = 4}}).sentences.at(0)->flags;
    EXPECT_EQ(std::ranges::count(endless, Flag::CutOff), 1);
}

TEST_F(Jobs, ALongLineIsSplitUnlessItMustStayWhole) {
    std::string line = "Fine.\n";
    while (line.size() < 3000) line += "Qz ";
    EXPECT_GT(runner.translate({model, line, {.search = SearchMode::Greedy}}).spans.size(), 12);
    EXPECT_TRUE(failsSaying(
        [&] {
            runner.translate({model, line + "\n" + line.substr(6) + "Longer.", {.raw = true}});
        },
        {"line 2", "255 tokens"}));
}

TEST(RealJobs, TranslateSentencesAndKeepTheLayout) {
    SKIP_WITHOUT_REAL_MODEL();
    ModelRunner runner;
    EXPECT_EQ(textOf(runner, {loadRealModel(),
                              "  The house is wonderful.  Thank you.\r\n\r\n42\tThe water is cold.\n"}),
              "  Das Haus ist wunderbar.  Vielen Dank.\r\n\r\n42\tDas Wasser ist kalt.\n");
}

TEST(RealJobs, TypingGivesWhatAFreshTranslationGives) {
    SKIP_WITHOUT_REAL_MODEL();
    const auto model = loadRealModel();
    const std::string line =
        "The council said that the old bridge will be closed for repairs until the end of May. ";
    ModelRunner runner;
    for (std::size_t end = line.find(' '); end != std::string::npos; end = line.find(' ', end + 1)) {
        TextJob job{.model = model, .text = line.substr(0, end), .useCache = false};
        const Hypothesis fresh = runner.translate(job).sentences.at(0)->hypothesis;
        job.priority = Priority::Typed;
        EXPECT_TRUE(runner.translate(job).sentences.at(0)->hypothesis == fresh) << job.text;
    }
}

}  // namespace
}  // namespace dragoman::testing
