#include "app/gui/compare/sweep_panel.h"

#include <QBoxLayout>
#include <QHeaderView>

#include "app/gui/compare/adoption.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "engine/compare/wording.h"

namespace dragoman::gui {

SweepPanel::SweepPanel(SettingsStore& settings)
    : settings_(settings), help_(quietLabel()), plot_(new PlotView), table_(new QTreeWidget) {
    help_->setWordWrap(true);
    table_->setObjectName("sweepTable");
    table_->setAccessibleName(tr("Settings that were tried"));
    table_->setRootIsDecorated(false);
    table_->setProperty("look", "entries");
    table_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table_->header()->setStretchLastSection(false);
    auto* back = new QPushButton(tr("Back"));
    back->setObjectName("sweepBack");
    auto* top = new QHBoxLayout;
    top->addWidget(headingLabel(tr("Speed against quality")), 1);
    top->addWidget(back);
    auto* middle = new QHBoxLayout;
    middle->addWidget(plot_, 5);
    middle->addWidget(table_, 4);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(20, 18, 20, 14);
    layout->setSpacing(10);
    layout->addLayout(top);
    layout->addWidget(help_);
    layout->addLayout(middle, 1);

    connect(back, &QPushButton::clicked, this, &SweepPanel::closed);
    connect(plot_, &PlotView::picked, this, &SweepPanel::makeDefault);
    connect(table_, &QTreeWidget::itemActivated, this,
            [this](QTreeWidgetItem* item) { makeDefault(table_->indexOfTopLevelItem(item)); });
    connect(&settings, &SettingsStore::changed, this, &SweepPanel::showPoints);
}

void SweepPanel::showSweep(const std::optional<Sweep>& sweep) {
    sweep_ = sweep.value_or(Sweep{});
    QString help =
        tr("Click a point, or double-click a row, to translate with it from now on. A ring marks the one in "
           "use.");
    if (sweep) help.prepend(tr("Tried on %1. ").arg(counted(std::ssize(sweep->results.rows), Noun::Row)));
    if (!sweep_.yardstick.empty())
        help += tr(" With no reference, chrF shows only how near each comes to %1, which need not be right.")
                    .arg(textOf(sweep_.yardstick));
    for (const std::string& doubt : sweep_.results.doubts) help += " ⚠ " + textOf(doubt);
    help_->setText(help);
    const auto rows = figuresOf(sweep_);
    // The same table stays, with its selection.
    if (std::exchange(rows_, rows) == rows) return showPoints();
    const auto cellsOf = [](const std::vector<std::string>& row) {
        QStringList cells;
        std::ranges::transform(row, std::back_inserter(cells), textOf);
        return cells;
    };
    table_->clear();
    table_->setHeaderLabels(cellsOf(rows.front()));
    for (std::size_t i = 0; i < sweep_.results.columns.size(); ++i) {
        auto* item = new QTreeWidgetItem(table_, cellsOf(rows[i + 1]));
        const std::string& error = sweep_.results.columns[i].error;
        for (int column = 0; column < item->columnCount(); ++column) {
            if (!error.empty()) item->setToolTip(column, "<p>" + asSentence(error).toHtmlEscaped());
            if (column == 2 || column == 3) item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        }
    }
    showPoints();
}

void SweepPanel::showPoints() {
    std::optional<std::size_t> inUse;
    for (std::size_t i = 0; i < sweep_.results.columns.size(); ++i) {
        const System& system = sweep_.results.columns[i].system;
        Settings now = settings_.current();
        if (now.model.empty()) now.model = sweep_.results.columns.front().system.name;
        Settings then = now;
        adopt(then, system);
        if (then == now) inUse = i;
    }
    plot_->showSweep(sweep_, inUse);
}

void SweepPanel::makeDefault(std::size_t index) {
    const Column column = sweep_.results.columns.at(index);
    Q_EMIT noticed(column.isDone() ? useForTranslating(settings_, column, sweep_.results.text->direction)
                                   : Notice{asSentence(column.error)});
}

}  // namespace dragoman::gui
