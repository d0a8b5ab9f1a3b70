#pragma once

#include <QMainWindow>

#include "app/gui/state/glossary_table.h"
#include "app/gui/state/local_server.h"
#include "app/gui/state/model_controller.h"
#include "engine/service/translator.h"

class QButtonGroup;
class QStackedWidget;

namespace dragoman::gui {

class DocumentsPage;
class TranslatePage;

/// The shell: a list of pages, the page in view, and what they share.
class MainWindow : public QMainWindow {
public:
    MainWindow(const Folders& folders, HubOptions hub, std::shared_ptr<Gpus> gpus = Gpus::ofThisComputer());
    ~MainWindow() override;

    LoadedModels& loadedModels() { return loaded_; }

    /// Puts the files in the source if all are plain text, and else queues them.
    void open(const QStringList& files);

protected:
    bool event(QEvent* event) override;
    /// Takes models and documents that are dropped anywhere on the window.
    bool eventFilter(QObject* receiver, QEvent* event) override;

private:
    enum Page { Translate, Compare, Documents, Glossary, Models, Settings, Starter };

    QWidget* makeSidebar();
    void showPage();
    void showActivity(Page page, const QString& activity);
    void takeDrop(const QList<QUrl>& urls);

    Translator translator_;
    SettingsStore settings_;
    LibraryController library_;
    DeviceList devices_;
    LoadedModels loaded_;
    ModelController models_;
    GlossaryTable glossary_;
    LocalServer server_;
    NoticeBar* notice_;
    NoticeBar* modelNotice_;
    QButtonGroup* pageButtons_;
    QStackedWidget* pages_;
    TranslatePage* translatePage_;
    DocumentsPage* documentsPage_;
    std::map<Page, QString> activities_;
};

}  // namespace dragoman::gui
