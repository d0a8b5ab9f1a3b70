#pragma once

#include <QPointer>

#include "app/gui/review/review_model.h"
#include "app/gui/review/review_table.h"
#include "app/gui/state/glossary_table.h"

class QComboBox;
class QPlainTextEdit;
class QProgressBar;

namespace dragoman::gui {

class AlternativesPanel;
class FindBar;
class FittedTable;
class MatchPanel;
class PagePreview;

/// A document's sentences beside their translations, to be corrected and confirmed.
class ReviewPanel : public QWidget {
    Q_OBJECT

public:
    ReviewPanel(const ModelController& models, LoadedModels& loaded, SettingsStore& settings,
                ProjectStore& projects);
    /// The view refers to the table.
    ~ReviewPanel() override;

    ReviewTable& table() { return table_; }
    void open(std::shared_ptr<DocumentTask> task);
    /// Keeps what is being typed, and waits until all is written.
    void finish();

Q_SIGNALS:
    void closed();
    void resultWanted(const std::filesystem::path& file);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeHeader();
    QLayout* makeFooter();
    void setUpView();
    /// The pages of a PDF, over the sentences.
    QWidget* viewWithPreview();
    void connectHelpers();
    void equip(QPlainTextEdit* editor);

    int currentRow() const;
    void arrange();
    void showProgress();
    void followRow();
    /// Opens the editor of a row, if there is such a row.
    void edit(int row);
    /// Keeps what was typed, as a draft.
    void closeEditor();
    void sayUndoable(const QString& form, int sentences);
    void catchUpWithMemory();
    void confirm();
    void goOn();
    void goToNextFlag();
    void replace(const QString& replacement, bool isEverywhere);
    void showAlternatives();
    void addToGlossary();
    TranslationOptions options() const;

    const SettingsStore& settings_;
    const ProjectStore& projects_;
    ReviewTable table_;
    GlossaryTable glossary_;
    ReviewModel model_;
    FittedTable* view_;
    QPointer<QPlainTextEdit> editor_;
    PagePreview* preview_;
    FindBar* find_;
    MatchPanel* match_;
    AlternativesPanel* alternatives_;
    QLabel* title_;
    QLabel* status_;
    QLabel* progress_;
    QProgressBar* bar_;
    QComboBox* filter_;
    NoticeBar* notice_;
    QPushButton* restore_ = nullptr;
    QPushButton* askAlternatives_ = nullptr;
    QPushButton* nextFlag_ = nullptr;
    QPushButton* confirm_ = nullptr;
    Worker recaller_;
};

}  // namespace dragoman::gui
