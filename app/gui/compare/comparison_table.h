#pragma once

#include <QAbstractTableModel>

#include "engine/compare/measurement.h"

namespace dragoman::gui {

/// A comparison's rows, filtered and sorted. The first column is the source.
class ComparisonTable : public QAbstractTableModel {
    Q_OBJECT

public:
    enum class Filter { All, Differing, Flagged };
    enum class Order { DifferingFirst, Text, Difference, ScoreGap };

    const Comparison& comparison() const { return comparison_; }
    /// A later state of the same comparison keeps the view's place.
    void show(Comparison comparison);
    void addCells(std::size_t column, const RowCells& cells);
    /// The columns that were still to finish never will.
    void markStopped();
    void arrange(Filter filter, Order order);

    std::size_t rowAt(const QModelIndex& index) const { return shown_.at(index.row()); }
    /// Null for the source, and for a translation that is not there.
    const Cell* cellAt(const QModelIndex& index) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::vector<std::size_t> rowsToShow(const Comparison& comparison) const;
    void announceCells();

    Comparison comparison_;
    Filter filter_ = Filter::All;
    Order order_ = Order::DifferingFirst;
    std::vector<std::size_t> shown_;
};

}  // namespace dragoman::gui
