#pragma once

#include <QStackedWidget>

#include "app/gui/documents/queue_painter.h"

class QCheckBox;
class QComboBox;
class QListView;

namespace dragoman::gui {

class ReviewPanel;

/// The queue of documents, and the review of one of them.
class DocumentsPage : public QStackedWidget {
    Q_OBJECT

public:
    DocumentsPage(ModelController& models, LoadedModels& loaded, SettingsStore& settings,
                  ProjectStore& projects);
    /// The last corrections still reach the list.
    ~DocumentsPage() override;

    DocumentQueue& queue() { return queue_; }
    /// Documents and folders of them.
    void add(const QStringList& paths, const Project& project);
    void chooseFiles();

Q_SIGNALS:
    /// For the title of the window. Blank when there is nothing to do.
    void activityChanged(const QString& activity);
    void unfinishedChanged(const std::map<std::string, QStringList>& filesByProject);
    void filesChosen(const QStringList& files);

private:
    QWidget* makeInvitation();
    QLayout* makeChoices();
    QWidget* makeQueue();
    void setUpList();
    void chooseFolder();
    void showState();
    void act(int row, QueuePainter::Action action);
    void openFile(const std::filesystem::path& path);
    std::vector<int> chosenRows() const;
    /// Whether a row has that button.
    bool offers(int row, QueuePainter::Action action) const;

    const ProjectStore& projects_;
    DocumentQueue queue_;
    int openCount_ = 0;
    NoticeBar* notice_;
    QListView* list_;
    QueuePainter* painter_;
    QStackedWidget* body_;
    QCheckBox* bilingual_;
    QComboBox* pdfResult_;
    QLabel* destination_;
    QLabel* summary_;
    ReviewPanel* review_;
    QPushButton* pause_ = nullptr;
    QPushButton* clear_ = nullptr;
};

}  // namespace dragoman::gui
