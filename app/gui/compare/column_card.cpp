#include "app/gui/compare/column_card.h"

#include <QBoxLayout>
#include <QMenu>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "engine/compare/wording.h"
#include "platform/error.h"

namespace dragoman::gui {

namespace {

QStringList statisticsOf(const Comparison& comparison, const Column& column) {
    const Timing& timing = column.timing;
    QList<QStringList> lines{
        {ColumnCard::tr("Total %1").arg(textOf(durationText(timing.seconds))),
         ColumnCard::tr("%1 tokens/s").arg(textOf(numberText(timing.tokensPerSecond())))},
        {ColumnCard::tr("Median %1").arg(textOf(durationText(timing.medianSeconds))),
         ColumnCard::tr("95%: %1").arg(textOf(durationText(timing.slowSeconds)))},
        {textOf(memoryText(timing)),
         ColumnCard::tr("loads in %1").arg(textOf(durationText(timing.loadSeconds))),
         ColumnCard::tr("%1 flagged").arg(column.flaggedRows())}};
    if (comparison.finishedColumns() > 1) lines.front() += textOf(ratioText(comparison, column));
    if (column.quality) lines.back() += textOf(fmt::format("BLEU {:.1f}", column.quality->bleu));
    QStringList texts;
    // A narrow card breaks a line only between figures.
    for (QStringList& figures : lines) texts += figures.replaceInStrings(" ", "\u00A0").join("\u00A0· ");
    return texts;
}

}  // namespace

ColumnCard::ColumnCard(DeviceList& devices)
    : devices_(devices),
      model_(new QComboBox),
      remove_(iconButton(Icon::Close, tr("Remove this column"), "removeColumn")),
      settings_(makeButton({}, "columnSettings")),
      headline_(plainLabel()),
      details_(quietLabel()) {
    model_->setObjectName("columnModel");
    model_->setAccessibleName(tr("Model"));
    model_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    settings_->setToolTip(tr("Device, precision and search"));
    settings_->setMenu(new QMenu(this));
    settings_->setProperty("look", "status");
    headline_->setIndent(11);
    details_->setIndent(11);
    headline_->setObjectName("headline");
    headline_->setStyleSheet("font-weight: bold");
    details_->setObjectName("details");
    QFont small = font();
    small.setPointSizeF(0.92 * small.pointSizeF());
    details_->setFont(small);
    auto* top = new QHBoxLayout;
    top->setSpacing(4);
    top->addWidget(model_, 1);
    top->addWidget(remove_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 8, 4, 6);
    layout->setSpacing(2);
    layout->addLayout(top);
    layout->addWidget(settings_, 0, Qt::AlignLeft);
    for (QLabel* label : {headline_, details_}) {
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        layout->addWidget(label);
    }
    layout->addStretch();

    connect(model_, &QComboBox::activated, this, [this] {
        if (std::exchange(choice_.model, model_->currentText().toStdString()) == choice_.model) return;
        showSettings();
        Q_EMIT changed();
    });
    connect(remove_, &QPushButton::clicked, this, &ColumnCard::removalWanted);
    connect(settings_->menu(), &QMenu::aboutToShow, this, [this] {
        fillMenu();
        devices_.refresh();
    });
    connect(&devices, &DeviceList::changed, this, &ColumnCard::fillMenu);
}

void ColumnCard::choose(const ColumnChoice& choice, const std::vector<System>& models) {
    choice_ = choice;
    models_ = models;
    model_->clear();
    for (const System& each : models) model_->addItem(textOf(each.name));
    model_->setCurrentText(textOf(choice.model));
    showSettings();
}

const System* ColumnCard::remoteSystem() const {
    const auto own = std::ranges::find(models_, choice_.model, &System::name);
    return own != models_.end() && own->isRemote() ? &*own : nullptr;
}

void ColumnCard::showSettings() {
    model_->setToolTip(textOf(choice_.model));
    const auto parts = choice_.appliedTo({.models = {{}}}).settings();
    const System* remote = remoteSystem();
    settings_->setText(
        remote != nullptr
            ? tr("Sent to %1 · %2").arg(textOf(remote->models.front().connection.hosts()), textOf(parts[2]))
            : tr("%1 · %2 · %3").arg(textOf(parts[0]), textOf(parts[1]), textOf(parts[2])));
}

void ColumnCard::fillMenu() {
    QMenu& menu = *settings_->menu();
    menu.clear();
    const auto add = [&](const QString& label, const auto& edit) {
        ColumnChoice edited = choice_;
        edit(edited);
        QAction* action = addChoice(menu, label, edited == choice_);
        connect(action, &QAction::triggered, this, [this, edited] {
            if (std::exchange(choice_, edited) == edited) return;
            showSettings();
            Q_EMIT changed();
        });
        return action;
    };
    for (const DeviceList::Option& option : devices_.options(choice_.device))
        if (option.choice.kind != DeviceChoice::Kind::Auto)
            add(option.label, [&](ColumnChoice& edited) {
                edited.device = option.choice;
            })->setEnabled(option.isUsable);
    menu.addSeparator();
    add(choice_.device.kind == DeviceChoice::Kind::Gpu ? tr("Fast") : tr("Fast (int8)"),
        [](ColumnChoice& edited) { edited.precision = Precision::Int8; });
    add(tr("Full (float32)"), [](ColumnChoice& edited) { edited.precision = Precision::Float32; });
    if (remoteSystem() != nullptr) menu.clear();
    menu.addSeparator();
    add(tr("Automatic search"), [](ColumnChoice& edited) { edited.search = SearchMode::Auto; });
    add(tr("Greedy"), [](ColumnChoice& edited) { edited.search = SearchMode::Greedy; });
    for (const int beam : std::set{2, 4, 8, choice_.beam}) {
        add(tr("Beam of %1").arg(beam), [beam](ColumnChoice& edited) {
            edited.search = SearchMode::Beam;
            edited.beam = beam;
        });
    }
}

void ColumnCard::showResult(const Comparison& comparison, const Column* column, bool showsStatistics) {
    QStringList headline;
    QStringList details;
    if (column != nullptr && column->isDone()) {
        const Timing& timing = column->timing;
        headline += tr("%1 words/s").arg(textOf(numberText(timing.wordsPerSecond())));
        if (column->quality) headline.back() += textOf(fmt::format(" · chrF {:.1f}", column->quality->chrf));
        if (showsStatistics) details = statisticsOf(comparison, *column);
        for (const std::string& notice : column->notices) details += "⚠ " + asSentence(notice);
    } else if (column != nullptr && column->stage == Column::Stage::Failed) {
        headline += tr("⚠ Failed");
        details += asSentence(column->error);
    } else if (column != nullptr) {
        details += column->stage == Column::Stage::Running   ? tr("Running…")
                   : column->stage == Column::Stage::Waiting ? tr("Waiting for its turn")
                                                             : tr("Stopped, so there are no figures");
    }
    for (const auto& [label, lines] : {std::pair(headline_, headline), {details_, details}}) {
        label->setText(lines.join('\n'));
        label->setVisible(!lines.empty());
    }
    details_->setToolTip(column != nullptr && column->isDone()
                             ? tr("The total is for all rows, in batches.\nThe median and the 95th "
                                  "percentile are for one sentence at a time.")
                             : "");
}

}  // namespace dragoman::gui
