#pragma once

#include <QAbstractItemModelTester>
#include <QListView>
#include <QTableView>

#include "app/gui/documents/documents_page.h"
#include "app/gui/review/review_table.h"
#include "tests/gui/window_fixture.h"

namespace dragoman::testing {

using State = gui::DocumentQueue::State;

class Documents : public Window {
protected:
    void SetUp() override {
        SKIP_WITHOUT_REAL_MODEL();
        // A store of its own, beside the prepared models that all tests share.
        folders = {scratch.path(), realLibrary(), scratch / "cache"};
        fs::create_directories(folders.cache);
        for (const fs::directory_entry& entry : fs::directory_iterator(realModelFolders().cache))
            if (entry.is_directory())
                fs::create_directory_symlink(entry, folders.cache / entry.path().filename());
        open();
        ASSERT_TRUE(eventually([&] { return find<QComboBox>("documents.to").currentText() == "German"; }));
        new QAbstractItemModelTester(&queue(), QAbstractItemModelTester::FailureReportingMode::Fatal,
                                     &queue());
    }

    gui::DocumentQueue& queue() const { return window->findChild<gui::DocumentsPage*>()->queue(); }
    QTableView& sentences() const { return find<QTableView>("reviewedSentences"); }
    QPlainTextEdit& editor() const {
        return *static_cast<QPlainTextEdit*>(sentences().indexWidget(sentences().currentIndex()));
    }
    /// With the mouse, on the row itself.
    void click(int row, gui::QueuePainter::Action action) const {
        auto& list = find<QListView>("documentQueue");
        const auto buttons =
            window->findChild<gui::QueuePainter*>()->buttonsOf(row, list.visualRect(queue().index(row)));
        const auto button = std::ranges::find(buttons, action, &gui::QueuePainter::Button::action);
        ASSERT_NE(button, buttons.end());
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, button->place.center());
    }
    void choose(int row) const { find<QListView>("documentQueue").setCurrentIndex(queue().index(row)); }

    bool comesTo(int row, State state) const {
        return eventually([&] { return row < queue().rowCount() && queue().entry(row).state == state; });
    }

    void add(const std::string& name, const std::string& content) const {
        writeFile(scratch / name, content);
        window->open({(scratch / name).c_str()});
    }

    void correct(int row, const QString& text) const {
        const QPoint cell =
            sentences().visualRect(sentences().model()->index(row, gui::ReviewTable::Target)).center();
        QTest::mouseClick(sentences().viewport(), Qt::LeftButton, {}, cell);
        EXPECT_FALSE(editor().toPlainText().isEmpty());
        editor().selectAll();
        editor().insertPlainText(text);
        QTest::keyClick(&editor(), Qt::Key_Return);
    }
};

}  // namespace dragoman::testing
