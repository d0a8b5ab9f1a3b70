#pragma once

#include <QTableView>

namespace dragoman::gui {

/// Each row is as tall as its text. Only those in view are measured, so their number does not matter.
class FittedTable : public QTableView {
public:
    /// `emptyText` is shown while there are no rows.
    FittedTable(QAbstractItemModel& table, QString emptyText);

    void setEmptyText(const QString& text);

protected:
    void changeEvent(QEvent* event) override;
    virtual void forgetHeights();

    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int right, int down) override;

private:
    void fitRowsInView();

    QString emptyText_;
    std::vector<bool> isFitted_;
    bool isFitting_ = false;
};

}  // namespace dragoman::gui
