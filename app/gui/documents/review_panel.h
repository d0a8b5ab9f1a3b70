#pragma once

#include <QWidget>

#include "app/gui/documents/review_table.h"

class QComboBox;
class QLineEdit;

namespace dragoman::gui {

class FittedTable;
class PagePreview;

/// A document's sentences beside their translations, to be corrected.
class ReviewPanel : public QWidget {
    Q_OBJECT

public:
    explicit ReviewPanel(const Folders& folders);

    ReviewTable& table() { return table_; }
    void open(std::shared_ptr<DocumentTask> task);

Q_SIGNALS:
    void closed();
    void resultWanted(const QString& file);

private:
    void setUpView();
    /// The pages of a PDF, over the sentences.
    QWidget* viewWithPreview();
    void arrange();

    ReviewTable table_;
    FittedTable* view_;
    PagePreview* preview_;
    QLabel* title_;
    QLabel* status_;
    QComboBox* order_;
    QLineEdit* search_;
    NoticeBar* notice_;
};

}  // namespace dragoman::gui
