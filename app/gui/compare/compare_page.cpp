#include "app/gui/compare/compare_page.h"

#include <fmt/format.h>

#include <QCheckBox>
#include <QFileDialog>
#include <QShortcut>

#include "app/gui/compare/adoption.h"
#include "app/gui/parts/focus.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {

using Activity = ComparisonController::Activity;

ComparePage::ComparePage(ModelController& models, LoadedModels& loaded, SettingsStore& settings)
    : models_(models),
      settings_(settings),
      controller_(loaded.engine()),
      offer_(new NoticeBar("compareOffer")),
      notice_(new NoticeBar("compareNotice")),
      run_(new QPushButton),
      input_(new CompareInput(run_)),
      rows_(new RowsView(controller_.table())),
      addColumn_(makeButton(tr("Add a column"), "addColumn")),
      shading_(new QCheckBox(tr("Shade unsure words"))),
      columns_(new ColumnBar(models, loaded, settings, makeCorner())),
      verdict_(new VerdictBar),
      panels_(new QStackedWidget),
      blind_(new BlindPanel),
      sweep_(new SweepPanel(settings)),
      status_(quietLabel()),
      progress_(progressBar(120)),
      stop_(makeButton(tr("Stop"), "stopComparing")),
      askBlind_(makeButton(tr("Blind test"), "blindTest")),
      askSweep_(makeButton(tr("Sweep"), "sweep")),
      export_(makeButton(tr("Export…"), "exportComparison")) {
    run_->setObjectName("compare");
    run_->setToolTip(tr("Ctrl+Enter starts, and Esc stops"));
    panels_->addWidget(makeRowsPanel());
    panels_->addWidget(blind_);
    panels_->addWidget(sweep_);
    QVBoxLayout* layout = tightColumn(this);
    layout->addWidget(offer_);
    layout->addWidget(notice_);
    layout->addWidget(panels_, 1);
    layout->addWidget(hairline(Qt::Horizontal));
    layout->addLayout(makeFooter());
    startFocusAt(*this, input_);
    connectParts();
    connectResults();
    showState();
}

// The view refers to the controller's table.
ComparePage::~ComparePage() {
    delete panels_;
}

QWidget* ComparePage::makeCorner() {
    QComboBox* filter = filter_ = new QComboBox;
    filter->setObjectName("rowFilter");
    filter->setAccessibleName(tr("Rows to show"));
    filter->addItems({tr("All rows"), tr("Rows that differ"), tr("Flagged rows")});
    auto* order = new QComboBox;
    order->setObjectName("rowOrder");
    order->setAccessibleName(tr("Order of the rows"));
    order->addItems({tr("Differing rows first"), tr("In the text's order"), tr("Most different first"),
                     tr("Widest score gap first")});

    rowControls_ = new QWidget;
    auto* controls = new QVBoxLayout(rowControls_);
    controls->setContentsMargins({});
    controls->setSpacing(4);
    for (QComboBox* box : {filter, order}) {
        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        controls->addWidget(box);
        connect(box, &QComboBox::currentIndexChanged, this, [this, filter, order] {
            controller_.table().arrange(ComparisonTable::Filter{filter->currentIndex()},
                                        ComparisonTable::Order{order->currentIndex()});
        });
    }

    auto* corner = new QWidget;
    auto* layout = new QVBoxLayout(corner);
    layout->setContentsMargins(16, 8, 8, 8);
    layout->setSpacing(2);
    layout->addWidget(rowControls_);

    layout->addStretch();
    return corner;
}

QWidget* ComparePage::makeRowsPanel() {
    auto* panel = new QWidget;
    QVBoxLayout* layout = tightColumn(panel);
    layout->addWidget(input_, 1);
    layout->addWidget(verdict_);
    layout->addWidget(hairline(Qt::Horizontal));
    layout->addWidget(columns_);
    layout->addWidget(rows_, 1000);
    return panel;
}

QLayout* ComparePage::makeFooter() {
    status_->setObjectName("compareStatus");
    status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    shading_->setChecked(true);
    connect(shading_, &QCheckBox::toggled, rows_, &RowsView::setShadesDoubt);
    askBlind_->setToolTip(tr("Pick the better translation of each row without seeing whose it is"));
    askSweep_->setToolTip(tr("Try every installed model with several searches and precisions"));
    auto* footer = new QHBoxLayout;
    footer->setContentsMargins(16, 6, 16, 6);
    footer->setSpacing(8);
    footer->addWidget(progress_);
    footer->addWidget(status_, 1);
    footer->addWidget(shading_);
    for (QPushButton* button : {stop_, addColumn_, askBlind_, askSweep_, export_}) footer->addWidget(button);
    return footer;
}

