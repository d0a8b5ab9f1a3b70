#pragma once

#include <QMainWindow>

#include "app/gui/desktop/launch.h"
#include "app/gui/desktop/sidebar.h"
#include "app/gui/desktop/window_state.h"
#include "app/gui/state/glossary_table.h"
#include "app/gui/state/history_keeper.h"
#include "app/gui/state/local_server.h"
#include "app/gui/state/model_controller.h"

class QStackedWidget;

namespace dragoman::gui {

class ClipboardWindow;
class ComparePage;
class DocumentsPage;
class MemoryPage;
class TranslatePage;

/// The shell: a list of pages, the page in view, and what they share.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow(const Folders& folders, HubOptions hub, std::shared_ptr<Gpus> gpus = gpusOfThisComputer(),
               std::vector<OtherCatalogue> catalogues = otherCatalogues());
    ~MainWindow() override;

    LoadedModels& loadedModels() { return loaded_; }

    /// Shows the window or the pop-up, with what a start of the program asked for.
    void launch(const Launch& launch);
    /// Puts the files in the source if all are plain text, and else takes them as a drop.
    void open(const QStringList& files);

protected:
    bool event(QEvent* event) override;
    /// Takes models and documents that are dropped anywhere on the window.
    bool eventFilter(QObject* receiver, QEvent* event) override;

private:
    void addPages(const Folders& folders);

    void connectNotices();
    void followSettings();
    void restoreContents();
    void offerUnfinishedDocuments();
    ClipboardWindow& clipboardWindow();
    void goTo(Page page);
    void showText(const QString& text);
    void showPage();
    void showActivity(Page page, const QString& activity);
    /// Imports the models and the memories among them, and queues the rest.
    void take(const QStringList& paths);
    bool holdsSecret(const QString& text) const;

    SettingsStore settings_;
    ProjectStore projects_;
    WindowState state_;
    HistoryKeeper history_;
    LibraryController library_;
    DeviceList devices_;
    LoadedModels loaded_;
    ModelController models_;
    GlossaryTable glossary_;
    LocalServer server_;
    NoticeBar* notice_;
    NoticeBar* modelNotice_;
    Sidebar* sidebar_;
    QStackedWidget* pages_;
    TranslatePage* translatePage_;
    ComparePage* comparePage_;
    DocumentsPage* documentsPage_;
    MemoryPage* memoryPage_;
    std::map<Page, QString> activities_;
    std::unique_ptr<ClipboardWindow> clipboardWindow_;
    QStringList secrets_;  // that came from the pop-up, and must stay off the disk
    Theme theme_ = Theme::System;
    bool wasShown_ = false;
    bool asksForLanguages_ = false;  // although there is a model
};

}  // namespace dragoman::gui
