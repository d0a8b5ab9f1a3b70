#include "app/gui/state/device_list.h"

#include "app/gui/parts/wording.h"
#include "engine/devices/self_test.h"

namespace dragoman::gui {
namespace {

using Kind = DeviceChoice::Kind;

QStringList verdictsOn(Gpus& gpus, const GpuCard& card, const fs::path& cacheFolder) {
    if (!card.problem.empty())
        return {DeviceList::tr("GPU %1 cannot be used: %2.").arg(card.index).arg(textOf(card.problem))};
    const Verdicts verdicts(cacheFolder, gpus.setupOf(card));
    QStringList sentences;
    if (const auto fault = verdicts.find())
        sentences +=
            fault->empty()
                ? DeviceList::tr("GPU %1 passed its self-test.").arg(card.index)
                : DeviceList::tr("GPU %1 failed its self-test: %2.").arg(card.index).arg(textOf(*fault));
    for (const std::string& fault : verdicts.modelFaults()) sentences += asSentence("but " + fault);
    return sentences;
}

}  // namespace

void DeviceList::survey(bool retests) {
    if (isTesting_) return;
    const auto show = [this](const GpuSurvey& found, const QStringList& verdicts) {
        survey_ = found;
        verdicts_ = verdicts;
        const bool hasTested = std::exchange(isTesting_, false);
        Q_EMIT changed();
        if (hasTested) Q_EMIT retested();
    };
    worker_.start(
        [this, retests, show](const Progress& progress) -> Worker::Continuation {
            QStringList verdicts;
            for (const GpuCard& card : gpus_->survey().cards) {
                const std::string fault =
                    retests && card.problem.empty() ? retestCard(*gpus_, card, cacheFolder_, progress) : "";
                GpuCard tested = card;
                // A card that fails outright, or is full, gets no verdict.
                if (!fault.empty() && !Verdicts(cacheFolder_, gpus_->setupOf(card)).find())
                    tested.problem = fault;
                verdicts += verdictsOn(*gpus_, tested, cacheFolder_);
            }
            return std::bind_front(show, gpus_->survey(), verdicts);
        },
        [show](const QString& message) { show({.problem = message.toStdString()}, {}); });
    isTesting_ = retests;
    if (retests) Q_EMIT changed();
}

bool DeviceList::canRetest() const {
    return !isTesting_ && survey_ && std::ranges::count(survey_->cards, "", &GpuCard::problem) > 0;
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
    return QStringList{asSentence(std::string(gpuCaveat))} +
           (isTesting_ ? QStringList{tr("Testing the GPUs…")} : verdicts_);
}

}  // namespace dragoman::gui
