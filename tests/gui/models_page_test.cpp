#include <QAction>
#include <QLineEdit>
#include <QListWidget>
#include <QProgressBar>

#include "tests/gui/window_fixture.h"

namespace dragoman::testing {
namespace {

class ModelsPage : public Window {
protected:
    void install(const std::string& from, const std::string& to) const {
        const std::string id = fmt::format("acme/{}-{}", from, to);
        writeModel(scratch / "hub" / id, {.from = from, .to = to});
        Installer(folders, Hub(hub.options())).install(id, {});
    }

    bool comesToHave(const char* name) const {
        return eventually([&] { return has(name); });
    }

    void press(const char* name) const {
        ASSERT_TRUE(comesToHave(name)) << name;
        Window::press(name);
    }
};

TEST_F(ModelsPage, TwoModelsPivotAndAMissingOneIsOfferedAndThenM2m) {
    install("fr", "en");
    install("en", "de");
    writeModel(scratch / "hub/facebook/m2m100_418M", {Family::M2m});
    open();
    ASSERT_TRUE(comesToHave("fr-en More"));
    pick("from", "French");
    pick("to", "German");
    paste("Le pont.");
    translation();
    EXPECT_EQ(find<QComboBox>("model").currentData().toString().toStdString(), "fr-en + en-de");
    EXPECT_EQ(find<QLabel>("pivot").text().toStdString(), "Through English: fr-en, then en-de");

    const std::size_t requests = hub.requests().size();
    pick("to", "Thai");
    ASSERT_TRUE(labelComesToSay("languageNotice", "French into Thai. You can download m2m100_418M"));
    EXPECT_EQ(hub.requests().size(), requests);
    press("languageNoticeAction");

    translation();
    EXPECT_EQ(find<QComboBox>("model").currentData().toString().toStdString(), "m2m100_418M");
    EXPECT_TRUE(find<QLabel>("pivot").text().isEmpty());
}

TEST_F(ModelsPage, AModelShowsItsSpeedOnceThatIsMeasured) {
    install("en", "de");
    open();
    const auto showsSpeed = [&] {
        return std::ranges::any_of(find<QWidget>("installedModels").findChildren<QLabel*>(),
                                   [](const QLabel* each) {
                                       return each->text().contains("words a second  ·  Fits this computer");
                                   });
    };
    // Its seeded weights are suspect, so installing did not time it.
    ASSERT_TRUE(comesToHave("en-de Measure speed"));
    EXPECT_FALSE(showsSpeed());
    press("en-de Measure speed");
    EXPECT_TRUE(eventually(showsSpeed));
    Library(folders).rename("en-de", "mine");
    open();
    EXPECT_TRUE(eventually(showsSpeed));
}

TEST_F(ModelsPage, TheFirstRunGetsTheLanguagesAskedForUnderOneBarThatNeverGoesBack) {
    writeModel(scratch / "hub/Helsinki-NLP/opus-mt-fr-en", {.from = "fr", .to = "en"});
    writeModel(scratch / "hub/Helsinki-NLP/opus-mt-en-fr", {.to = "fr"});
    open();
    ASSERT_TRUE(eventually([&] { return find<QPushButton>("downloadLanguages").isVisible(); }));
    pick("ownLanguage", "English");
    pick("readLanguages", "French");
    for (const char* language : {"French", "Thai", "Czech"}) pick("writtenLanguages", language);
    press("writtenLanguages cs");
    EXPECT_TRUE(labelComesToSay("languagePlan", "French → English, English → French, English → Thai."));
    EXPECT_TRUE(hub.requests().empty());

    std::vector<int> steps;
    QObject::connect(&find<QProgressBar>("taskProgress"), &QProgressBar::valueChanged, window.get(),
                     [&](int value) { steps.push_back(value); });
    press("downloadLanguages");
    ASSERT_TRUE(labelComesToSay("modelNotice", "English into Thai has no model"));
    EXPECT_TRUE(eventually([&] { return source().isVisible(); }));
    EXPECT_EQ(Library(folders).list().size(), 2);
    EXPECT_TRUE(steps.size() > 2 && std::ranges::is_sorted(steps));
    window.reset();
}

TEST_F(ModelsPage, ALanguageListIsSearchedAndHasRecentAndInstalledOnesFirst) {
    install("en", "de");
    install("en", "fr");
    open();
    auto& picker = find<QComboBox>("to");
    ASSERT_TRUE(eventually([&] { return picker.count() > 2; }));
    QTest::keyClicks(&picker, "t");
    QTest::keyClicks(&find<QLineEdit>("languageWords"), "hai\r");
    EXPECT_EQ(picker.currentText(), "Thai");
    picker.showPopup();
    auto& list = find<QListWidget>("languageList");
    QStringList rows;
    for (int row = 0; row < 6; ++row) rows += list.item(row)->text().trimmed();
    EXPECT_EQ(rows.join(',').toStdString(), "Recent,Thai,Installed,French,German,Needs a download");
    QTest::keyClicks(&find<QLineEdit>("languageWords"), "deutsch\r");
    EXPECT_EQ(picker.currentText(), "German");
}

TEST_F(ModelsPage, AModelThatNamesNoTargetNeverStandsInForAMissingOne) {
    install("en", "de");
    install("", "");
    open();
    paste("One bridge.");
    translation();
    pick("model", "- (target not stated)");
    translation();
    EXPECT_EQ(find<QComboBox>("to").currentText().toStdString(), "Set by the model");
    pick("to", "French");
    EXPECT_TRUE(labelComesToSay("languageNotice", "You can download opus-mt-en-fr"));
}

TEST_F(ModelsPage, AnUnloadedModelKeepsItsTranslationAndComesBackWhenNeeded) {
    install("en", "de");
    open();
    paste("One bridge.");
    const std::string first = translation();
    press("en-de Unload");
    ASSERT_TRUE(comesToHave("en-de Load"));
    EXPECT_EQ(target().text().toStdString(), first);
    paste(" Two roads.");
    EXPECT_TRUE(translation().starts_with(first));

    const auto inAnHour = Engine::Clock::now() + std::chrono::hours(1);
    press("en-de Load at the start, and keep loaded");
    window->loadedModels().engine().retireIdle(inAnHour);
    EXPECT_TRUE(has("en-de Unload"));
    press("en-de Load at the start, and keep loaded");
    window->loadedModels().engine().retireIdle(inAnHour);
    EXPECT_TRUE(has("en-de Load"));
}

TEST_F(ModelsPage, ADroppedFolderIsImportedOnceItsLanguagesAreKnownAndCanBeRemoved) {
    install("en", "de");
    fs::remove(writeModel(scratch / "mine") / "tokenizer_config.json");
    open();
    drop(scratch / "mine", *source().viewport());
    ASSERT_TRUE(labelComesToSay("importQuestion", "Which languages does mine translate?"));
    EXPECT_TRUE(source().text().isEmpty());
    pick("importFrom", "Thai");
    pick("importTo", "English");
    press("importAnswer");
    press("mine Verify");
    EXPECT_TRUE(labelComesToSay("toast", "every file is whole"));
    EXPECT_EQ(Library(folders).at("mine").languages, LanguagePairs::of({"th", "en"}));
    press("mine Remove");
    press("mine Delete");
    EXPECT_TRUE(eventually([&] { return !has("mine More") && !Library(folders).find("mine"); }));
}

TEST_F(ModelsPage, EachImportThatLacksLanguagesGetsItsQuestion) {
    install("en", "de");
    for (const char* name : {"first", "second"})
        fs::remove(writeModel(scratch / name) / "tokenizer_config.json");
    open();
    window->open({(scratch / "first").c_str(), (scratch / "second").c_str()});
    ASSERT_TRUE(eventually([&] { return !find<QLabel>("taskActivity").isVisible(); }));
    ASSERT_TRUE(labelComesToSay("importQuestion", "does first translate?"));
    pick("importFrom", "Thai");
    pick("importTo", "English");
    press("importAnswer");
    EXPECT_TRUE(labelComesToSay("importQuestion", "does second translate?"));
}

TEST_F(ModelsPage, ADownloadIsFoundByLanguageAndCanBePausedAndResumed) {
    writeModel(scratch / "hub/Helsinki-NLP/opus-mt-th-en", {.from = "th", .to = "en"});
    hub.setFault(FakeHub::Fault::StallsHalfway);
    open();
    ASSERT_TRUE(eventually([&] { return find<QPushButton>("download").isVisible(); }));
    press("Models");
    press("Get more");
    find<QLineEdit>("offerWords").setText("thai english");
    EXPECT_EQ(find<QLabel>("opus-mt-th-en badge").text().toStdString(), "Recommended");
    EXPECT_EQ(find<QLabel>("nllb-200-distilled-600M warning").text().toStdString(), "Non-commercial");
    press("opus-mt-th-en Download");
    ASSERT_TRUE(labelComesToSay("taskActivity", "model.safetensors"));
    press("stopTask");
    ASSERT_TRUE(comesToHave("opus-mt-th-en Discard"));
    hub.setFault(FakeHub::Fault::None);
    press("opus-mt-th-en Resume");
    EXPECT_TRUE(comesToHave("opus-mt-th-en Installed"));
    EXPECT_NE(hub.requests().back().find("bytes="), std::string::npos);
}

}  // namespace

}  // namespace dragoman::testing
