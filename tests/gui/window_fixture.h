#pragma once

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDropEvent>
#include <QLabel>
#include <QMimeData>
#include <QPushButton>
#include <QTest>

#include "app/gui/main_window.h"
#include "app/gui/translate/source_edit.h"
#include "app/gui/translate/target_edit.h"
#include "tests/support/fake_hub.h"
#include "tests/support/fixtures.h"
#include "tests/support/tiny_model.h"

namespace dragoman::testing {

class Window : public ::testing::Test {
protected:
    static void SetUpTestSuite() {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        static int count = 1;
        static std::array<char*, 2> words{const_cast<char*>("gui_tests")};
        application = std::make_unique<QApplication>(count, words.data());
    }

    static void TearDownTestSuite() { application.reset(); }

    void open() {
        window.reset();
        window = std::make_unique<gui::MainWindow>(folders, hub.options(), gpus, catalogues);
        window->show();
        ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
    }

    /// With t5-small alone, since routing would prefer a bigger one that `./check full` has installed.
    fs::path realLibrary() const {
        fs::path library = scratch / "library";
        if (fs::create_directory(library))
            fs::create_directory_symlink(realModelFolders().models / "t5-small", library / "t5-small");
        return library;
    }

    void openWithRealModel() {
        folders = {scratch.path(), realLibrary(), realModelFolders().cache};
        open();
    }

    template <class Widget>
    Widget& find(const char* name) const {
        return *window->findChild<Widget*>(name);
    }
    /// Cards that have been replaced linger until the event loop is idle, but outside the window.
    bool has(const char* name) const { return window->findChild<QObject*>(name) != nullptr; }
    gui::SourceEdit& source() const { return find<gui::SourceEdit>("source"); }
    gui::TargetEdit& target() const { return find<gui::TargetEdit>("target"); }

    static bool eventually(const std::function<bool()>& condition) {
        return QTest::qWaitFor(condition, 120'000);
    }

    bool labelComesToSay(const char* name, const QString& part) const {
        return eventually([&] {
            return has(name) && find<QLabel>(name).isVisible() && find<QLabel>(name).text().contains(part);
        });
    }

    /// The translation, once the status shows the timing of a job that ended after this call.
    std::string translation() const {
        find<QLabel>("status").setText("…");
        EXPECT_TRUE(labelComesToSay("status", " in "));
        return target().text().toStdString();
    }

    /// A button, or an action of a menu.
    void press(const char* name) const {
        auto* button = window->findChild<QAbstractButton*>(name);
        button != nullptr ? button->click() : find<QAction>(name).trigger();
    }

    void paste(const QString& text) const {
        QApplication::clipboard()->setText(text);
        QTest::keyClick(&source(), Qt::Key_V, Qt::ControlModifier);
    }

    static void drop(const fs::path& path, QWidget& receiver) {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(path.c_str())});
        QDragEnterEvent enter({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&receiver, &enter);
        QDropEvent event({5, 5}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&receiver, &event);
    }

    void pick(const char* name, const QString& label) const {
        auto& box = find<QComboBox>(name);
        // The lists are empty until the library has been read.
        ASSERT_TRUE(eventually([&] { return box.findText(label) >= 0; })) << label.toStdString();
        box.setCurrentText(label);
        Q_EMIT box.activated(box.currentIndex());
    }

    static inline std::unique_ptr<QApplication> application;
    ScratchFolder scratch;
    Folders folders = Folders::under(scratch / "home");
    FakeHub hub{scratch / "hub"};
    std::shared_ptr<Gpus> gpus = std::make_shared<Gpus>(scratch / "no-plug-in.so");
    /// The hub has no such file, unless a test puts one there.
    std::vector<OtherCatalogue> catalogues{
        {"mozilla", hub.options().endpoint + "/files/mozilla.json", otherCatalogues().front().parse}};
    std::unique_ptr<gui::MainWindow> window;
};

}  // namespace dragoman::testing
