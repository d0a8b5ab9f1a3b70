#pragma once

#include "app/gui/compare/cell_painter.h"
#include "app/gui/parts/fitted_table.h"

namespace dragoman::gui {

class RowsView : public FittedTable {
    Q_OBJECT

public:
    explicit RowsView(ComparisonTable& table);

    const CellPainter& painter() const { return *painter_; }
    void setShadesDoubt(bool shades);

protected:
    void forgetHeights() override;

private:
    CellPainter* painter_;
};

}  // namespace dragoman::gui
