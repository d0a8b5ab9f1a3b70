#include <QAccessible>
#include <QCheckBox>
#include <QLineEdit>
#include <QPointer>
#include <QScreen>
#include <QTextBlock>
#include <QTranslator>
#include <QTreeWidget>
#include <future>

#include "app/gui/desktop/single_instance.h"
#include "engine/text/replacing.h"
#include "tests/gui/window_fixture.h"

namespace dragoman::testing {
namespace {

class Desktop : public Window {
protected:
    Desktop() {
        writeModel(scratch / "hub/acme/tiny");
        Installer(folders, Hub(hub.options())).install("acme/tiny", {});
        Settings{.search = SearchMode::Greedy}.save(folders);
    }

    void pressKeys(const char* keys) const { QTest::keySequence(window.get(), QKeySequence(keys)); }
    QStringList history() const {
        QStringList sources;
        for (const History::Entry& entry : History(folders).search("")) sources += entry.source.c_str();
        return sources;
    }

    /// Calls `check` with each widget that shows on each page.
    void onEachPage(const std::function<void(const QString& page, QWidget& widget)>& check) const {
        for (const char* page :
             {"Translate", "Compare", "Documents", "History", "Glossary", "Memory", "Models", "Get more",
              "Settings", "Performance", "Privacy", "Server", "Help", "About"}) {
            find<QPushButton>(page).click();
            QTest::qWait(50);
            for (QWidget* widget : window->findChildren<QWidget*>())
                if (widget->isVisible()) check(page, *widget);
        }
    }

