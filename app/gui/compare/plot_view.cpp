#include "app/gui/compare/plot_view.h"

#include <QMouseEvent>
#include <QPainter>
#include <QSvgRenderer>
#include <QToolTip>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {

PlotView::PlotView() {
    setObjectName("sweepPlot");
    setAccessibleName(tr("Speed against quality; the table has the same points"));
    setMouseTracking(true);
    setMinimumSize(240, 180);
}

void PlotView::showSweep(Sweep sweep, std::optional<std::size_t> ringed) {
    sweep_ = std::move(sweep);
    ringed_ = ringed;
    update();
}

Plot PlotView::plot() const {
    const QColor paper = palette().base().color();
    const QColor ink = palette().text().color();
    const auto nameOf = [](const QColor& colour) { return colour.name().toStdString(); };
    return plotTradeOffs(
        sweep_.results, sweep_.measureName(),
        {static_cast<double>(width()), static_cast<double>(height()), fontInfo().family().toStdString(),
         nameOf(ink), nameOf(mixed(paper, ink, 0.62F)), nameOf(mixed(paper, ink, 0.1F)),
         nameOf(palette().color(QPalette::Active, QPalette::Highlight)), ringed_});
}

void PlotView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (const Plot shown = plot(); !shown.points.empty())
        QSvgRenderer(QByteArray::fromStdString(shown.svg)).render(&painter, rect());
    else
        painter.drawText(rect(), Qt::AlignCenter, tr("Points appear here as they are measured"));
}

std::optional<std::size_t> PlotView::columnNear(QPointF place) const {
    std::optional<std::size_t> nearest;
    double minimum = 14;
    for (const Plot::Point& point : plot().points) {
        if (const double distance = std::hypot(point.x - place.x(), point.y - place.y());
            distance < minimum) {
            minimum = distance;
            nearest = point.column;
        }
    }
    return nearest;
}

void PlotView::mouseMoveEvent(QMouseEvent* event) {
    const auto column = columnNear(event->position());
    setCursor(column ? Qt::PointingHandCursor : Qt::ArrowCursor);
    const QString label =
        column ? "<nobr>" + textOf(sweep_.results.columns[*column].label).toHtmlEscaped() : QString();
    QToolTip::showText(event->globalPosition().toPoint(), label, this);
}

void PlotView::mouseReleaseEvent(QMouseEvent* event) {
    if (const auto column = columnNear(event->position()); column && event->button() == Qt::LeftButton)
        Q_EMIT picked(*column);
}

}  // namespace dragoman::gui
