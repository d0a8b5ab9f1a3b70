#pragma once

#include <QWidget>

#include "app/gui/parts/notice_bar.h"
#include "app/gui/state/history_keeper.h"

class QLineEdit;
class QTreeWidget;

namespace dragoman::gui {

/// Earlier translations, to search, take up again, copy and remove.
class HistoryPage : public QWidget {
    Q_OBJECT

public:
    HistoryPage(HistoryKeeper& history, SettingsStore& settings);

Q_SIGNALS:
    void opened(const dragoman::History::Entry& entry);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void setUpList();
    QLayout* makeButtons();
    void search();
    void showEntries(const HistoryKeeper::Entries& entries);
    void showState();
    std::vector<History::Entry> chosen() const;

    HistoryKeeper& history_;
    SettingsStore& settings_;
    HistoryKeeper::Entries entries_;
    NoticeBar* notice_;
    QLineEdit* words_;
    QTreeWidget* list_;
    QLabel* remark_;
    QPushButton* open_ = nullptr;
    QPushButton* copy_ = nullptr;
    QPushButton* remove_ = nullptr;
};

}  // namespace dragoman::gui
