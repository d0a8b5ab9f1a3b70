#include <QLineEdit>
#include <QMenu>
#include <QTableView>
#include <QTreeWidget>

#include "app/gui/history/history_page.h"
#include "engine/bitext/glossary_files.h"
#include "engine/library/library.h"
#include "engine/storage/translation_memory.h"
#include "tests/gui/window_fixture.h"

namespace dragoman::testing {
namespace {

class StoredWork : public Window {
protected:
    void openNewestOfHistory() const {
        find<QPushButton>("History").click();
        ASSERT_TRUE(eventually([&] { return find<QTreeWidget>("historyEntries").topLevelItemCount() > 0; }));
        QTest::keyClick(&find<QLineEdit>("historyWords"), Qt::Key_Return);
    }
};

TEST_F(StoredWork, AnEntryOfTheHistoryShowsWhatWasStoredAndStaysSo) {
    SKIP_WITHOUT_REAL_MODEL();
    folders.settings = scratch.path();
    for (const std::string stored : {"Das Haus ist wunderbar. Eiskalt!", "Ein Satz für beide"}) {
        History(folders).clear();
        History(folders).add({{"en", "de"}, "The house is wonderful. The water is cold.", stored});
        openWithRealModel();
        openNewestOfHistory();
        ASSERT_TRUE(eventually([&] {
            return target().sheet().tally().sentences == 2 && target().sheet().pieces()[3].translation;
        }));
        EXPECT_EQ(target().text().toStdString(), stored);
        EXPECT_EQ(target().sheet().tally().edited, stored.starts_with("Das") ? 1 : 2);
        source().replaceAll({});
        window.reset();
        ASSERT_EQ(History(folders).search("").size(), 1);
        EXPECT_EQ(History(folders).search("")[0].translation, stored);
    }
}

TEST_F(StoredWork, AnEntryOpenedBeforeTheLibraryIsReadShowsWhatWasStored) {
    SKIP_WITHOUT_REAL_MODEL();
    folders = {scratch.path(), realLibrary(), realModelFolders().cache};
    // No event is handled before the entry opens, so the list of models cannot have arrived.
    window = std::make_unique<gui::MainWindow>(folders, hub.options(), gpus, catalogues);
    Q_EMIT window->findChild<gui::HistoryPage*>()->opened({{"en", "de"}, "The water is cold.", "Eiskalt!"});
    ASSERT_TRUE(eventually(
        [&] { return target().sheet().tally().sentences == 1 && target().sheet().pieces()[1].translation; }));
    EXPECT_EQ(target().text().toStdString(), "Eiskalt!");
}

TEST_F(StoredWork, ACorrectionReachesTheHistoryWithoutBeingCopied) {
    SKIP_WITHOUT_REAL_MODEL();
    openWithRealModel();
    paste("The water is cold.");
    translation();
    target().replaceSentence(1, "Eiskalt!");
    window.reset();
    EXPECT_EQ(History(folders).search("").at(0).translation, "Eiskalt!");
}

TEST_F(StoredWork, InTheGlossaryEnterGoesOnAndEachChangeCanBeUndone) {
    SKIP_WITHOUT_REAL_MODEL();
    openWithRealModel();
    ASSERT_TRUE(eventually([&] { return find<QComboBox>("to").currentText() == "German"; }));
    find<QPushButton>("Glossary").click();
    auto& terms = find<QTableView>("terms");
    terms.setCurrentIndex(terms.model()->index(0, 0));
    for (const char* word : {"door", "Tor", "house", "Heim"}) {
        QTest::keyClick(&terms, Qt::Key_F2);
        QWidget* editor = terms.indexWidget(terms.currentIndex());
        QTest::keyClicks(editor, word);
        QTest::keyClick(editor, Qt::Key_Return);
        QApplication::processEvents();
    }
    using Terms = std::vector<Term>;
    EXPECT_EQ(loadSavedTerms(folders, {"en", "de"}), (Terms{{"door", "Tor"}, {"house", "Heim"}}));
    for (int step = 0; step < 3; ++step) QTest::keySequence(window.get(), QKeySequence::Undo);
    EXPECT_EQ(loadSavedTerms(folders, {"en", "de"}), (Terms{{"door", ""}}));
    QTest::keySequence(window.get(), QKeySequence::Redo);
    EXPECT_EQ(loadSavedTerms(folders, {"en", "de"}), (Terms{{"door", "Tor"}}));
}

TEST_F(Window, TheGuessAtWrappedLinesCanBeOverruled) {
    SKIP_WITHOUT_REAL_MODEL();
    openWithRealModel();
    auto& lines = find<QPushButton>("lineSwitch");
    EXPECT_FALSE(lines.isVisible());
    paste("The water\nis\ncold.");
    EXPECT_EQ(translation(), "Das Wasser ist kalt.");
    Q_EMIT lines.menu()->aboutToShow();
    lines.menu()->actions().back()->trigger();
    EXPECT_EQ(std::ranges::count(translation(), '\n'), 2);
    source().replaceAll("One line.");
    translation();
    EXPECT_FALSE(lines.isVisible());
}

TEST_F(StoredWork, TheHomeOfEachReleaseOpensWhole) {
    SKIP_WITHOUT_TEST_DATA();
    const fs::path released = fs::path(environment({"DRAGOMAN_TEST_DATA"})) / "released/1438ed3";
    runIn(scratch.path(), fmt::format("cp -r '{}' home && chmod -R u+w home", released.string()));
    EXPECT_EQ(Library(folders).verify("toy", {}).problem, "");
    EXPECT_EQ(Settings::load(folders).theme, Theme::Dark);
    EXPECT_EQ(loadSavedTerms(folders, {"en", "pt"}).size(), 9);
    EXPECT_EQ(TranslationMemory(folders).list().size(), 3);
    EXPECT_EQ(TranslationMemory(folders).find({"en", "pt-BR"}, "Take the bus."), "Pegue o ônibus.");
    open();
    EXPECT_EQ(source().text(), "The child sees a house.");
    EXPECT_EQ(translation(), "Das Kind sieht ein Haus.");
    openNewestOfHistory();
    EXPECT_EQ(target().text(), "Das Kind sieht ein Haus.");
    EXPECT_FALSE(find<QLabel>("notice").isVisible());
    window.reset();
    for (const char* name :
         {"settings.json", "glossaries/en_pt.json", "history.sqlite", "models/toy/dragoman-model.json"})
        EXPECT_EQ(contentOf(folders.settings / name), contentOf(released / name)) << name;
}

}  // namespace
}  // namespace dragoman::testing
