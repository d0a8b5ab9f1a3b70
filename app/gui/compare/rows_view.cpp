#include "app/gui/compare/rows_view.h"

#include <QEvent>
#include <QHeaderView>

namespace dragoman::gui {

RowsView::RowsView(ComparisonTable& table)
    : FittedTable(table, tr("No row passes this filter")), painter_(new CellPainter(table, this)) {
    setObjectName("comparedRows");
    setAccessibleName(tr("Translations side by side"));
    setItemDelegate(painter_);
    horizontalHeader()->hide();
}

void RowsView::setShadesDoubt(bool shades) {
    painter_->setShadesDoubt(shades);
    forgetHeights();
}

void RowsView::forgetHeights() {
    painter_->forgetLayouts();
    FittedTable::forgetHeights();
}

}  // namespace dragoman::gui
