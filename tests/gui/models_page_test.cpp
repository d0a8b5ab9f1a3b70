#include <QAction>
#include <QLineEdit>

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
        if (auto* action = window->findChild<QAction*>(name)) return action->trigger();
        find<QAbstractButton>(name).click();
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
    ASSERT_TRUE(labelComesToSay("languageNotice", "French into Thai. The hub may have opus-mt-fr-th"));
    EXPECT_EQ(hub.requests().size(), requests);
    press("languageNoticeAction");
    ASSERT_TRUE(labelComesToSay("modelNotice", "You can download m2m100_418M"));
    press("modelNoticeAction");
    translation();
    EXPECT_EQ(find<QComboBox>("model").currentData().toString().toStdString(), "m2m100_418M");
    EXPECT_TRUE(find<QLabel>("pivot").text().isEmpty());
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
    EXPECT_TRUE(labelComesToSay("modelNotice", "every file is whole"));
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
