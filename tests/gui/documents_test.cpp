#include <QAbstractItemModelTester>
#include <QCheckBox>
#include <QListView>
#include <QMimeData>
#include <QTableView>

#include "app/gui/review/page_preview.h"
#include "engine/documents/pdf/tools.h"
#include "engine/storage/sentence_store.h"
#include "engine/storage/translation_memory.h"
#include "tests/gui/documents_fixture.h"
#include "tests/support/made_up_pdf.h"

namespace dragoman::testing {
namespace {

TEST_F(Documents, APdfKeepsItsLayoutAndACorrectionSetsItsPreviewAgain) {
    add("a.pdf", pdfOf({linesAt(50, 100, {"The water is cold."})}));
    ASSERT_TRUE(comesTo(0, State::Done));
    std::vector<QImage> shown;
    QObject::connect(&find<gui::PagePreview>("pagePreview"), &gui::PagePreview::pagesShown, window.get(),
                     [&](int, const QImage& result) { shown.push_back(result); });
    choose(0);
    press("reviewDocument");
    ASSERT_TRUE(eventually([&] { return !shown.empty(); }));
    correct(0, "Es ist eisig.");
    EXPECT_TRUE(eventually([&] { return shown.back() != shown.front(); }));
    EXPECT_EQ(Document::open(scratch / "a.de.pdf").paragraphs().at(0).text, "Es ist eisig.");
}

TEST_F(Documents, APictureThatIsPastedOrDroppedOnTranslateBecomesItsText) {
    const auto pictureOf = [](const std::string& line) {
        return pdf::rendered(pdfOf({linesAt(50, 100, {line}, "/F 14")}),
                             {{1, 0, 50, 300, 100}, 96, pdf::Rendering::Format::Png}, {});
    };
    QApplication::clipboard()->setImage(
        QImage::fromData(QByteArray::fromStdString(pictureOf("The water is cold."))));
    QTest::keyClick(&source(), Qt::Key_V, Qt::ControlModifier);
    EXPECT_TRUE(eventually([&] { return source().text() == "The water is cold."; }));

    source().selectAll();
    writeFile(scratch / "a.png", pictureOf("Good morning."));
    drop(scratch / "a.png", source());
    EXPECT_TRUE(eventually([&] { return source().text() == "Good morning."; }));
    EXPECT_EQ(queue().rowCount(), 0);

    window->launch({.wantsClipboard = true});
    const QWidgetList windows = QApplication::topLevelWidgets();
    const QWidget* popUp = *std::ranges::find(windows, "clipboardWindow", &QObject::objectName);
    EXPECT_TRUE(
        eventually([&] { return popUp->findChild<gui::SourceEdit*>()->text() == "The water is cold."; }));
}

TEST_F(Documents, MemoriesAmongTheFilesAreAllImported) {
    writeFile(scratch / "a.tmx",
              "<tmx><header srclang='en'/><body><tu><tuv xml:lang='en'><seg>Yes.</seg></tuv>"
              "<tuv xml:lang='de'><seg>Gewiss.</seg></tuv></tu></body></tmx>");
    writeFile(scratch / "b.tmx", "<tmx>");
    writeFile(scratch / "c.md", "Yes.\n");
    window->open({(scratch / "a.tmx").c_str(), (scratch / "b.tmx").c_str(), (scratch / "c.md").c_str()});
    EXPECT_TRUE(labelComesToSay("notice", "b.tmx"));
    EXPECT_TRUE(find<QLabel>("notice").text().contains("Imported 1 translation."));
    ASSERT_TRUE(comesTo(0, State::Done));
    EXPECT_EQ(contentOf(scratch / "c.de.md"), "Gewiss.\n");
}

TEST_F(Documents, ThoseLeftUnfinishedAreOfferedAtTheNextStart) {
    add("a.md", "The house is wonderful.\n");
    ASSERT_TRUE(comesTo(0, State::Done));
    queue().setPaused(true);
    add("b.md", "The water is cold.\n");
    open();
    ASSERT_TRUE(labelComesToSay("notice", "with 1 document still to translate"));
    press("noticeAction");
    ASSERT_TRUE(comesTo(1, State::Done));
    EXPECT_EQ(contentOf(scratch / "b.de.md"), "Das Wasser ist kalt.\n");
    open();
    EXPECT_FALSE(find<QLabel>("notice").isVisible());
}

TEST_F(Documents, APauseThatComesAfterTheWritingLosesNothing) {
    // While this waits, the queue cannot hear that the result is there.
    QObject::connect(&queue(), &gui::DocumentQueue::changed, [&, isFirst = true]() mutable {
        if (queue().statusOf(0) != "Writing" || !std::exchange(isFirst, false)) return;
        while (!fs::exists(scratch / "b.de.md")) QTest::qSleep(5);
        queue().setPaused(true);
        queue().setPaused(false);
    });
    add("b.md", "The water is cold.\n");
    ASSERT_TRUE(eventually([&] { return queue().openCount() == 0; }));
    EXPECT_EQ(queue().entry(0).state, State::Done);
}

TEST_F(Documents, ADroppedFolderIsTranslatedPastABadFileAndAnOldResult) {
    writeFile(scratch / "in/a.docx", "not a document");
    writeFile(scratch / "in/b.md", "The water is **cold**.\n");
    writeFile(scratch / "in/b.de.md", "mine");
    writeFile(scratch / "in/c.txt", "The house is wonderful.\n");
    drop(scratch / "in", *source().viewport());
    ASSERT_TRUE(comesTo(2, State::Done));
    EXPECT_EQ(contentOf(scratch / "in/c.de.txt"), "Das Haus ist wunderbar.\n");
    EXPECT_EQ(queue().statusOf(0), "Failed");
    EXPECT_TRUE(queue().remarksOn(0).startsWith("It is not a Word document"));
    EXPECT_EQ(contentOf(scratch / "in/b.de.md"), "mine");
    click(1, gui::QueuePainter::Action::Replace);
    ASSERT_TRUE(comesTo(1, State::Done));
    EXPECT_EQ(contentOf(scratch / "in/b.de.md"), "Das Wasser ist **kalt**.\n");
    press("clearDocuments");
    EXPECT_EQ(queue().rowCount(), 0);
}

TEST_F(Documents, AFolderThatComesAgainGetsRowsOnlyForWhatHasChanged) {
    writeFile(scratch / "in/a.md", "The water is cold.\n");
    writeFile(scratch / "in/b.docx", "not a document");
    writeFile(scratch / "in/c.png", "a picture");
    drop(scratch / "in", *source().viewport());
    ASSERT_TRUE(comesTo(1, State::Failed));
    EXPECT_TRUE(labelComesToSay("documentsNotice", "c.png, which is not named as a document"));
    drop(scratch / "in", *source().viewport());
    ASSERT_TRUE(labelComesToSay("documentsNotice", "Translated already, and unchanged: 1 document."));
    EXPECT_EQ(queue().rowCount(), 2);
    writeFile(scratch / "in/a.md", "The house is wonderful.\n");
    drop(scratch / "in", *source().viewport());
    EXPECT_TRUE(comesTo(2, State::ResultExists));
}

TEST_F(Documents, ALongOneLetsTypedTextPassAndCanBePausedAndCancelled) {
    std::string text;
    for (int i = 0; i < 3000; ++i)
        text += fmt::format("The train to the coast leaves from platform {} in the morning.\n\n", i);
    add("long.md", text);
    add("short.md", "The house is wonderful.");
    ASSERT_TRUE(eventually([&] { return queue().entry(0).percent > 0; }));
    source().replaceAll("The water is cold.");
    EXPECT_TRUE(eventually([&] { return target().text() == "Das Wasser ist kalt."; }));
    EXPECT_EQ(queue().entry(0).state, State::Running);
    press("pauseDocuments");
    const int reached = queue().entry(0).percent;
    EXPECT_TRUE(queue().statusOf(0).startsWith("Paused at"));
    press("pauseDocuments");
    ASSERT_TRUE(eventually([&] { return queue().entry(0).status.startsWith("Translating"); }));
    EXPECT_GE(queue().entry(0).percent, reached);
    choose(0);
    press("removeDocument");
    ASSERT_TRUE(comesTo(1, State::Done));
    EXPECT_EQ(queue().entry(0).state, State::Cancelled);
    EXPECT_FALSE(fs::exists(scratch / "long.de.md"));
}

TEST_F(Documents, ACorrectionGoesToTheFileAndTheMemory) {
    add("a.md",
        "The water is **cold**.\n\nRun `make` now.\n\nLe vieux pont a été fermé après la tempête de "
        "lundi.\n\n"
        "We will meet again in the morning, when the others have left the house and the garden is quiet.\n");
    ASSERT_TRUE(comesTo(0, State::Done));
    press("reviewDocument");
    const QAbstractItemModelTester tester(sentences().model(),
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    EXPECT_TRUE(sentences().model()->index(2, 0).data().toString().startsWith("Le vieux"));
    correct(0, "Eiskalt ist das Wasser.");
    ASSERT_TRUE(labelComesToSay("reviewStatus", "Saved to a.de.md"));
    EXPECT_TRUE(contentOf(scratch / "a.de.md").starts_with("**Eiskalt** ist das Wasser.\n"));
    EXPECT_EQ(TranslationMemory(folders).find({"en", "de"}, "The water is cold."), "Eiskalt ist das Wasser.");
    sentences().setCurrentIndex(sentences().model()->index(0, 0));
    press("restoreSentence");
    ASSERT_TRUE(labelComesToSay("reviewStatus", "Saved to"));
    EXPECT_TRUE(contentOf(scratch / "a.de.md").starts_with("Das Wasser ist **kalt**.\n"));
    EXPECT_TRUE(TranslationMemory(folders).list().empty());

    correct(1, "Los.");
    EXPECT_TRUE(find<QWidget>("reviewNotice").isVisible());
    writeFile(scratch / "a.de.md", "mine");
    correct(1, "Starte {1} jetzt.");
    ASSERT_TRUE(labelComesToSay("reviewStatus", "Not saved"));
    EXPECT_EQ(contentOf(scratch / "a.de.md"), "mine");
}

TEST_F(Documents, TheStoreCanBeSwitchedOff) {
    find<QCheckBox>("storeSentences").setChecked(false);
    add("a.md", "It rains.");
    ASSERT_TRUE(comesTo(0, State::Done));
    EXPECT_EQ(SentenceStore::sizeIn(folders).sentences, 0);
}

TEST_F(Documents, PastedRichTextIsCopiedWithItsFormattingAndItsEdits) {
    auto* content = new QMimeData;
    content->setHtml("<meta charset=windows-1252><p>The water is <b>cold</b>.</p><p>I am <i>tired</i>.</p>");
    content->setText("The water is cold.\nI am tired.");
    QApplication::clipboard()->setMimeData(content);
    QTest::keyClick(&source(), Qt::Key_V, Qt::ControlModifier);
    translation();
    target().replaceSentence(1, "Das Meer ist kalt.");
    press("copyFormatted");
    ASSERT_TRUE(labelComesToSay("toast", "Copied with formatting"));
    EXPECT_EQ(QApplication::clipboard()->mimeData()->html().toStdString(),
              "<meta charset=UTF-8><p>Das Meer ist <b>kalt</b>.</p><p>Ich bin <i>müde</i>.</p>");
    QTest::keyClicks(&source(), " More.");
    EXPECT_TRUE(eventually([&] { return !find<QPushButton>("copyFormatted").isVisible(); }));
}

TEST_F(Documents, TheListAndItsReviewsComeBackAndAChangedResultIsCopied) {
    add("a.md", "The water is cold.\n\nThe house is wonderful.\n");
    ASSERT_TRUE(comesTo(0, State::Done));
    press("reviewDocument");
    correct(0, "Kalt.");
    open();
    ASSERT_TRUE(comesTo(0, State::Done));
    press("Documents");
    choose(0);
    press("reviewDocument");
    ASSERT_TRUE(eventually([&] { return sentences().isVisible(); }));
    correct(1, "Schön.");
    ASSERT_TRUE(labelComesToSay("reviewStatus", "Saved"));
    EXPECT_EQ(contentOf(scratch / "a.de.md"), "Kalt.\n\nSchön.\n");

    writeFile(scratch / "a.de.md", "By hand.");
    add("a.md", "The water is cold.\n");
    ASSERT_TRUE(comesTo(1, State::ResultExists));
    EXPECT_TRUE(queue().remarksOn(1).contains("keeps a copy"));
    press("replaceResult");
    ASSERT_TRUE(eventually([&] { return queue().rowCount() == 1; }));
    EXPECT_EQ(contentOf(scratch / "a.de.md"), "Kalt.\n");
    EXPECT_EQ(contentOf(scratch / "a.de.backup.md"), "By hand.");
    find<QCheckBox>("keepHistory").click();
    EXPECT_TRUE(eventually([&] { return !fs::exists(folders.settings / "documents.sqlite"); }));
}

TEST_F(Documents, EnterGoesOnAndUndoReachesTheFileAndTheMemory) {
    TranslationMemory(folders).add({{{"en", "de"}, "The water is cold.", "Eisig."}});
    add("a.md", "The water is cold.\n\nThe house is wonderful.\n");
    ASSERT_TRUE(comesTo(0, State::Done));
    press("reviewDocument");
    correct(0, "Kalt.");
    EXPECT_EQ(sentences().currentIndex().row(), 1);
    correct(1, "Schön.");
    const auto expectAfter = [&](QKeySequence::StandardKey key, const std::string& file, std::size_t units) {
        QTest::keySequence(window.get(), key);
        ASSERT_TRUE(labelComesToSay("reviewStatus", "Saved"));
        EXPECT_EQ(contentOf(scratch / "a.de.md"), file);
        EXPECT_EQ(TranslationMemory(folders).list().size(), units);
    };
    expectAfter(QKeySequence::Undo, "Kalt.\n\nDas Haus ist wunderbar.\n", 1);
    expectAfter(QKeySequence::Undo, "Eisig.\n\nDas Haus ist wunderbar.\n", 1);
    EXPECT_EQ(TranslationMemory(folders).find({"en", "de"}, "The water is cold."), "Eisig.");
    expectAfter(QKeySequence::Redo, "Kalt.\n\nDas Haus ist wunderbar.\n", 1);
}

}  // namespace
}  // namespace dragoman::testing
