#pragma once

#include <QCheckBox>
#include <QProgressBar>
#include <QStackedWidget>

#include "app/gui/compare/blind_panel.h"
#include "app/gui/compare/column_bar.h"
#include "app/gui/compare/comparison_controller.h"
#include "app/gui/compare/rows_view.h"
#include "app/gui/compare/sweep_panel.h"
#include "app/gui/compare/verdict_bar.h"

namespace dragoman::gui {

/// Models side by side on one text, with their timing and quality. A change of the text, the languages or a
/// column takes the results away.
class ComparePage : public QWidget {
    Q_OBJECT

public:
    ComparePage(ModelController& models, LoadedModels& loaded, SettingsStore& settings);
    ~ComparePage() override;

    CompareInput& input() { return *input_; }
    ComparisonController& controller() { return controller_; }
    void exportTo(const QString& file);

Q_SIGNALS:
    /// Blank when nothing is running.
    void activityChanged(const QString& activity);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeCorner();
    QWidget* makeRowsPanel();
    QLayout* makeFooter();
    void connectParts();
    void connectResults();
    void followModels();
    void startOrStop();
    void openSweep();
    void askExport();
    void showState();

    ModelController& models_;
    SettingsStore& settings_;
    ComparisonController controller_;
    NoticeBar* offer_;
    NoticeBar* notice_;
    QString offerShown_;
    QPushButton* run_;
    CompareInput* input_;
    RowsView* rows_;
    QPushButton* addColumn_;
    QCheckBox* shading_;
    QWidget* rowControls_ = nullptr;
    QComboBox* filter_ = nullptr;
    ColumnBar* columns_;
    VerdictBar* verdict_;
    QStackedWidget* panels_;
    BlindPanel* blind_;
    SweepPanel* sweep_;
    QLabel* status_;
    QProgressBar* progress_;
    QPushButton* stop_;
    QPushButton* askBlind_;
    QPushButton* askSweep_;
    QPushButton* export_;
};

}  // namespace dragoman::gui
