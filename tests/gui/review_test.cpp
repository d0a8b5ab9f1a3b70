#include <gmock/gmock.h>
#include <QLineEdit>
#include <QListWidget>

#include "app/gui/review/review_painter.h"
#include "engine/storage/database.h"
#include "tests/gui/documents_fixture.h"

namespace dragoman::testing {
namespace {

class Review : public Documents {
protected:
    void review(const std::string& name, const std::string& content) const {
        const int row = queue().rowCount();
        add(name, content);
        ASSERT_TRUE(comesTo(row, State::Done));
        click(row, gui::QueuePainter::Action::Review);
        ASSERT_TRUE(eventually([&] { return sentences().isVisible(); }));
    }
    void draft(int row, const QString& text) const {
        sentences().model()->setData(sentences().model()->index(row, gui::ReviewTable::Target), text);
    }
    void replaceAll(const char* words, const char* replacement) const {
        press("findInReview");
        find<QLineEdit>("reviewSearch").setText(words);
        find<QLineEdit>("reviewReplacement").setText(replacement);
        press("replaceAll");
    }
    bool comesToHold(const std::string& name, const std::string& content) const {
        return eventually([&] { return contentOf(scratch / name) == content; });
    }
    /// The words of a cell that have a mark which passes the test.
    std::string marked(int row, int column, const std::function<bool(const QTextCharFormat&)>& test) const {
        const QModelIndex cell = sentences().model()->index(row, column);
        QStringList words;
        for (const auto& mark : window->findChild<gui::ReviewPainter*>()->marksAt(cell, {}))
            if (test(mark.format)) words += cell.data().toString().mid(mark.start, mark.length);
        return words.join(',').toStdString();
    }
    static bool isTinted(const QTextCharFormat& format) {
        return format.hasProperty(QTextFormat::BackgroundBrush);
    }
};

TEST_F(Review, EnterConfirmsAndGoesOnAndTheFilterAndNextFlagFindWhatIsLeft) {
    review("a.md",
           "The water is cold.\n\nThe house is wonderful.\n\nThe rent is due on 03/04/2024 at the latest.\n");
    EXPECT_EQ(sentences().font().pointSizeF(), target().font().pointSizeF());
    QTest::keyClick(&editor(), Qt::Key_Return);
    EXPECT_EQ(editor().toPlainText(), "Das Haus ist wunderbar.");
    EXPECT_TRUE(labelComesToSay("reviewProgress", "1 of 3 confirmed"));
    press("nextFlag");
    EXPECT_TRUE(editor().toPlainText().contains("03/04/2024"));
    press("confirmSentence");
    find<QComboBox>("reviewFilter").setCurrentText("Unconfirmed");
    ASSERT_EQ(sentences().model()->rowCount(), 1);
    EXPECT_EQ(sentences().model()->index(0, 0).data(), "The house is wonderful.");
    EXPECT_TRUE(queue().statusOf(0).startsWith("Done · 2 of 3 confirmed"));
}

TEST_F(Review, WhatIsTypedSurvivesEscAndTheEndOfTheProgram) {
    review("a.md", "The water is cold.\n\nThe house is wonderful.\n");
    editor().selectAll();
    editor().insertPlainText("Kalt.");
    QTest::keyClick(&editor(), Qt::Key_Escape);
    EXPECT_TRUE(labelComesToSay("reviewProgress", "0 of 2 confirmed"));
    press("confirmSentence");
    editor().selectAll();
    editor().insertPlainText("Toll.");
    window.reset();
    EXPECT_EQ(contentOf(scratch / "a.de.md"), "Kalt.\n\nToll.\n");
    EXPECT_EQ(TranslationMemory(folders).list().size(), 1);
}

TEST_F(Review, OtherNumbersAreQuestionedOnceAndARefusedWordingWaits) {
    review("a.md", "It costs 250 euros.\n\nRun `make` now.\n");
    correct(0, "Es kostet 999 Euro.");
    EXPECT_TRUE(labelComesToSay("reviewNotice", "numbers"));
    EXPECT_TRUE(labelComesToSay("reviewProgress", "0 of 2"));
    QTest::keyClick(&editor(), Qt::Key_Return);
    EXPECT_TRUE(labelComesToSay("reviewProgress", "1 of 2"));
    correct(1, "Jetzt starten.");
    correct(0, "Es kostet 250 Euro.");
    EXPECT_EQ(editor().toPlainText(), "Jetzt starten.");
}

TEST_F(Review, ASentenceConfirmedInOneDocumentReachesTheNextOne) {
    add("b.md", "Good morning.\n\nThe water is cold.\n");
    review("a.md", "The water is cold.\n");
    correct(0, "Kalt.");
    ASSERT_TRUE(labelComesToSay("reviewStatus", "Saved"));
    press("closeReview");
    press("clearDocuments");
    press("toastAction");
    click(0, gui::QueuePainter::Action::Review);
    EXPECT_TRUE(comesToHold("b.de.md", "Guter Morgen.\n\nKalt.\n"));

    ASSERT_TRUE(labelComesToSay("reviewStatus", "Saved"));
    writeFile(scratch / "b.de.md", "By hand.");
    correct(0, "Moin.");
    EXPECT_TRUE(eventually([&] { return queue().statusOf(0) == "Not saved"; }));
}

TEST_F(Review, ReplacingAllIsOneStepAndConfirmsNothingAndOutlivesARevision) {
    review("a.md", "The water is cold.\n\nThe water is warm.\n\nThe house is wonderful.\n");
    press("findInReview");
    find<QLineEdit>("reviewSearch").setText("Feuer");
    EXPECT_FALSE(find<QPushButton>("confirmSentence").isEnabled());
    find<QLineEdit>("reviewSearch").setText("wasser");
    find<QLineEdit>("reviewReplacement").setText("Meer");
    EXPECT_EQ(sentences().model()->rowCount(), 2);
    EXPECT_TRUE(find<QPushButton>("confirmSentence").isEnabled());
    press("replaceAll");
    const std::string replaced = "Das Meer ist kalt.\n\nDas Meer ist warm.\n\nDas Haus ist wunderbar.\n";
    EXPECT_TRUE(comesToHold("a.de.md", replaced));
    EXPECT_TRUE(TranslationMemory(folders).list().empty());
    press("undoInReview");
    EXPECT_TRUE(
        comesToHold("a.de.md", "Das Wasser ist kalt.\n\nDas Wasser ist warm.\n\nDas Haus ist wunderbar.\n"));
    press("replaceAll");
    ASSERT_TRUE(labelComesToSay("reviewStatus", "Saved"));

    open();
    ASSERT_TRUE(comesTo(0, State::Done));
    review("a-v2.md", "The water is warm.\n\nThe house is very wonderful.\n\nGood morning.\n");
    EXPECT_TRUE(contentOf(scratch / "a-v2.de.md").starts_with("Das Meer ist warm."));
    EXPECT_EQ(queue().remarksOn(1).toStdString(), "2 words new, 5 changed and 4 reused.");
}

TEST_F(Review, DraftsOutliveAReplacedResultAndItsRemovedRow) {
    review("a.md", "The water is cold.\n\nThe house is wonderful.\n\nGood morning.\n\nGOOD MORNING.\n");
    correct(0, "Kalt.");
    QTest::keyClick(&editor(), Qt::Key_Escape);
    draft(0, "Eisig.");
    draft(1, "Toll.");
    draft(2, "Moin.");
    draft(3, "MOIN!");
    ASSERT_TRUE(labelComesToSay("reviewStatus", "Saved"));
    press("closeReview");
    add("a.md", "The water is cold.\n\nGood morning.\n\nGOOD MORNING.\n");
    ASSERT_TRUE(comesTo(1, State::ResultExists));
    queue().remove({0});
    queue().retry(0);
    ASSERT_TRUE(comesTo(0, State::Done));
    EXPECT_EQ(contentOf(scratch / "a.de.md"), "Eisig.\n\nMoin.\n\nMOIN!\n");
    EXPECT_EQ(contentOf(scratch / "a.de.backup.md"), "Eisig.\n\nToll.\n\nMoin.\n\nMOIN!\n");

    // Restore takes out what the draft had only covered.
    open();
    ASSERT_TRUE(comesTo(0, State::Done));
    press("Documents");
    click(0, gui::QueuePainter::Action::Review);
    ASSERT_TRUE(eventually([&] { return sentences().isVisible(); }));

    press("restoreSentence");
    ASSERT_TRUE(labelComesToSay("reviewStatus", "Saved"));
    EXPECT_EQ(TranslationMemory(folders).size(), 0);
}

TEST_F(Review, AReplacementThatChangesANumberIsNotConfirmed) {
    review("a.md", "It costs 120 euros.\n");
    correct(0, "Macht 120 Euro.");
    replaceAll("20", "25");
    EXPECT_TRUE(comesToHold("a.de.md", "Macht 125 Euro.\n"));
    EXPECT_TRUE(queue().statusOf(0).contains("1 sentence to check"));
    EXPECT_EQ(TranslationMemory(folders).find({"en", "de"}, "It costs 120 euros."), "Macht 120 Euro.");
}

TEST_F(Review, AReplacementLeavesConfirmedWhatHadOtherNumbersOnPurpose) {
    review("a.md", "It is 100 miles away.\n");
    correct(0, "Noch 161 km.");
    correct(0, "Noch 161 km.");
    replaceAll("Noch", "Es sind");
    EXPECT_TRUE(comesToHold("a.de.md", "Es sind 161 km.\n"));
    EXPECT_EQ(TranslationMemory(folders).find({"en", "de"}, "It is 100 miles away."), "Es sind 161 km.");
}

TEST_F(Review, ADraftGivesWayToWhatWasConfirmedSince) {
    review("a.md", "The water is cold.\n\nGood morning.\n");
    correct(0, "Kalt.");
    QTest::keyClick(&editor(), Qt::Key_Escape);
    draft(0, "Eisig.");
    draft(1, "Moin.");
    ASSERT_TRUE(labelComesToSay("reviewStatus", "Saved"));
    press("closeReview");
    TranslationMemory(folders).add({{{"en", "de"}, "The water is cold.", "Frisch."}});
    add("a-v2.md", "The water is cold.\n\nGood morning.\n");
    ASSERT_TRUE(comesTo(1, State::Done));
    EXPECT_EQ(contentOf(scratch / "a-v2.de.md"), "Frisch.\n\nMoin.\n");
}

TEST_F(Review, AReplacementThatTheMemoryTookInTwoGoesIsUndoneWhole) {
    TranslationMemory(folders).add({{{"en", "de"}, "The water is cold.", "Kalte See."},
                                    {{"en", "de"}, "The water is warm.", "Warme See."}});
    review("a.md", "The water is cold.\n\nThe water is warm.\n");
    const auto alterMemory = [&](const char* statement) {
        Database(TranslationMemory::fileIn(folders), {.id = 0x4472544D, .version = 1}).query(statement);
    };
    alterMemory(
        "CREATE TRIGGER fault BEFORE INSERT ON units WHEN NEW.target LIKE 'Warme%' "
        "BEGIN SELECT RAISE(ABORT, 'full'); END");
    replaceAll("See", "Flut");
    ASSERT_TRUE(labelComesToSay("reviewNotice", "not remembered"));
    alterMemory("DROP TRIGGER fault");
    press("undoInReview");
    EXPECT_TRUE(comesToHold("a.de.md", "Kalte See.\n\nWarme See.\n"));
    EXPECT_EQ(TranslationMemory(folders).find({"en", "de"}, "The water is cold."), "Kalte See.");
}

TEST_F(Review, ACorrectionReachesTheMemoryOnceThatCanBeWritten) {
    review("a.md", "The water is cold.\n\nThe house is wonderful.\n");
    fs::create_directories(TranslationMemory::fileIn(folders));
    correct(0, "Kalt.");
    ASSERT_TRUE(labelComesToSay("reviewNotice", "not remembered"));
    fs::remove(TranslationMemory::fileIn(folders));
    correct(1, "Toll.");
    ASSERT_TRUE(labelComesToSay("reviewStatus", "Saved"));
    EXPECT_EQ(TranslationMemory(folders).size(), 2);
}

TEST_F(Review, ANumberIsCarriedOverAndMarkedAndAnotherNearMatchTakesOneKey) {
    TranslationMemory(folders).add(
        {{{"en", "de"}, "Please pay the bill within 30 days.", "Zahlbar in 30 Tagen."},
         {{"en", "de"}, "The old bridge is closed for <b> today.", "Heute ist die Brücke zu."}});
    review("a.txt.md", "Please pay the bill within 45 days.\n\nThe new bridge is closed for \\<b> today.\n");
    EXPECT_TRUE(contentOf(scratch / "a.txt.de.md").starts_with("Zahlbar in 45 Tagen.\n"));
    EXPECT_EQ(marked(0, 1, isTinted), "45");
    EXPECT_TRUE(queue().statusOf(0).contains("to check"));
    QTest::keyClick(&editor(), Qt::Key_Return);
    ASSERT_TRUE(
        labelComesToSay("matchSources", "The <b><u>old</u></b> bridge is closed for &lt;b&gt; today."));
    QTest::keyClick(&editor(), Qt::Key_M, Qt::ControlModifier);
    EXPECT_EQ(editor().toPlainText(), "Heute ist die Brücke zu.");
    EXPECT_TRUE(labelComesToSay("reviewProgress", "1 of 2 confirmed"));
    replaceAll("Heute", "Jetzt");
    EXPECT_TRUE(queue().statusOf(0).contains("1 sentence to check"));
}

TEST_F(Review, ShowsBoldLinksAndTermsAndOffersAlternatives) {
    saveTerms(folders, {"en", "de"}, {{"house", "Villa", "never Haus"}});
    review("a.md", "The house is **wonderful**.\n\nThe [water](https://example.org) is cold.\n");
    const auto isBold = [](const QTextCharFormat& each) { return each.fontWeight() == QFont::Bold; };
    EXPECT_EQ(marked(0, 0, isBold) + " " + marked(0, 1, isBold), "wonderful wunderbar");
    EXPECT_EQ(marked(0, 0, isTinted) + " " + marked(0, 1, isTinted), "house Villa");
    EXPECT_EQ(marked(1, 1, &QTextCharFormat::fontUnderline), "Wasser");
    EXPECT_TRUE(labelComesToSay("sentenceTerms", "house → Villa (never Haus)"));

    press("reviewAlternatives");
    auto& list = find<QListWidget>("reviewAlternativeList");
    ASSERT_TRUE(eventually([&] { return list.count() > 0; }));
    const QString picked = list.item(0)->text();
    Q_EMIT list.itemActivated(list.item(0));
    EXPECT_EQ(editor().toPlainText(), picked);
}

TEST_F(Review, AProjectKeepsItsMemoryAndItsResultsToItself) {
    EXPECT_FALSE(find<QComboBox>("project").isVisible());
    press("newProject");
    find<QLineEdit>("projectName").setText("default");
    press("saveProject");
    EXPECT_TRUE(labelComesToSay("saveProjectProblem", "already"));
    find<QLineEdit>("projectName").setText("Acme & Co/Ltd");
    find<QLineEdit>("projectFolder").setText((scratch / "out").c_str());
    press("saveProject");
    writeFile(scratch / "in/deep/a.md", "The water is cold.\n");
    drop(scratch / "in", *source().viewport());
    ASSERT_TRUE(comesTo(0, State::Done));

    // A correction goes to the document's project, whichever is in use.
    pick("project", "Default");
    press("reviewDocument");
    correct(0, "Kalt.");
    EXPECT_TRUE(comesToHold("out/deep/a.de.md", "Kalt.\n"));
    EXPECT_TRUE(TranslationMemory(folders).list().empty());
    press("Translate");
    paste("The water is cold.");
    EXPECT_EQ(translation(), "Das Wasser ist kalt.");
    pick("project", "Acme & Co/Ltd");
    EXPECT_TRUE(eventually([&] { return target().text() == "Kalt."; }));

    add("a.md", "The house is wonderful.\n");
    writeFile(scratch / "other/a.md", "Good morning.\n");
    ASSERT_TRUE(comesTo(1, State::Done));
    ASSERT_TRUE(eventually([&] { return FinishedDocuments(folders).list().size() == 2; }));
    window->open({(scratch / "other/a.md").c_str()});
    ASSERT_TRUE(comesTo(2, State::Done));
    EXPECT_EQ(contentOf(scratch / "out/a (2).de.md"), "Guter Morgen.\n");
    press("Translate");
    press("removeProject");
    press("deleteProject");
    EXPECT_EQ(queue().rowCount(), 0);
    EXPECT_TRUE(eventually([&] { return target().text() == "Das Wasser ist kalt."; }));
    EXPECT_EQ(contentOf(scratch / "out/deep/a.de.md"), "Kalt.\n");
}

}  // namespace
}  // namespace dragoman::testing
