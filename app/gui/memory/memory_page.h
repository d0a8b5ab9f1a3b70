#pragma once

#include <QWidget>

#include "app/gui/memory/memory_table.h"

class QLineEdit;

namespace dragoman::gui {

class FittedTable;

/// The translation memory, to search, edit, import and export.
class MemoryPage : public QWidget {
    Q_OBJECT

public:
    explicit MemoryPage(ProjectStore& projects);
    /// The view refers to the table.
    ~MemoryPage() override;

    MemoryTable& table() { return table_; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeButtons();
    void search();
    void removeChosen();
    void showState();

    const ProjectStore& projects_;
    MemoryTable table_;
    NoticeBar* notice_;
    QLabel* project_;
    QLineEdit* words_;
    QLabel* count_;
    FittedTable* view_;
    QPushButton* export_ = nullptr;
    QPushButton* remove_ = nullptr;
    QPushButton* clear_ = nullptr;
};

}  // namespace dragoman::gui