    static std::string describe(const QString& page, const QWidget& widget) {
        return (page + ": " + widget.metaObject()->className() + " " + widget.objectName()).toStdString();
    }
};

TEST_F(Desktop, ASecondStartHandsOverAndAThirdTakesOverAfterIt) {
    const gui::Launch sent{{"/a b.docx"}, QString(1'000'000, u'ü'), true, "token"};
    std::optional<gui::Launch> received;
    std::optional<gui::SingleInstance> first(folders);
    ASSERT_FALSE(first->handOver({}));
    QObject::connect(&*first, &gui::SingleInstance::launched,
                     [&](const gui::Launch& launch) { received = launch; });
    auto second = std::async(std::launch::async, [&] { return gui::SingleInstance(folders).handOver(sent); });
    ASSERT_TRUE(eventually([&] { return received.has_value(); }));
    EXPECT_TRUE(second.get());
    EXPECT_TRUE(*received == sent);
    EXPECT_FALSE(gui::SingleInstance(Folders::under(scratch / "other")).handOver({}));
    first.reset();
    EXPECT_FALSE(gui::SingleInstance(folders).handOver({}));
}

TEST_F(Desktop, SizePageAndTextAreOnDiskBeforeTheWindowCloses) {
    open();
    window->resize(790, 550);
    paste("Not yet sent.");
    translation();
    pressKeys("Ctrl+4");
    const fs::path file = folders.settings / "window.json";
    ASSERT_TRUE(eventually([&] { return fs::exists(file) && contains(contentOf(file), "Glossary"); }));
    EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_read | fs::perms::owner_write);
    // As a crash would leave it.
    const std::string stored = contentOf(file);
    window.reset();
    writeFile(file, stored);
    open();
    EXPECT_EQ(window->height(), 550);
    EXPECT_TRUE(find<QPushButton>("Glossary").isChecked());
    EXPECT_EQ(source().text(), "Not yet sent.");
    History(folders).clear();
    pressKeys("Ctrl+1");
    translation();
    window.reset();
    EXPECT_EQ(history(), QStringList());
}

TEST_F(Desktop, TheTextToCompareOnComesBackUnlessTheHistoryIsOff) {
    const auto input = [&]() -> gui::SourceEdit& { return find<gui::SourceEdit>("compareText"); };
    open();
    input().replaceAll("Not yet compared.");
    open();
    EXPECT_EQ(input().text(), "Not yet compared.");
    find<QCheckBox>("keepHistory").click();
    open();
    EXPECT_EQ(input().text(), "");
}

TEST_F(Desktop, TheWindowComesBackWhollyOnTheScreen) {
    open();
    window->move(500, 400);
    window->resize(780, 540);
    open();
    EXPECT_TRUE(window->screen()->availableGeometry().contains(window->geometry()));
}

TEST_F(Desktop, DamagedFilesAreSetAsideWithANotice) {
    for (const char* name : {"settings.json", "window.json"}) {
        window.reset();
        writeFile(folders.settings / name, "{\"vers");
        open();
        EXPECT_TRUE(labelComesToSay("notice", name));
        const fs::path aside = (folders.settings / name) += ".unreadable";
        window->resize(900, 560);
        ASSERT_TRUE(eventually([&] { return fs::exists(aside); }));
        EXPECT_EQ(contentOf(aside), "{\"vers");
    }
}

TEST_F(Desktop, TheHistoryIsSearchedReopenedClearedAndSwitchedOff) {
    open();
    for (const char* text : {"The bridge was closed.", "Nobody knew why it rained."}) {
        source().replaceAll(text);
        translation();
    }
    pressKeys("Ctrl+6");
    auto& list = find<QTreeWidget>("historyEntries");
    ASSERT_TRUE(eventually([&] { return list.topLevelItemCount() == 3; }));
    QTest::keyClicks(&find<QLineEdit>("historyWords"), "BRIDGE");
    ASSERT_TRUE(eventually([&] { return list.topLevelItemCount() == 2; }));
    EXPECT_EQ(list.topLevelItem(0)->text(0), "Today");
    EXPECT_EQ(list.topLevelItem(1)->text(1), "English → German");
    EXPECT_EQ(find<QPlainTextEdit>("previewSource").toPlainText(), "The bridge was closed.");
    QTest::keyClick(&find<QLineEdit>("historyWords"), Qt::Key_Return);
    EXPECT_TRUE(source().isVisible());
    EXPECT_EQ(source().text(), "The bridge was closed.");
    EXPECT_TRUE(labelComesToSay("status", "4 words, translated earlier"));

    pressKeys("Ctrl+6");
    find<QCheckBox>("keepHistory").click();
    find<QPushButton>("clearHistory").click();
    find<QPushButton>("historyNoticeAction").click();
    pressKeys("Ctrl+1");
    source().replaceAll("Off the record.");
    translation();
    open();
    EXPECT_EQ(history(), QStringList());
    EXPECT_EQ(source().text(), "");
}

TEST_F(Desktop, ThePopUpTranslatesTheClipboardAndLeavesTheWindowsTextAlone) {
    open();
    paste("Good morning.");
    const std::string german = translation();
    source().replaceAll("Something else.");
    QApplication::clipboard()->setText("Good morning.");
    window->launch({.wantsClipboard = true});
    const QWidgetList windows = QApplication::topLevelWidgets();
    const QPointer<QWidget> popUp = *std::ranges::find(windows, "clipboardWindow", &QObject::objectName);
    EXPECT_TRUE(
        eventually([&] { return popUp->findChild<gui::TargetEdit*>()->text().toStdString() == german; }));
    EXPECT_TRUE(eventually([&] {
        return target().sheet().pieces().at(1).source == "Something else." &&
               target().sheet().tally().untranslated == 0;
    }));
    ASSERT_TRUE(QTest::qWaitForWindowActive(popUp));
    QTest::keyClick(popUp, Qt::Key_Escape);
    EXPECT_TRUE(eventually([&] { return popUp.isNull(); }));
    EXPECT_EQ(source().text(), "Something else.");
}

TEST_F(Desktop, ASecretStaysOffTheDiskWhenItMovesToTheWindow) {
    open();
    auto* copied = new QMimeData;
    copied->setText("correct horse battery");
    copied->setData("x-kde-passwordManagerHint", "secret");
    QApplication::clipboard()->setMimeData(copied);
    window->launch({.wantsClipboard = true});
    const QWidgetList windows = QApplication::topLevelWidgets();
    (*std::ranges::find(windows, "clipboardWindow", &QObject::objectName))
        ->findChild<QPushButton*>("toWindow")
        ->click();
    EXPECT_EQ(source().text(), "correct horse battery");
    source().insert(" and more");
    translation();
    open();
    EXPECT_EQ(history(), QStringList());
    EXPECT_EQ(source().text(), "");
}

TEST_F(Desktop, OldPastesAreForgottenButTheLastCanBeUndone) {
    gui::SourceEdit edit;
    edit.replaceAll(QString("Many words.\n").repeated(gui::maxUndoableCharacters / 10));
    ASSERT_TRUE(eventually([&] { return !edit.isInserting(); }));
    edit.replaceAll("One\u00A0two\nthree");
    edit.moveCursor(QTextCursor::StartOfBlock, QTextCursor::KeepAnchor);
    edit.insert("four");
    EXPECT_EQ(edit.text(), "One\u00A0two\nfour");
    edit.undo();
    EXPECT_EQ(edit.text(), "One\u00A0two\nthree");
    EXPECT_FALSE(edit.document()->isUndoAvailable());
}

TEST_F(Desktop, ADamagedGlossaryIsToldOfOnceAndAMendedOneIsRead) {
    saveTerms(folders, {"en", "de"}, {{"house", "Villa"}});
    writeFile(*fs::directory_iterator(folders.settings / "glossaries"), "{");
    gui::SettingsStore settings(folders);
    const gui::ProjectStore projects(folders, settings);
    gui::GlossaryTable table(projects);
    int notices = 0;
    QObject::connect(&table, &gui::GlossaryTable::noticed, [&] { ++notices; });
    table.open({"en", "de"});
    table.open({"en", "de"});
    EXPECT_EQ(notices, 1);
    saveTerms(folders, {"en", "de"}, {{"house", "Villa"}});
    table.open({"en", "de"});
    EXPECT_EQ(table.terms().size(), 1);
}

TEST_F(Desktop, NeitherAnUndoNorAnEditLosesATermThatWasAddedElsewhere) {
    gui::SettingsStore settings(folders);
    const gui::ProjectStore projects(folders, settings);
    gui::GlossaryTable table(projects);
    table.open({"en", "de"});
    table.add({"house", "Villa"});
    table.open({"en", "fr"});
    std::vector<Term> terms{{"house", "Villa"}, {"car", "Wagen"}};
    saveTerms(folders, {"en", "de"}, terms);
    table.open({"en", "de"});
    table.changes().undo();
    EXPECT_EQ(loadSavedTerms(folders, {"en", "de"}), terms);

    terms.push_back({"dog", "Köter"});
    saveTerms(folders, {"en", "de"}, terms);
    EXPECT_FALSE(table.setData(table.index(0, 1), "Heim", Qt::EditRole));
    EXPECT_EQ(loadSavedTerms(folders, {"en", "de"}), terms);
    EXPECT_TRUE(eventually([&] { return table.terms() == terms && table.changes().count() == 0; }));
}

TEST_F(Desktop, TheLanguageOfTypedTextIsNotShownForDocuments) {
    open();
    paste("The bridge was closed after the storm.");
    ASSERT_TRUE(eventually([&] { return find<QComboBox>("from").currentText() == "English (detected)"; }));
    EXPECT_EQ(find<QComboBox>("documents.from").currentText(), "Detect language");
}

TEST_F(Desktop, EachControlHasANameAndIsReachedWithTab) {
    open();
    paste("Good morning.");
    translation();
    int controls = 0;
    onEachPage([&](const QString& page, QWidget& widget) {
        const bool isControl =
            qobject_cast<QAbstractButton*>(&widget) != nullptr || (widget.focusPolicy() & Qt::TabFocus) != 0;
        if (!isControl || widget.focusProxy() != nullptr || widget.objectName().startsWith("qt_") ||
            widget.inherits("QLineEditIconButton"))
            return;
        ++controls;
        const QString name =
            widget.accessibleName() + QAccessible::queryAccessibleInterface(&widget)->text(QAccessible::Name);
        EXPECT_TRUE(std::ranges::any_of(name, [](QChar each) { return each.isLetter(); }))
            << describe(page, widget);
        // Arrows move within a group.
        const auto* button = qobject_cast<QAbstractButton*>(&widget);
        if (!widget.isEnabled() || (button != nullptr && button->group() != nullptr)) return;
        for (int presses = 0; presses < 80 && !widget.hasFocus(); ++presses)
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
        EXPECT_TRUE(widget.hasFocus()) << describe(page, widget);
    });
    EXPECT_GT(controls, 80);
}

TEST_F(Desktop, EachPageFitsASmallScreen) {
    open();
    onEachPage([&](const QString& page, QWidget& widget) {
        if (&widget != window->centralWidget()) return;
        EXPECT_LE(window->minimumSizeHint().width(), 800) << page.toStdString();
        EXPECT_LE(window->minimumSizeHint().height(), 520) << page.toStdString();
    });
}

TEST_F(Desktop, EachButtonGoesThroughTranslation) {
    struct Bracketing : QTranslator {
        bool isEmpty() const override { return false; }
        QString translate(const char*, const char* text, const char*, int) const override {
            return "«" + QString(text) + "»";
        }
    } bracketing;
    QApplication::installTranslator(&bracketing);
    open();
    int buttons = 0;
    onEachPage([&](const QString& page, QWidget& widget) {
        const auto* button = qobject_cast<QAbstractButton*>(&widget);
        if (button == nullptr || button->text().size() < 3) return;
        ++buttons;
        EXPECT_TRUE(button->text().contains("«")) << describe(page, widget) << button->text().toStdString();
    });
    EXPECT_GT(buttons, 60);
}

TEST_F(Desktop, ZoomAndThemeApplyAtOnceAndAreRemembered) {
    open();
    const double usual = source().font().pointSizeF();
    pressKeys("Ctrl+=");
    pressKeys("Ctrl+=");
    pick("theme", "Dark");
    open();
    EXPECT_DOUBLE_EQ(target().font().pointSizeF(), 1.2 * usual);
    EXPECT_LT(source().palette().base().color().lightness(), 60);
    pressKeys("Ctrl+0");
    pick("theme", "As the desktop");
    EXPECT_DOUBLE_EQ(source().font().pointSizeF(), usual);
    EXPECT_TRUE(eventually([&] { return source().palette().base().color().lightness() > 200; }));
}

TEST_F(Desktop, ScrollingTheSettingsChangesNone) {
    open();
    pressKeys("Ctrl+,");
    auto& theme = find<QComboBox>("theme");
    QWheelEvent wheel({5, 5}, {5, 5}, {}, {0, -120}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&theme, &wheel);
    EXPECT_EQ(theme.currentIndex(), 0);
}

TEST_F(Desktop, HalfComposedTextIsNotTranslated) {
    open();
    paste("Good morning");
    const std::string before = translation();
    QInputMethodEvent composing(" nihao", {});
    QApplication::sendEvent(&source(), &composing);
    pressKeys("Ctrl+Return");
    ASSERT_TRUE(labelComesToSay("status", "2 words, translated earlier"));
    EXPECT_EQ(target().text().toStdString(), before);
    QInputMethodEvent commit;
    commit.setCommitString(" friend");
    QApplication::sendEvent(&source(), &commit);
    translation();
    EXPECT_EQ(target().sheet().pieces().at(1).source, "Good morning friend");
}

TEST_F(Desktop, RightToLeftTextStartsAtTheRight) {
    open();
    const auto isAtTheRight = [&](const char* text) {
        source().replaceAll(text);
        source().moveCursor(QTextCursor::Start);
        return source().cursorRect().x() > source().width() / 2;
    };
    EXPECT_TRUE(isAtTheRight("שלום"));
    EXPECT_FALSE(isAtTheRight("Hello"));
}

}  // namespace
}  // namespace dragoman::testing
