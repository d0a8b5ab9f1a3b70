#pragma once

#include <QWidget>

#include "app/gui/parts/notice_bar.h"
#include "app/gui/state/history_keeper.h"

class QLineEdit;
class QPlainTextEdit;
class QTreeWidget;

namespace dragoman::gui {

/// Earlier translations by day, to search, take up again, copy and remove.
class HistoryPage : public QWidget {
    Q_OBJECT

public:
    HistoryPage(HistoryKeeper& history, const SettingsStore& settings);

Q_SIGNALS:
    void opened(const dragoman::History::Entry& entry);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void setUpList();
    QWidget* makePreview();
    QLayout* makeButtons();
    void search();
    void showEntries(const HistoryKeeper::Entries& entries);
    void showState();
    std::vector<History::Entry> chosen() const;

    HistoryKeeper& history_;
    const SettingsStore& settings_;
    HistoryKeeper::Entries entries_;
    NoticeBar* notice_;
    QLineEdit* words_;
    QTreeWidget* list_;
    QLabel* remark_;
    QWidget* preview_ = nullptr;
    std::array<QLabel*, 2> languages_{};
    std::array<QPlainTextEdit*, 2> texts_{};
    QPushButton* open_ = nullptr;
    QPushButton* copy_ = nullptr;
    QPushButton* remove_ = nullptr;
};

}  // namespace dragoman::gui
