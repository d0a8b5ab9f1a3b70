#include "app/gui/state/device_list.h"

#include "app/gui/parts/wording.h"

namespace dragoman::gui {

using Kind = DeviceChoice::Kind;

void DeviceList::refresh() {
    worker_.start(
        [this](const Progress& /*progress*/) -> Worker::Continuation {
            return [this, survey = gpus_->survey()] {
                survey_ = survey;
                Q_EMIT changed();
            };
        },
        [this](const QString& message) {
            survey_ = {.problem = message.toStdString()};
            Q_EMIT changed();
        });
}

std::vector<DeviceList::Option> DeviceList::options(const DeviceChoice& chosen) const {
    std::vector<Option> all{{{Kind::Auto}, tr("Automatic")}, {{Kind::Cpu}, tr("CPU")}};
    DeviceChoice together{Kind::Gpu};
    for (const GpuCard& card : survey_.value_or(GpuSurvey{}).cards) {
        all.push_back(
            {{Kind::Gpu, {card.index}},
             tr("GPU %1: %2, %3").arg(card.index).arg(textOf(card.name), sizeText(card.memoryBytes)),
             card.problem.empty()});
        if (card.problem.empty()) together.cards.push_back(card.index);
    }
    if (together.cards.size() > 1) all.push_back({together, tr("All GPUs")});
    if (std::ranges::count(all, chosen, &Option::choice) > 0) return all;
    const bool isGone = survey_ && std::ranges::any_of(chosen.cards, [&](int card) {
                            return card >= std::ssize(survey_->cards);
                        });
    const QString label =
        chosen.cards.empty() ? tr("Any GPU") : tr("GPU %1").arg(textOf(chosen.text()).section(':', 1));
    all.push_back({chosen, isGone ? tr("%1, not found").arg(label) : label, !isGone});
    return all;
}

QString DeviceList::labelOf(const DeviceChoice& choice) const {
    const std::vector<Option> all = options(choice);
    return std::ranges::find(all, choice, &Option::choice)->label;
}

QStringList DeviceList::remarks() const {
    if (!survey_) return {tr("Looking for GPUs…")};
    if (survey_->cards.empty()) return {tr("No GPU can be used: %1.").arg(textOf(survey_->problem))};
    QStringList remarks{asSentence(std::string(gpuCaveat))};
    for (const GpuCard& card : survey_->cards)
        if (!card.problem.empty())
            remarks += tr("GPU %1 cannot be used: %2.").arg(card.index).arg(textOf(card.problem));
    return remarks;
}

}  // namespace dragoman::gui
