#pragma once

#include <QStackedWidget>

#include "app/gui/documents/document_queue.h"

class QBoxLayout;
class QCheckBox;
class QComboBox;
class QListView;

namespace dragoman::gui {

class MemoryButton;
class ReviewPanel;

/// The queue of documents, and the review of one of them.
class DocumentsPage : public QStackedWidget {
    Q_OBJECT

public:
    DocumentsPage(ModelController& models, LoadedModels& loaded, SettingsStore& settings);
    /// The last corrections still reach the list.
    ~DocumentsPage() override;

    DocumentQueue& queue() { return queue_; }
    /// Documents and folders of them. A TMX file goes to the translation memory.
    void add(const QStringList& paths);
    void chooseFiles();

Q_SIGNALS:
    /// For the title of the window. Blank when there is nothing to do.
    void activityChanged(const QString& activity);
    void unfinishedChanged(const QStringList& files);

private:
    QWidget* makeInvitation();
    QLayout* makeChoices();
    QWidget* makeDetails();
    void setUpList();
    void chooseFolder();
    void showState();
    void review();
    void openFile(const QString& file);
    void openResult();
    std::vector<int> chosenRows() const;

    DocumentQueue queue_;
    int openCount_ = 0;
    NoticeBar* notice_;
    QListView* list_;
    QStackedWidget* body_;
    QLabel* details_;
    QCheckBox* bilingual_;
    QComboBox* pdfResult_;
    MemoryButton* memory_;
    ReviewPanel* review_;
    QPushButton* open_ = nullptr;
    QPushButton* reviewing_ = nullptr;
    QPushButton* retry_ = nullptr;
    QPushButton* remove_ = nullptr;
    QPushButton* pause_ = nullptr;
    QPushButton* clear_ = nullptr;
};

}  // namespace dragoman::gui
