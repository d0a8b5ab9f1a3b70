#pragma once

#include <QLabel>
#include <QTreeWidget>

#include "app/gui/compare/plot_view.h"
#include "app/gui/parts/notice_bar.h"
#include "app/gui/state/settings_store.h"

namespace dragoman::gui {

/// A sweep as a plot and as a table. A point or a row that is picked becomes the default for translating.
class SweepPanel : public QWidget {
    Q_OBJECT

public:
    explicit SweepPanel(SettingsStore& settings);

    void showSweep(const std::optional<Sweep>& sweep);

Q_SIGNALS:
    void closed();
    void noticed(const dragoman::gui::Notice& notice);

private:
    void showPoints();
    void makeDefault(std::size_t index);

    SettingsStore& settings_;
    Sweep sweep_;
    std::vector<std::vector<std::string>> rows_;
    QLabel* help_;
    PlotView* plot_;
    QTreeWidget* table_;
};

}  // namespace dragoman::gui
