#include "app/gui/compare/comparison_table.h"

#include "app/gui/parts/wording.h"

namespace dragoman::gui {

std::vector<std::size_t> ComparisonTable::rowsToShow(const Comparison& comparison) const {
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < comparison.rows.size(); ++row) {
        const auto isFlagged = [row](const Column& column) {
            return column.cells[row] && !column.cells[row]->flags.empty();
        };
        if (filter_ == Filter::All ||
            (filter_ == Filter::Differing ? comparison.rows[row].difference > 0
                                          : std::ranges::any_of(comparison.columns, isFlagged)))
            rows.push_back(row);
    }
    if (order_ == Order::DifferingFirst)
        std::ranges::stable_partition(rows,
                                      [&](std::size_t row) { return comparison.rows[row].difference > 0; });
    else if (order_ != Order::Text)
        std::ranges::stable_sort(rows, std::greater(), [&](std::size_t row) {
            return order_ == Order::Difference ? comparison.rows[row].difference
                                               : comparison.rows[row].scoreGap;
        });
    return rows;
}

void ComparisonTable::announceCells() {
    if (!shown_.empty()) Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

void ComparisonTable::show(Comparison comparison) {
    std::vector<std::size_t> rows = rowsToShow(comparison);
    const bool keepsShape = comparison.text == comparison_.text && rows == shown_;
    if (!keepsShape) beginResetModel();
    comparison_ = std::move(comparison);
    shown_ = std::move(rows);
    keepsShape ? announceCells() : endResetModel();
}

void ComparisonTable::addCells(std::size_t column, const RowCells& cells) {
    for (const auto& [row, cell] : cells) comparison_.columns.at(column).cells.at(row) = cell;
    announceCells();
}

void ComparisonTable::markStopped() {
    for (Column& column : comparison_.columns)
        if (column.stage == Column::Stage::Waiting || column.stage == Column::Stage::Running)
            column.stage = Column::Stage::Stopped;
    arrange(filter_, order_);
}

void ComparisonTable::arrange(Filter filter, Order order) {
    filter_ = filter;
    order_ = order;
    std::vector<std::size_t> rows = rowsToShow(comparison_);
    if (rows == shown_) return announceCells();
    beginResetModel();
    shown_ = std::move(rows);
    endResetModel();
}

const Cell* ComparisonTable::cellAt(const QModelIndex& index) const {
    if (index.column() == 0) return nullptr;
    const std::optional<Cell>& cell = comparison_.columns.at(index.column() - 1).cells[rowAt(index)];
    return cell ? &*cell : nullptr;
}

int ComparisonTable::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(shown_.size());
}

int ComparisonTable::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(comparison_.columns.size()) + 1;
}

QVariant ComparisonTable::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    if (index.column() == 0)
        return role == Qt::DisplayRole ? textOf(comparison_.text->sources[rowAt(index)]) : QVariant();
    const Cell* cell = cellAt(index);
    if (role == Qt::DisplayRole) {
        const Column::Stage stage = comparison_.columns[index.column() - 1].stage;
        return cell != nullptr
                   ? textOf(cell->text)
                   : QString(stage == Column::Stage::Running || stage == Column::Stage::Waiting ? "…" : "");
    }
    if (cell == nullptr || (role != Qt::ToolTipRole && role != Qt::AccessibleDescriptionRole)) return {};
    QStringList remarks;
    for (const Flag flag : cell->flags) remarks += textOf(std::string(explanationOf(flag)));
    if (role == Qt::AccessibleDescriptionRole)
        for (const TextSpan& span : cell->differing)
            remarks += tr("Differs: %1").arg(textOf(std::string(span.in(cell->text))));
    return remarks.empty() ? QVariant() : remarks.join('\n');
}

QVariant ComparisonTable::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole || section < 0 ||
        section >= (orientation == Qt::Vertical ? rowCount() : columnCount()))
        return {};
    if (orientation == Qt::Vertical) return QString::number(shown_[section] + 1);
    return section == 0 ? tr("Source") : textOf(comparison_.columns[section - 1].label);
}

}  // namespace dragoman::gui
