#include "app/gui/parts/fitted_table.h"

#include <QEvent>
#include <QHeaderView>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>

#include "app/gui/parts/style.h"

namespace dragoman::gui {

FittedTable::FittedTable(QAbstractItemModel& table, QString emptyText) : emptyText_(std::move(emptyText)) {
    setModel(&table);
    setFrameShape(NoFrame);
    setProperty("look", "rows");
    setSelectionMode(SingleSelection);
    setTabKeyNavigation(false);
    setVerticalScrollMode(ScrollPerPixel);
    verticalScrollBar()->setSingleStep(20);
    // Always there, so that the columns stay under their headings.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    verticalHeader()->setDefaultSectionSize(5 * fontMetrics().height());
    verticalHeader()->hide();
    verticalScrollBar()->setEnabled(false);
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this,
            [this](int, int maximum) { verticalScrollBar()->setEnabled(maximum > 0); });
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSectionsClickable(false);
    connect(&table, &QAbstractItemModel::modelReset, this, [this] {
        scrollToTop();
        forgetHeights();
    });
    // The columns take their widths only after the table has.
    connect(horizontalHeader(), &QHeaderView::sectionResized, this, &FittedTable::forgetHeights,
            Qt::QueuedConnection);
    connect(&table, &QAbstractItemModel::dataChanged, this, &FittedTable::forgetHeights);
}

void FittedTable::setEmptyText(const QString& text) {
    emptyText_ = text;
    viewport()->update();
}

void FittedTable::changeEvent(QEvent* event) {
    QTableView::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        QMetaObject::invokeMethod(this, &FittedTable::forgetHeights, Qt::QueuedConnection);
}

void FittedTable::forgetHeights() {
    viewport()->update();
    isFitted_.assign(model()->rowCount(), false);
    executeDelayedItemsLayout();
    fitRowsInView();
}

void FittedTable::fitRowsInView() {
    if (isFitting_ || std::ssize(isFitted_) != model()->rowCount()) return;
    const QScopedValueRollback guard(isFitting_, true);
    QStyleOptionViewItem option;
    initViewItemOption(&option);
    for (int row = std::max(rowAt(0), 0);
         row < model()->rowCount() && rowViewportPosition(row) < viewport()->height(); ++row) {
        if (isFitted_[row]) continue;
        isFitted_[row] = true;
        int height = 0;
        for (int column = 0; column < model()->columnCount(); ++column) {
            option.rect.setWidth(columnWidth(column) - 1);
            height = std::max(height, itemDelegate()->sizeHint(option, model()->index(row, column)).height());
        }
        setRowHeight(row, height + 1);
    }
}

void FittedTable::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    if (model()->rowCount() > 0) return;
    QPainter painter(viewport());
    painter.setPen(quietColour(palette()));
    painter.drawText(viewport()->rect().adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     emptyText_);
}

void FittedTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    forgetHeights();
}

void FittedTable::scrollContentsBy(int right, int down) {
    QScrollBar& bar = *verticalScrollBar();
    const bool hasReachedEnd = down < 0 && bar.value() == bar.maximum();
    QTableView::scrollContentsBy(right, down);
    fitRowsInView();
    // Fitting the last rows moves the end, which may bring more into view.
    for (int length = 0; hasReachedEnd && !isFitting_ && length != verticalHeader()->length();) {
        length = verticalHeader()->length();
        updateGeometries();
        bar.setValue(bar.maximum());
    }
}

}  // namespace dragoman::gui
