#include <future>

#include "engine/service/settings.h"
#include "engine/service/translator.h"
#include "tests/support/loaded_model.h"

namespace dragoman::testing {
namespace {

using Outcome = JobReport::Outcome;

std::string textOf(Translator& translator, const Job& job) {
    const TranslatedText result = translator.translate(job);
    return assemble(job.text, result.spans, result.sentences);
}

class Jobs : public ::testing::Test {
protected:
    /// Submits a job that notes its end, and returns once its first sentence is done. It then waits for
    /// `release`.
    JobId submitHeld(Job::Kind kind) {
        std::string text;
        for (int i = 0; i < 300; ++i) text += fmt::format("Line {}.\n", i);
        Job job{.model = model, .text = text, .options = {.search = SearchMode::Greedy}, .kind = kind};
        job.listener.onSentence = [this](JobId, std::size_t, const SharedTranslation&) {
            if (delivered++ > 0) return;
            started.set_value();
            release.get_future().wait();
        };
        const JobId id = submit(job);
        started.get_future().wait();
        return id;
    }

    JobId submit(Job job) {
        job.listener.onEnd = [this](JobId id, const JobReport& report) {
            ends.emplace_back(id, report.outcome);
        };
        return translator.submit(std::move(job));
    }

    void finishAll() {
        release.set_value();
        translator.translate({model});
    }

