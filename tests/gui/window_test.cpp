#include <QAbstractItemModelTester>
#include <QListWidget>
#include <QScreen>
#include <QScrollBar>
#include <QTableView>
#include <QTextBlock>
#include <QThread>

#include "app/gui/glossary/glossary_page.h"
#include "engine/install/installer.h"
#include "tests/gui/window_fixture.h"
#include "tests/support/tiny_decoder.h"

namespace dragoman::testing {
namespace {

TEST_F(Window, TypingGivesGermanThatCanBeCopied) {
    SKIP_WITHOUT_REAL_MODEL();
    openWithRealModel();
    ASSERT_EQ(QApplication::focusWidget(), &source());
    QTest::keyClicks(&source(), "The house is wonderful.");
    EXPECT_EQ(translation(), "Das Haus ist wunderbar.");
    QTest::keyClick(&source(), Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
    EXPECT_EQ(QApplication::clipboard()->text().toStdString(), "Das Haus ist wunderbar.");
    EXPECT_TRUE(hub.requests().empty());
}

TEST_F(Window, ALanguageModelIsChosenByNameAndThenHasDraftsAndATone) {
    const Installer installer(folders, Hub());
    for (InstalledModel model :
         {installer.import({writeModel(scratch / "small"), "small", {.direction = {"en", "de"}}}, {}),
          installer.import({writeDecoder(scratch / "large"), "large"}, {})}) {
        // Seeded weights give nonsense, and a suspect model makes no drafts.
        model.suspicion.clear();
        model.writeManifest();
    }
    Settings{.search = SearchMode::Greedy, .direction = {"en", "de"}}.save(folders);
    open();
    paste("Snow falls.");
    const std::string ofSmall = translation();
    EXPECT_FALSE(find<QComboBox>("formality").isVisible());
    pick("model", "large");
    EXPECT_NE(translation(), ofSmall);
    EXPECT_TRUE(labelComesToSay("pivot", "Drafts by small"));
    ASSERT_TRUE(find<QComboBox>("formality").isVisible());
    const auto tokensRead = [&] { return target().sheet().pieces().at(1).translation->sourceTokens; };
    const std::int64_t plain = tokensRead();
    pick("formality", "Formal");
    translation();
    EXPECT_GT(tokensRead(), plain);
}

TEST_F(Window, ProvisionalTextIsMarkedAndNeverReplacesATranslation) {
    gui::TargetEdit edit;
    const auto text = std::make_shared<const std::string>("One. Two.");
    edit.apply({.source = text, .spans = {{{{0, 4}}, {{5, 9}}}}, .provisional = {{0, "Ein"}, {1, "Zwo."}}});
    EXPECT_EQ(edit.text(), "Ein Zwo.");
    EXPECT_EQ(edit.sheet().tally().untranslated, 2);
    edit.apply({.source = text,
                .sentences = {{0, std::make_shared<Translation>(Translation{"Eins."})}},
                .provisional = {{0, "Eins"}}});
    EXPECT_EQ(edit.text(), "Eins. Zwo.");
    EXPECT_EQ(edit.sheet().tally().provisional, 1);
}

TEST_F(Window, ANewPlaceholderReachesTheScreen) {
    gui::TextEdit edit;
    edit.showPlaceholder("Wait");
    edit.setReadOnly(true);
    edit.show();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&edit));
    const auto onScreen = [&] {
        QApplication::processEvents();
        return edit.screen()->grabWindow(edit.winId()).toImage();
    };
    const QImage before = onScreen();
    edit.showPlaceholder("Ready");
    EXPECT_TRUE(QTest::qWaitFor([&] { return onScreen() != before; }));
}

TEST_F(Window, SwappingBackFromLanguagesWithNoModelRestoresTheSource) {
    SKIP_WITHOUT_REAL_MODEL();
    openWithRealModel();
    paste("The house is wonderful.");
    ASSERT_EQ(translation(), "Das Haus ist wunderbar.");
    find<QPushButton>("swap").click();
    ASSERT_TRUE(labelComesToSay("status", "No model for these languages"));
    EXPECT_EQ(source().text().toStdString(), "Das Haus ist wunderbar.");
    find<QPushButton>("swap").click();
    EXPECT_EQ(source().text().toStdString(), "The house is wonderful.");
}

TEST_F(Window, BothSidesShowTheSamePassage) {
    SKIP_WITHOUT_REAL_MODEL();
    openWithRealModel();
    const QString filler = QString("The water is cold.\n\n").repeated(40);
    paste(filler + "The house is wonderful.\n\n" + filler);
    ASSERT_TRUE(eventually(
        [&] { return target().text().contains("Das Haus") && target().sheet().tally().untranslated == 0; }));
    EXPECT_EQ(source().firstVisiblePosition(), 0);
    const auto topLineOf = [](const gui::TextEdit& side) {
        return side.document()->findBlock(side.firstVisiblePosition()).text();
    };
    source().scrollTo(static_cast<int>(filler.size()));
    EXPECT_TRUE(eventually([&] { return topLineOf(target()) == "Das Haus ist wunderbar."; }));
    target().verticalScrollBar()->triggerAction(QAbstractSlider::SliderToMaximum);
    EXPECT_TRUE(eventually(
        [&] { return source().verticalScrollBar()->value() == source().verticalScrollBar()->maximum(); }));
    target().scrollTo(static_cast<int>(target().text().indexOf("Das Haus")));
    EXPECT_TRUE(eventually([&] { return topLineOf(source()) == "The house is wonderful."; }));
}

TEST_F(Window, AStaleResultIsNeverShown) {
    SKIP_WITHOUT_REAL_MODEL();
    openWithRealModel();
    QTest::keyClicks(&source(), "The water is cold.");
    ASSERT_EQ(translation(), "Das Wasser ist kalt.");
    QString everShown;
    QObject::connect(&target(), &QPlainTextEdit::textChanged, &target(),
                     [&] { everShown += target().text(); });
    // With no events handled, the old job is somewhere between not begun and wholly done when the typing
    // comes.
    for (const int pause : {0, 3, 10, 30, 600}) {
        source().selectAll();
        QTest::keyClicks(&source(), QString("The dog sleeps for %1 hours.").arg(pause));
        QTest::keyClick(&source(), Qt::Key_Return, Qt::ControlModifier);
        QThread::msleep(pause);
        source().selectAll();
        QTest::keyClicks(&source(), QString("I have %1 cats.").arg(pause + 2));
        EXPECT_EQ(translation(), fmt::format("Ich habe {} Katzen.", pause + 2));
    }
    window.reset();
    EXPECT_FALSE(everShown.contains("Hund")) << everShown.toStdString();
}

TEST_F(Window, EditsSurviveChangesToOtherSentences) {
    SKIP_WITHOUT_REAL_MODEL();
    openWithRealModel();
    paste("The house is wonderful.\nThe water is cold.");
    ASSERT_EQ(translation(), "Das Haus ist wunderbar.\nDas Wasser ist kalt.");
    ASSERT_TRUE(target().find("wunderbar"));
    QTest::keyClicks(&target(), "herrlich");
    ASSERT_TRUE(source().find("cold", QTextDocument::FindBackward));
    QTest::keyClicks(&source(), "warm");
    EXPECT_EQ(translation(), "Das Haus ist herrlich.\nDas Wasser ist warm.");
    source().moveCursor(QTextCursor::Start);
    paste("Thank you. ");
    EXPECT_EQ(translation(), "Vielen Dank. Das Haus ist herrlich.\nDas Wasser ist warm.");
}

TEST_F(Window, ChoicesApplyAtOnceAndAreRemembered) {
    SKIP_WITHOUT_REAL_MODEL();
    openWithRealModel();
    paste("The sky is blue.");
    translation();
    pick("to", "French");
    pick("search", "Beam");
    EXPECT_EQ(translation(), "Le ciel est bleu.");
    open();
    EXPECT_TRUE(eventually([&] { return find<QComboBox>("to").currentText() == "French"; }));
    EXPECT_EQ(find<QComboBox>("search").currentText().toStdString(), "Beam");
}

TEST_F(Window, AMegabyteArrivesInPartsAndCanBeStopped) {
    SKIP_WITHOUT_REAL_MODEL();
    openWithRealModel();
    QString text = "The house is wonderful.";
    for (int i = 0; text.size() < 1'000'000; ++i)
        text += QString(" This is sentence number %1 of a long paragraph.").arg(i);
    paste(text);
    EXPECT_LT(source().text().size(), text.size() / 10);
    ASSERT_TRUE(eventually(
        [&] { return target().document()->begin().text().startsWith("Das Haus ist wunderbar."); }));
    EXPECT_TRUE(source().text() == text);
    QTest::keyClick(&source(), Qt::Key_Escape);
    EXPECT_TRUE(labelComesToSay("status", "Stopped"));
    find<QPushButton>("copy").click();
    EXPECT_TRUE(labelComesToSay("toast", "still missing"));
    EXPECT_FALSE(QApplication::clipboard()->text().contains('\n'));
    source().undo();
    EXPECT_TRUE(source().text().isEmpty());
}

TEST_F(Window, WithNoModelItAsksBeforeGoingOnlineAndOffersAWayOut) {
    open();
    auto& download = find<QPushButton>("download");
    ASSERT_TRUE(eventually([&] { return download.isVisible(); }));
    EXPECT_TRUE(download.text().contains(" MB"));
    EXPECT_TRUE(hub.requests().empty());
    download.click();
    EXPECT_TRUE(labelComesToSay("modelNotice", "refused google-t5/t5-small"));
    EXPECT_TRUE(find<QPushButton>("modelNoticeAction").isVisible());
}

TEST_F(Window, ADamagedModelCanBeDownloadedAgainAndSwapFindsTheReverse) {
    writeModel(scratch / "hub/acme/there");
    writeModel(scratch / "hub/acme/back", {.from = "de", .to = "en"});
    const Installer installer(folders, Hub(hub.options()));
    installer.install("acme/back", {});
    fs::remove(installer.install("acme/there", {}).folder / "vocab.json");
    open();
    ASSERT_TRUE(labelComesToSay("modelNotice", "vocab.json: is missing"));
    find<QPushButton>("modelNoticeAction").click();
    ASSERT_TRUE(eventually([&] { return has("there Load") || has("there Unload"); }));

    paste("The bridge was closed.");
    ASSERT_TRUE(eventually([&] { return find<QComboBox>("to").currentText() == "German"; }));
    const std::string translated = translation();
    const QString from = find<QComboBox>("from").currentText().remove(" (detected)");
    find<QPushButton>("swap").click();
    EXPECT_EQ(source().text().toStdString(), translated);
    EXPECT_TRUE(find<QComboBox>("to").currentText() == from);
}

TEST_F(Window, TheLanguageIsDetectedAndAMissingOneIsNamed) {
    writeModel(scratch / "hub/acme/there");
    writeModel(scratch / "hub/acme/back", {.from = "de", .to = "en"});
    for (const char* id : {"acme/there", "acme/back"}) Installer(folders, Hub(hub.options())).install(id, {});
    open();
    const auto shows = [&](const QString& text, const QString& from, const QString& to) {
        source().replaceAll(text);
        return eventually([&] {
            return find<QComboBox>("from").currentText() == from && find<QComboBox>("to").currentText() == to;
        });
    };
    EXPECT_TRUE(shows("The bridge was closed after the storm.", "English (detected)", "German"));
    EXPECT_TRUE(shows("Die Brücke wurde nach dem Sturm gesperrt.", "German (detected)", "English"));
    EXPECT_TRUE(
        shows("Le vieux pont a été fermé après la tempête de lundi.", "French (detected)", "English"));
    EXPECT_TRUE(labelComesToSay("languageNotice", "looks like French"));
    pick("from", "English");
    EXPECT_TRUE(shows("Die Brücke wurde nach dem Sturm gesperrt.", "English", "German"));
    EXPECT_TRUE(labelComesToSay("languageNotice", "looks like German, not English"));
}

TEST_F(Window, MatchingWordsAreTintedOnTheOtherSide) {
    SKIP_WITHOUT_REAL_MODEL();
    openWithRealModel();
    // Enough emoji for a soft break, which neither side's text has.
    paste(QString("😀 ").repeated(1500) + "The house is wonderful. The water is cold.");
    translation();
    const auto comesToTint = [&](const gui::TextEdit& side, const QString& words) {
        return eventually([&] {
            return side.extraSelections().size() == 1 &&
                   side.extraSelections().front().cursor.selectedText() == words;
        });
    };
    ASSERT_TRUE(source().find("is cold", QTextDocument::FindBackward));
    EXPECT_TRUE(comesToTint(target(), "ist kalt"));
    target().setFocus();
    ASSERT_TRUE(target().find("wunder"));
    QTest::keyClick(&target(), Qt::Key_Right);
    EXPECT_TRUE(comesToTint(source(), "wonderful"));
    EXPECT_TRUE(target().extraSelections().empty());
}

TEST_F(Window, PickingAnAlternativeReplacesOnlyItsSentence) {
    SKIP_WITHOUT_REAL_MODEL();
    openWithRealModel();
    paste("The water is cold. The house is wonderful.");
    translation();
    find<QPushButton>("alternatives").click();
    auto& list = find<QListWidget>("alternativeList");
    ASSERT_TRUE(eventually([&] { return list.count() > 1; }));
    const QString picked = list.item(0)->text();
    EXPECT_TRUE(picked.contains("Haus") && picked != "Das Haus ist wunderbar.");
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.item(0)).center());
    EXPECT_EQ(target().text().toStdString(), "Das Wasser ist kalt. " + picked.toStdString());
    EXPECT_FALSE(list.isVisible());
    target().undo();
    EXPECT_EQ(target().sheet().tally().edited, 0);
}