void ComparePage::connectParts() {
    const auto startAfresh = [this] {
        notice_->say({});
        controller_.forgetAll();
    };
    const auto showRows = [this] {
        panels_->setCurrentIndex(0);
        showState();
    };
    connect(input_, &CompareInput::changed, this, startAfresh);
    connect(input_, &CompareInput::languagesChanged, this, [this, startAfresh] {
        startAfresh();
        followModels();
    });
    connect(columns_, &ColumnBar::changed, &controller_, &ComparisonController::forgetComparison);
    connect(&models_, &ModelController::changed, this, &ComparePage::followModels);
    connect(&models_.library(), &LibraryController::changed, this, &ComparePage::followModels);
    connect(&models_.library(), &LibraryController::tasksChanged, this, &ComparePage::followModels);
    connect(&controller_, &ComparisonController::changed, this, &ComparePage::showState);
    connect(&controller_, &ComparisonController::progressed, this,
            [this](const QString& activity, int percent) {
                status_->setText(activity + "…");
                progress_->setValue(percent);
                Q_EMIT activityChanged(activity);
            });
    connect(&controller_, &ComparisonController::noticed, notice_, &NoticeBar::say);
    connect(input_, &CompareInput::noticed, notice_, &NoticeBar::say);
    connect(sweep_, &SweepPanel::noticed, notice_, &NoticeBar::say);
    connect(sweep_, &SweepPanel::closed, this, showRows);
    connect(blind_, &BlindPanel::closed, this, showRows);
    connect(run_, &QPushButton::clicked, this, &ComparePage::startOrStop);
    connect(stop_, &QPushButton::clicked, &controller_, &ComparisonController::stop);
    connect(addColumn_, &QPushButton::clicked, columns_, &ColumnBar::add);
    connect(askSweep_, &QPushButton::clicked, this, &ComparePage::openSweep);
    connect(export_, &QPushButton::clicked, this, &ComparePage::askExport);
    connect(askBlind_, &QPushButton::clicked, this, [this] {
        blind_->start(controller_.comparison());
        panels_->setCurrentWidget(blind_);
        blind_->setFocus();
        showState();
    });
    for (const char* keys : {"Ctrl+Return", "Ctrl+Enter"})
        connect(new QShortcut(QKeySequence(keys), input_), &QShortcut::activated, this, [this] {
            if (controller_.activity() == Activity::None) run_->click();
        });
    connect(new QShortcut(QKeySequence("Esc"), this), &QShortcut::activated, this,
            [this, showRows] { controller_.activity() == Activity::None ? showRows() : controller_.stop(); });
}

void ComparePage::connectResults() {
    connect(input_, &CompareInput::referencesChanged, this, [this] {
        notice_->say({});
        if (controller_.activity() == Activity::None && controller_.comparison().finishedColumns() > 0 &&
            controller_.comparison().text->direction == input_->direction())
            controller_.rescore(input_->given());
        else
            controller_.forgetAll();
    });
    connect(verdict_, &VerdictBar::folded, this, &ComparePage::showState);
    connect(verdict_, &VerdictBar::accepted, this, [this] {
        const Comparison comparison = controller_.comparison();
        notice_->say(
            useForTranslating(settings_, *recommendationOf(comparison).column, comparison.text->direction));
    });
    connect(blind_, &BlindPanel::chosen, this, [this](const std::string& label) {
        const Comparison comparison = controller_.comparison();
        notice_->say(useForTranslating(settings_,
                                       *std::ranges::find(comparison.columns, label, &Column::label),
                                       comparison.text->direction));
    });
}

void ComparePage::showEvent(QShowEvent* /*event*/) {
    followModels();
}

void ComparePage::followModels() {
    const bool hasResults = controller_.activity() != Activity::None ||
                            !controller_.comparison().columns.empty() || controller_.sweep();
    if (!isVisible() && !hasResults) return;
    const Direction before = input_->direction();
    // The languages are those of Translate only until there is a text here.
    input_->offerLanguages(models_.installed(),
                           input_->hasText() && before != Direction{} ? before : models_.chosenDirection(),
                           settings_.current().recentLanguages);
    const bool hasLost = columns_->follow(input_->direction(), hasResults);
    if (hasResults && (hasLost || input_->direction() != before)) {
        controller_.forgetAll();
        notice_->say({tr("A model was removed, so the results were cleared.")});
    }
    const std::size_t count = columns_->models().size();
    const QString lack =
        count == 0 ? tr("No installed model has these languages.")
                   : tr("Only one model is installed for these languages, so its settings are compared.");
    Notice offer = count > 1 ? Notice{} : models_.library().offering(lack, input_->direction());
    offer.isHint = count > 0;
    // What was dismissed stays away until there is something else to say.
    if (std::exchange(offerShown_, offer.text) != offer.text) offer_->say(std::move(offer));
    showState();
}