    ScratchFolder scratch;
    std::shared_ptr<const Model> model = loadModel(writeModel(scratch / "model"));
    std::promise<void> started;
    std::promise<void> release;
    int delivered = 0;
    std::vector<std::pair<JobId, Outcome>> ends;
    Translator translator;
};

TEST_F(Jobs, TheNewestTypedTextWins) {
    const JobId first = submitHeld(Job::Kind::Typed);
    const JobId second = submit({.model = model, .text = "New.", .kind = Job::Kind::Typed});
    finishAll();
    EXPECT_EQ(ends, (decltype(ends){{first, Outcome::Cancelled}, {second, Outcome::Done}}));
    EXPECT_LT(delivered, 300);
}

TEST_F(Jobs, TypedTextOvertakesADocumentWhichLosesNothing) {
    const JobId document = submitHeld(Job::Kind::Background);
    const JobId typed = submit({.model = model, .text = "New.", .kind = Job::Kind::Typed});
    finishAll();
    EXPECT_EQ(ends, (decltype(ends){{typed, Outcome::Done}, {document, Outcome::Done}}));
    EXPECT_EQ(delivered, 300);
}

TEST_F(Jobs, ACancelledJobEndsOnce) {
    const JobId id = submitHeld(Job::Kind::Background);
    translator.cancel(id);
    finishAll();
    EXPECT_EQ(ends, (decltype(ends){{id, Outcome::Cancelled}}));
}

TEST_F(Jobs, OnlyAChangedSentenceIsTranslatedAgain) {
    EXPECT_EQ(translator.translate({model, "One. Two. Three."}).report.sentences, 3);
    EXPECT_EQ(translator.translate({model, "One. Second. Three."}).report.sentences, 1);
    EXPECT_EQ(translator.translate({model, "One.", {.search = SearchMode::Beam}}).report.sentences, 1);
}

TEST_F(Jobs, ASmallCacheForgetsKeystrokesButHoldsALongTypedText) {
    Translator small({.cachedSentences = 4});
    const auto workFor = [&](const std::string& text) {
        return small.translate({model, text, {.search = SearchMode::Greedy}, Job::Kind::Typed})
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

TEST_F(Jobs, AnIdleTranslatorGivesBackWhatItWorkedWithAndGoesOn) {
    const auto threads = [] { return std::distance(fs::directory_iterator("/proc/self/task"), {}); };
    Translator resting({.restTime = std::chrono::milliseconds(1)});
    const auto idle = threads();
    for (const char* text : {"One line.", "And another."}) {
        std::promise<std::ptrdiff_t> working;
        resting.submit(
            {.model = model,
             .text = text,
             .options = {.threads = 3},
             .listener = {.onEnd = [&](JobId, const JobReport&) { working.set_value(threads()); }}});
        EXPECT_GT(working.get_future().get(), idle);
        EXPECT_TRUE(eventually([&] { return threads() == idle; }));
    }
}

TEST_F(Jobs, DoubtfulSentencesAreFlagged) {
    const auto flags = translator.translate({model, "図書館"}).sentences.at(0)->flags;
    EXPECT_EQ(std::ranges::count(flags, Flag::UnknownInSource), 1);
    const auto endless = translator.translate({model, "Go.", {.fixedLength = 4}}).sentences.at(0)->flags;
    EXPECT_EQ(std::ranges::count(endless, Flag::CutOff), 1);
}

TEST_F(Jobs, ALongLineIsSplitUnlessItMustStayWhole) {
    std::string line = "Fine.\n";
    while (line.size() < 3000) line += "Qz ";
    EXPECT_GT(translator.translate({model, line, {.search = SearchMode::Greedy}}).spans.size(), 12);
    EXPECT_TRUE(failsSaying(
        [&] {
            translator.translate({model, line, {.raw = true}});
        },
        {"line 2", "255 tokens"}));
}

TEST(RealJobs, TranslateSentencesAndKeepTheLayout) {
    SKIP_WITHOUT_REAL_MODEL();
    Translator translator;
    EXPECT_EQ(textOf(translator, {loadRealModel(),
                                  "  The house is wonderful.  Thank you.\r\n\r\n42\tThe water is cold.\n"}),
              "  Das Haus ist wunderbar.  Vielen Dank.\r\n\r\n42\tDas Wasser ist kalt.\n");
}

TEST(RealJobs, TypingGivesWhatAFreshTranslationGives) {
    SKIP_WITHOUT_REAL_MODEL();
    const auto model = loadRealModel();
    const std::string line =
        "The council said that the old bridge will be closed for repairs until the end of May. ";
    Translator translator;
    for (std::size_t end = line.find(' '); end != std::string::npos; end = line.find(' ', end + 1)) {
        Job job{.model = model, .text = line.substr(0, end), .useCache = false};
        const Hypothesis fresh = translator.translate(job).sentences.at(0)->hypothesis;
        job.kind = Job::Kind::Typed;
        EXPECT_TRUE(translator.translate(job).sentences.at(0)->hypothesis == fresh) << job.text;
    }
}

TEST(StoredSettings, VersionOneOpensWholeAndKeepsWhatItDoesNotKnow) {
    const ScratchFolder home;
    const Folders folders = Folders::under(home.path());
    EXPECT_EQ(Settings::load(folders), Settings{});
    writeFile(home / "settings.json", R"({"version": 1, "search": "beam", "beam": 6, "precision": "float32",
        "threads": 3, "model": "t5-base", "from": "en", "to": "fr", "sound": "bell"})");
    Settings settings = Settings::load(folders);
    EXPECT_EQ(settings, (Settings{SearchMode::Beam, 6, Precision::Float32, 3, "t5-base", {"en", "fr"}}));
    settings.threads = 1;
    settings.device = *DeviceChoice::parse("cuda:1,0");
    settings.modelDevices["t5-base"] = {};
    settings.save(folders);
    EXPECT_EQ(Settings::load(folders), settings);
    EXPECT_NE(contentOf(home / "settings.json").find("bell"), std::string::npos);
}

TEST(StoredSettings, ALaterReleaseFindsItsFileUntouched) {
    const ScratchFolder home;
    writeFile(home / "settings.json", R"({"version": 2})");
    EXPECT_TRUE(failsSaying([&] { Settings{}.save(Folders::under(home.path())); }, {"newer Dragoman"}));
    EXPECT_EQ(contentOf(home / "settings.json"), R"({"version": 2})");
}

TEST(StoredSettings, AChangeKeepsThoseOfAnotherProgram) {
    const ScratchFolder home;
    const Folders folders = Folders::under(home.path());
    Settings{.keepsHistory = false}.save(folders);
    Settings{.beam = 7}.saveChanges(folders, {});
    EXPECT_EQ(Settings::load(folders), (Settings{.beam = 7, .keepsHistory = false}));
}

TEST(StoredSettings, DamageDoesNotSwitchTheHistoryOn) {
    const ScratchFolder home;
    writeFile(home / "settings.json", R"({"beam": 7, "keep_history" : false, "mo)");
    EXPECT_EQ(Settings::salvage(Folders::under(home.path())), Settings{.keepsHistory = false});
}

TEST(StoredSettings, AFileThatCannotBeReadIsNamedAndNeverLost) {
    for (const auto& [content, message] : {std::pair{R"({"version": 1, "be)", "truncated"},
                                           {R"({"version": 1, "threads": -4})", "threads"},
                                           {R"({"version": 1, "model_devices": {"a": "tpu"}})", "tpu"}}) {
        const ScratchFolder home;
        const Folders folders = Folders::under(home.path());
        writeFile(home / "settings.json", content);
        EXPECT_TRUE(failsSaying([&] { Settings::load(folders); }, {"settings.json", message}));
        Settings{}.save(folders);
        EXPECT_EQ(contentOf(home / "settings.json.unreadable"), content);
    }
}

}  // namespace
}  // namespace dragoman::testing
