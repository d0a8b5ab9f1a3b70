#include "app/gui/language_bar.h"

#include <QComboBox>
#include <QHBoxLayout>

#include "app/gui/style.h"

namespace dragoman::gui {
namespace {

using Choices = std::map<QString, std::string>;  // values by label

QComboBox* picker(const QString& name, const QString& description) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setAccessibleName(description);
    box->setToolTip(description);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMinimumWidth(130);
    return box;
}

void fill(QComboBox& box, const Choices& choices, const std::string& chosen) {
    box.clear();
    for (const auto& [label, value] : choices) box.addItem(label, QString::fromStdString(value));
    box.setCurrentIndex(box.findData(QString::fromStdString(chosen)));
}

std::string valueOf(const QComboBox& box) {
    return box.currentData().toString().toStdString();
}

QString labelOf(const std::string& language) {
    return language.empty() ? LanguageBar::tr("Set by the model")
                            : QString::fromStdString(languageName(language));
}

}  // namespace

LanguageBar::LanguageBar(const ModelController& models, SettingsStore& settings)
    : models_(models),
      settings_(settings),
      from_(picker("from", tr("Translate from"))),
      swap_(flatButton("⇄", "swap")),
      to_(picker("to", tr("Translate into"))),
      model_(picker("model", tr("Model"))) {
    QFont arrows = font();
    arrows.setPointSizeF(1.6 * arrows.pointSizeF());
    swap_->setFont(arrows);
    swap_->setStyleSheet("padding: 0 4px");
    swap_->setAccessibleName(tr("Swap languages"));
    // Two equal halves, so that each language stands over its text.
    auto* left = new QHBoxLayout;
    left->addWidget(from_);
    left->addStretch();
    left->addWidget(swap_);
    auto* right = new QHBoxLayout;
    right->addWidget(to_);
    right->addStretch();
    right->addWidget(model_);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(16, 8, 16, 8);
    layout->setSpacing(32);
    layout->addLayout(left, 1);
    layout->addLayout(right, 1);

    connect(from_, &QComboBox::activated, this, [this] {
        const Direction both{valueOf(*from_), valueOf(*to_)};
        choose(both.from.empty() || isInstalled(both) ? both : Direction{both.from, ""}, valueOf(*model_));
    });
    for (QComboBox* box : {to_, model_})
        connect(box, &QComboBox::activated, this, [this] {
            choose({valueOf(*from_), valueOf(*to_)}, valueOf(*model_));
        });
    connect(swap_, &QToolButton::clicked, this, [this] {
        const Direction reverse{models_.chosenDirection().to, models_.chosenDirection().from};
        Q_EMIT swapping();
        choose(reverse, valueOf(*model_));
    });
    for (const auto signal : {&ModelController::changed, &ModelController::detectionChanged})
        connect(&models_, signal, this, &LanguageBar::showChoice);
    showChoice();
}

bool LanguageBar::isInstalled(const Direction& direction) const {
    return std::ranges::any_of(models_.installed(), [&](const auto& model) {
        return std::ranges::count(model.directions, direction) > 0;
    });
}

void LanguageBar::choose(const Direction& direction, const std::string& model) {
    settings_.change([&](Settings& settings) {
        settings.direction = direction;
        settings.model = model;
    });
}

void LanguageBar::showChoice() {
    const Direction& chosen = models_.chosenDirection();
    Choices sources;
    Choices targets;
    Choices names;
    for (const InstalledModel& model : models_.installed()) {
        for (const Direction& each : model.directions) {
            if (!each.from.empty()) sources[labelOf(each.from)] = each.from;
            if (each.from == chosen.from) targets[labelOf(each.to)] = each.to;
        }
        if (model.serves(chosen)) names[QString::fromStdString(model.name)] = model.name;
    }
    fill(*from_, sources, chosen.from);
    const std::string& guess = models_.detected().code;
    from_->insertItem(
        0,
        models_.detects() && !guess.empty() ? tr("%1 (detected)").arg(labelOf(guess)) : tr("Detect language"),
        "");
    if (models_.detects() || chosen.from.empty()) from_->setCurrentIndex(0);
    fill(*to_, targets, chosen.to);
    fill(*model_, names, models_.chosenName());
    model_->setToolTip(models_.model() ? QString::fromStdString(models_.model()->calibration().summary())
                                       : tr("Model"));
    swap_->setEnabled(chosen.from != chosen.to && isInstalled({chosen.to, chosen.from}));
    swap_->setToolTip(
        swap_->isEnabled()
            ? tr("Swap languages")
            : tr("No installed model translates %1 into %2").arg(labelOf(chosen.to), labelOf(chosen.from)));
}

}  // namespace dragoman::gui