void ComparePage::startOrStop() {
    if (controller_.activity() == Activity::Comparing) return controller_.stop();
    notice_->say({});
    filter_->setCurrentIndex(0);
    columns_->keep();
    controller_.startComparison(input_->given(), columns_->columns());
}

void ComparePage::openSweep() {
    const bool showsEarlier = panels_->currentWidget() != sweep_ &&
                              (controller_.sweep() || controller_.activity() == Activity::Sweeping);
    notice_->say({});
    columns_->keep();
    if (!showsEarlier)
        controller_.startSweep(input_->given(), columns_->models(), settings_.current().device);
    panels_->setCurrentWidget(sweep_);
    showState();
}

void ComparePage::askExport() {
    QFileDialog dialog(this, tr("Export the comparison"), "comparison");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters({tr("Report (*.html)"), tr("Table (*.csv)"), tr("Data (*.json)")});
    dialog.setDefaultSuffix("html");
    connect(&dialog, &QFileDialog::filterSelected, this,
            [&](const QString& filter) { dialog.setDefaultSuffix(filter.section('.', -1).chopped(1)); });
    if (dialog.exec() == QDialog::Accepted && export_->isEnabled()) exportTo(dialog.selectedFiles().front());
}

void ComparePage::exportTo(const QString& file) {
    if (std::ranges::any_of(input_->files(),
                            [&](const QString& input) { return QFileInfo(input) == QFileInfo(file); }))
        return notice_->say({tr("%1 is a file that was compared; choose another name.").arg(file)});
    controller_.exportTo(file, panels_->currentWidget() == sweep_);
}

void ComparePage::showState() {
    const Comparison& comparison = controller_.comparison();
    const Activity activity = controller_.activity();
    const bool hasRows = !comparison.columns.empty();
    const bool hasSweep = controller_.sweep() || activity == Activity::Sweeping;
    if ((panels_->currentWidget() == blind_ && !hasRows) || (panels_->currentWidget() == sweep_ && !hasSweep))
        panels_->setCurrentIndex(0);
    const bool canStart = input_->hasText() && !columns_->models().empty() && activity == Activity::None;
    run_->setText(activity == Activity::Comparing ? tr("Stop") : tr("Compare"));
    run_->setEnabled(canStart || activity == Activity::Comparing);
    input_->setCompact(hasRows);
    rows_->setVisible(hasRows);
    rowControls_->setVisible(hasRows);
    verdict_->showVerdict(comparison);
    columns_->showResults(comparison, verdict_->showsStatistics());
    const bool showsRows = panels_->currentIndex() == 0;
    setPrimary(run_, !verdict_->hasRecommendation());
    shading_->setVisible(hasRows && showsRows && activity == Activity::None);
    addColumn_->setVisible(columns_->canAdd() && showsRows);
    sweep_->showSweep(controller_.sweep());

    const bool isSweepShown = panels_->currentWidget() == sweep_;
    progress_->setVisible(activity != Activity::None);
    stop_->setVisible(activity == Activity::Sweeping);
    askBlind_->setEnabled(activity == Activity::None && comparison.differingRows() > 0 &&
                          panels_->currentWidget() != blind_);
    askSweep_->setText(!hasSweep ? tr("Sweep") : isSweepShown ? tr("Sweep again") : tr("Show sweep"));
    askSweep_->setEnabled(canStart || (hasSweep && !isSweepShown));
    export_->setEnabled(activity == Activity::None &&
                        (comparison.finishedColumns() > 0 || controller_.sweep()));
    if (activity != Activity::None) return;
    progress_->setValue(0);
    status_->setText(comparison.finishedColumns() > 1 && showsRows
                         ? tr("%L1 of %2 differ")
                               .arg(comparison.differingRows())
                               .arg(counted(std::ssize(comparison.rows), Noun::Row))
                         : "");
    Q_EMIT activityChanged({});
}

}  // namespace dragoman::gui
