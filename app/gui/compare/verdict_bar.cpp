#include "app/gui/compare/verdict_bar.h"

#include <fmt/format.h>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "engine/compare/wording.h"

namespace dragoman::gui {

VerdictBar::VerdictBar()
    : verdict_(wrapped(plainLabel())),
      findings_(wrapped(plainLabel())),
      statistics_(makeButton(tr("Statistics"), "statistics")),
      use_(makeButton(tr("Use this"), "useRecommended")) {
    setProperty("look", "news");
    verdict_->setObjectName("verdict");
    findings_->setObjectName("findings");
    for (QLabel* label : {verdict_, findings_}) label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    findings_->hide();
    statistics_->setCheckable(true);
    setPrimary(use_);

    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    row->addWidget(verdict_, 1);
    row->addWidget(statistics_);
    row->addWidget(use_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 6, 16, 6);
    layout->addLayout(row);
    layout->addWidget(findings_);
    connect(statistics_, &QPushButton::toggled, findings_, &QWidget::setVisible);
    connect(statistics_, &QPushButton::toggled, this, &VerdictBar::folded);
    connect(use_, &QPushButton::clicked, this, &VerdictBar::accepted);
}

bool VerdictBar::showsStatistics() const {
    return statistics_->isChecked();
}

bool VerdictBar::hasRecommendation() const {
    return !use_->isHidden();
}

void VerdictBar::showVerdict(const Comparison& comparison) {
    const bool isOver = std::ranges::none_of(comparison.columns, [](const Column& each) {
        return each.stage == Column::Stage::Waiting || each.stage == Column::Stage::Running;
    });
    const auto [column, sentence] = isOver ? recommendationOf(comparison) : Recommendation();
    QStringList lines;
    for (const std::string& doubt : comparison.doubts) lines += "⚠ " + textOf(doubt);
    lines += !sentence.empty() ? textOf(sentence)
             : isOver          ? tr("It takes two finished columns to compare.")
                               : tr("The models run one after another, so that their times are fair.");
    verdict_->setText(lines.join('\n'));
    const std::vector<std::string> findings = findingsOf(comparison);
    findings_->setText(
        textOf(fmt::format("{}", fmt::join(std::span(findings).subspan(comparison.doubts.size()), " "))));
    findings_->setToolTip("<p>" +
                          textOf(fmt::format("{}", fmt::join(methodOf(comparison), " "))).toHtmlEscaped());
    use_->setVisible(column != nullptr);
    if (column != nullptr)
        use_->setToolTip("<p>" +
                         tr("Translate with %1 from now on").arg(textOf(column->label)).toHtmlEscaped());
    setVisible(!comparison.columns.empty());
}

}  // namespace dragoman::gui