TEST_F(Window, TheGlossaryAppliesAtOnceIsSavedAndCanBeUndone) {
    SKIP_WITHOUT_REAL_MODEL();
    openWithRealModel();
    paste("The house is wonderful.");
    translation();
    press("Glossary");
    gui::GlossaryTable& table = window->findChild<gui::GlossaryPage*>()->table();
    press("Translate");
    const QAbstractItemModelTester tester(&table);
    ASSERT_TRUE(table.setData(table.index(0, 0), "house", Qt::EditRole));
    ASSERT_TRUE(table.setData(table.index(0, 1), "Villa", Qt::EditRole));
    EXPECT_EQ(translation(), "Die Villa ist wunderbar.");
    writeFile(scratch / "terms.csv", "house;Hütte\nwater;Nass\n");
    table.importFrom((scratch / "terms.csv").c_str());
    EXPECT_EQ(translation(), "Die Hütte ist wunderbar.");
    press("toastAction");
    EXPECT_EQ(loadSavedTerms(folders, {"en", "de"}), (std::vector<Term>{{"house", "Villa"}}));
    table.remove({0});
    EXPECT_TRUE(eventually([&] { return target().text() == "Das Haus ist wunderbar."; }));
}

TEST_F(Window, FilesOpenInTheSourceAndBadOnesAreNamed) {
    writeFile(scratch / "good.txt", "\uFEFFOne\u00A0two\r\nthree");
    writeFile(scratch / "<b>bad.txt", "Café\nCaf\xE9");
    writeFile(scratch / "old.txt",
              "Die Br\xFC"
              "cke");
    open();
    window->open(
        {(scratch / "good.txt").c_str(), (scratch / "<b>bad.txt").c_str(), (scratch / "old.txt").c_str()});
    EXPECT_EQ(source().text().toStdString(), "One\u00A0two\nthree\n\nDie Brücke");
    EXPECT_TRUE(labelComesToSay("notice", "<b>bad.txt: has a byte that is not UTF-8 on line 2"));
    EXPECT_TRUE(labelComesToSay("notice", "old.txt: was read as"));
    EXPECT_EQ(find<QLabel>("notice").textFormat(), Qt::PlainText);
    source().insert(QString(gui::maxSourceCharacters, 'a'));
    EXPECT_TRUE(labelComesToSay("notice", "20,000,000 characters"));
}

