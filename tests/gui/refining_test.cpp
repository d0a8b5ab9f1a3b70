#include <gmock/gmock.h>
#include <QAbstractItemModelTester>
#include <QLineEdit>
#include <QListWidget>
#include <QTableView>

#include "app/gui/memory/memory_page.h"
#include "tests/gui/window_fixture.h"

namespace dragoman::testing {
namespace {

class Refining : public Window {
protected:
    void SetUp() override {
        SKIP_WITHOUT_REAL_MODEL();
        openWithRealModel();
    }
    QListWidget& choices() const { return find<QListWidget>("wordChoices"); }
    void clickOn(const QString& word) const {
        QTextCursor cursor(target().document());
        cursor.setPosition(static_cast<int>(target().text().indexOf(word)) + 1);
        QTest::mouseClick(target().viewport(), Qt::LeftButton, {}, target().cursorRect(cursor).center());
    }
};

TEST_F(Refining, AClickedWordHasOthersUnderItsSentenceAndPickingOneCanBeUndone) {
    paste("The house is wonderful. The water is cold.");
    const std::string first = translation();
    clickOn("wunderbar");
    ASSERT_TRUE(eventually([&] { return choices().isVisible(); }));
    EXPECT_GT(choices().mapToGlobal(QPoint()).y(),
              target().viewport()->mapToGlobal(target().cursorRect().bottomLeft()).y());
    const QString word = choices().item(1)->text();
    EXPECT_FALSE(word.startsWith("wunderbar"));
    QTest::keyClick(&target(), Qt::Key_Down);
    QTest::keyClick(&target(), Qt::Key_Return);
    EXPECT_EQ(target().text(), "Das Haus ist " + word + " Das Wasser ist kalt.");
    EXPECT_FALSE(choices().isVisible());
    target().undo();
    EXPECT_EQ(target().text().toStdString(), first);
}

TEST_F(Refining, TypingOnOffersTheRestAndChangesNothingUnasked) {
    paste("The house is wonderful.");
    translation();
    target().setFocus();
    target().moveCursor(QTextCursor::Start);
    QTest::keyClicks(&target(), "Dieses ");
    ASSERT_TRUE(eventually([&] { return choices().isVisible(); }));
    EXPECT_EQ(target().text(), "Dieses Das Haus ist wunderbar.");
    QTest::keyClick(&target(), Qt::Key_Tab);
    EXPECT_EQ(target().text(), "Dieses Haus ist wunderbar.");
}

TEST_F(Refining, ASelectionBecomesATermAndASentenceIsRemembered) {
    paste("The house is wonderful. The water is cold.");
    translation();
    ASSERT_TRUE(source().find("house", QTextDocument::FindBackward));
    QTest::keyClick(&source(), Qt::Key_G, Qt::ControlModifier);
    EXPECT_EQ(find<QLineEdit>("termSource").text() + " " + find<QLineEdit>("termTarget").text(),
              "house Haus");
    find<QLineEdit>("termTarget").setText("Villa");
    const QRect place = source().geometry();
    press("addTermNow");
    EXPECT_TRUE(labelComesToSay("toast", "Added"));
    EXPECT_EQ(translation(), "Die Villa ist wunderbar. Das Wasser ist kalt.");
    EXPECT_EQ(source().geometry(), place);

    target().replaceSentence(3, "Eiskalt!");
    Q_EMIT target().rememberingWanted(3);
    ASSERT_TRUE(labelComesToSay("toast", "in your memory"));
    source().replaceAll("The water  is cold.");
    EXPECT_TRUE(labelComesToSay("remark", "1 sentence from your memory"));
    EXPECT_EQ(target().text(), "Eiskalt!");
}

TEST_F(Refining, TheGlossaryGoesToOtherLanguagesAndFindsNotes) {
    saveTerms(folders, {"en", "fr"}, {{"house", "villa", "for Acme"}, {"door", "porte"}});
    ASSERT_TRUE(eventually([&] { return find<QComboBox>("to").currentText() == "German"; }));
    press("Glossary");
    pick("glossaryTo", "French");
    auto& terms = find<QTableView>("terms");
    find<QLineEdit>("termWords").setText("ACME");
    ASSERT_EQ(terms.model()->rowCount(), 2);
    terms.selectRow(0);
    press("removeTerms");
    EXPECT_EQ(loadSavedTerms(folders, {"en", "fr"}), (std::vector<Term>{{"door", "porte"}}));
    EXPECT_EQ(find<QComboBox>("to").currentText(), "German");
}

TEST_F(Refining, EditsComeBackAfterRestoringOrClearing) {
    paste("The house is wonderful.");
    translation();
    target().replaceSentence(1, "Toll!");
    target().restore({});
    press("toastAction");
    EXPECT_EQ(target().text(), "Toll!");
    press("clear");
    ASSERT_TRUE(eventually([&] { return target().text().isEmpty(); }));
    source().undo();
    EXPECT_TRUE(eventually([&] { return target().text() == "Toll!"; }));
}

TEST_F(Window, AnImportSaysWhatItReplacedAndCanBeUndone) {
    const auto unit = [](const char* source, const char* target) {
        return fmt::format(
            "<tu><tuv xml:lang='en'><seg>{}</seg></tuv><tuv xml:lang='de'><seg>{}</seg></tuv></tu>", source,
            target);
    };
    writeFile(scratch / "a.tmx", "<tmx><header srclang='en'/><body>" + unit("Yes.", "Jo.") +
                                     unit("No.", "Nö.") + "</body></tmx>");
    TranslationMemory(folders).add({{{"en", "de"}, "Yes.", "Gewiss."}});
    open();
    window->open({(scratch / "a.tmx").c_str()});
    ASSERT_TRUE(labelComesToSay("notice", "That replaced 1 translation"));
    press("noticeAction");
    EXPECT_TRUE(eventually([&] {
        return TranslationMemory(folders).find({"en", "de"}, "Yes.") == "Gewiss.";
    }));
    window->findChild<gui::MemoryPage*>()->table().changes().undo();
    window.reset();
    ASSERT_EQ(TranslationMemory(folders).list().size(), 1);
    EXPECT_EQ(TranslationMemory(folders).list()[0].target, "Gewiss.");
}

TEST_F(Window, TheMemoryIsSearchedEditedAndEmptiedWithAWayBack) {
    TranslationMemory(folders).add(
        {{{"en", "de"}, "Apples.", "Äpfel."}, {{"en", "de"}, "Pears [1].", "Birnen [1]."}});
    open();
    press("Memory");
    gui::MemoryTable& table = window->findChild<gui::MemoryPage*>()->table();
    const QAbstractItemModelTester tester(&table, QAbstractItemModelTester::FailureReportingMode::Fatal);
    const auto comesToFind = [&](const char* source, const std::optional<std::string>& wanted) {
        return eventually([&] {
            return !table.isBusy() && TranslationMemory(folders).find({"en", "de"}, source) == wanted;
        });
    };
    find<QLineEdit>("memoryWords").setText("aPF");
    ASSERT_TRUE(labelComesToSay("memoryCount", "1 of 2"));
    table.setData(table.index(0, 1), "Äpfelchen.", Qt::EditRole);
    EXPECT_TRUE(comesToFind("Apples.", "Äpfelchen."));
    table.setData(table.index(0, 0), "Pears [1].", Qt::EditRole);
    EXPECT_TRUE(labelComesToSay("memoryNotice", "another translation"));
    EXPECT_TRUE(comesToFind("Pears [1].", "Birnen [1]."));

    find<QLineEdit>("memoryWords").setText("[1]");
    ASSERT_TRUE(
        eventually([&] { return table.index(0, 1).data() == "Birnen [1]." && table.rowCount() == 1; }));
    table.remove({0});
    ASSERT_TRUE(labelComesToSay("toast", "Deleted 1 translation"));
    press("toastAction");
    EXPECT_TRUE(comesToFind("Pears [1].", "Birnen [1]."));
    // The edit that was refused is no step to undo.
    table.changes().undo();
    EXPECT_TRUE(comesToFind("Apples.", "Äpfel."));
    EXPECT_TRUE(comesToFind("Pears [1].", "Birnen [1]."));
}

}  // namespace
}  // namespace dragoman::testing