QStringList underlinedIn(const QPlainTextEdit& side) {
    QStringList words;
    for (const QTextEdit::ExtraSelection& each : side.extraSelections())
        if (each.format.underlineStyle() == QTextCharFormat::WaveUnderline)
            words += each.cursor.selectedText();
    return words;
}

TEST_F(Window, UnderlinesTheWordsThatAFlagIsAboutOnBothSides) {
    SKIP_WITHOUT_REAL_MODEL();
    openWithRealModel();
    pick("to", "German");
    paste("The house is wonderful. 👍 The rent is due on 03/04/2024 at the latest.");
    EXPECT_NE(translation().find("03/04/2024"), std::string::npos);
    const QStringList date{"03/04/2024"};
    EXPECT_TRUE(eventually([&] { return underlinedIn(target()) == date && underlinedIn(source()) == date; }));
}

TEST_F(Window, OffersTheRightSourceLanguageWhenTheChosenOneIsPlainlyWrong) {
    SKIP_WITHOUT_REAL_MODEL();
    openWithRealModel();
    pick("from", "English");
    pick("to", "German");
    paste("Das Haus ist sehr groß und hat einen schönen Garten.");
    ASSERT_TRUE(labelComesToSay("languageNotice", "This looks like German, not English."));
    find<QPushButton>("languageNoticeAction").click();
    EXPECT_EQ(find<QComboBox>("from").currentText(), "German");
    EXPECT_EQ(find<QComboBox>("to").currentText(), "English");
    EXPECT_TRUE(labelComesToSay("languageNotice", "No installed model"));
}

}  // namespace
}  // namespace dragoman::testing
