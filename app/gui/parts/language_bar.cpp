#include "app/gui/parts/language_bar.h"

#include <QHBoxLayout>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {
namespace {

QComboBox* formalityPicker(SettingsStore& settings) {
    auto* box = new QComboBox;
    box->setObjectName("formality");
    box->setAccessibleName(LanguageBar::tr("How to address the reader"));
    box->setToolTip(box->accessibleName());
    box->addItems({LanguageBar::tr("Any tone"), LanguageBar::tr("Formal"), LanguageBar::tr("Informal")});
    QObject::connect(box, &QComboBox::activated, &settings, [&settings](int index) {
        settings.change([&](Settings& changed) { changed.formality = static_cast<Formality>(index); });
    });
    return box;
}

}  // namespace

LanguageBar::LanguageBar(const ModelController& models, SettingsStore& settings, Subject subject)
    : models_(models),
      settings_(settings),
      subject_(subject),
      from_(new LanguagePicker("from", tr("Translate from"), tr("Detect language"))),
      swap_(iconButton(Icon::Swap, tr("Swap languages"), "swap")),
      to_(new LanguagePicker("to", tr("Translate into"))),
      formality_(formalityPicker(settings)),
      model_(new QComboBox),
      destination_(plainLabel()) {
    model_->setObjectName("model");
    model_->setAccessibleName(tr("Model"));
    model_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    model_->setMinimumWidth(110);
    model_->setPlaceholderText(tr("Model"));
    swap_->setToolTip(tr("Swap languages (Ctrl+Shift+S)"));
    addKeys(swap_, QKeySequence("Ctrl+Shift+S"));
    // Two equal halves, so that each language stands over its text.
    auto* left = new QHBoxLayout;
    left->addWidget(from_);
    left->addStretch();
    left->addWidget(swap_);
    auto* right = new QHBoxLayout;
    right->setSpacing(10);
    right->addWidget(to_);
    right->addWidget(formality_);
    right->addStretch();
    right->addWidget(model_);
    auto* halves = new QHBoxLayout;
    halves->setSpacing(32);
    halves->addLayout(left, 1);
    halves->addLayout(right, 1);
    destination_->setObjectName("destination");
    destination_->setProperty("look", "warning");
    destination_->setWordWrap(true);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 8, 16, 8);
    layout->addLayout(halves);
    layout->addWidget(destination_);

    connect(from_, &QComboBox::activated, this, [this] {
        choose({from_->code(), from_->code() == to_->code() ? "" : to_->code()});
    });
    connect(to_, &QComboBox::activated, this, [this] {
        choose({from_->code() == to_->code() ? "" : from_->code(), to_->code()});
    });
    connect(model_, &QComboBox::activated, this, [this] {
        settings_.change([&](Settings& changed) {
            changed.model = model_->currentData().toString().toStdString();
            const auto picked = std::ranges::find(models_.installed(), changed.model, &InstalledModel::name);
            changed.direction = {from_->code(),
                                 picked != models_.installed().end() && picked->languages.targets().empty()
                                     ? ""
                                     : to_->code()};
        });
    });
    connect(swap_, &QPushButton::clicked, this, [this] {
        const Direction reverse{models_.chosenDirection().to, models_.chosenDirection().from};
        Q_EMIT swapping();
        choose(reverse);
    });
    for (const auto signal : {&ModelController::changed, &ModelController::detectionChanged})
        connect(&models_, signal, this, &LanguageBar::showChoice);
    showChoice();
}

void LanguageBar::choose(const Direction& direction) {
    settings_.change([&](Settings& settings) {
        for (const auto side : {&Direction::from, &Direction::to})
            if (direction.*side != settings.direction.*side) settings.noteLanguage(direction.*side);
        settings.direction = direction;
    });
}

void LanguageBar::showChoice() {
    const Direction& chosen = models_.chosenDirection();
    const std::vector<std::string> others = models_.library().catalogue().languages();
    from_->offer(sourceLanguagesOf(models_.installed()), others);
    const std::string guess = subject_ == Subject::TypedText ? models_.detected().code : "";
    from_->setItemText(0, models_.detects() && !guess.empty() ? tr("%1 (detected)").arg(nameOfLanguage(guess))
                                                              : tr("Detect language"));
    from_->select(models_.detects() ? "" : chosen.from);
    to_->offer(targetLanguagesOf(models_.installed(), models_.detects() ? "" : chosen.from), others);
    if (chosen.to.empty() && models_.chosenRoute().legs.empty())
        to_->setCurrentIndex(-1);
    else
        to_->select(chosen.to);
    for (LanguagePicker* picker : {from_, to_}) picker->setRecent(settings_.current().recentLanguages);
    swap_->setEnabled(!chosen.from.empty() && !chosen.to.empty());
    formality_->setCurrentIndex(static_cast<int>(settings_.current().formality));
    formality_->setVisible(models_.abilities().takesFormality);
    showRoutes();
}

void LanguageBar::showRoutes() {
    const Route& chosen = models_.chosenRoute();
    model_->clear();
    const Direction& direction = models_.chosenDirection();
    for (const Route& route : routesToOffer(models_.installed(), direction)) {
        const bool isSuspect = std::ranges::any_of(
            route.legs, [](const Route::Leg& leg) { return !leg.model.suspicion.empty(); });
        if (!route.direction().to.empty())
            model_->addItem(textOf(route.label()) + (isSuspect ? tr(" (suspect)") : ""),
                            textOf(route.name()));
    }
    for (const InstalledModel& model : models_.installed())
        if (model.languages.targets().empty())
            model_->addItem(tr("%1 (target not stated)").arg(textOf(Route{{{model}}}.label())),
                            textOf(model.name));
    model_->setCurrentIndex(chosen.legs.empty() ? -1 : model_->findData(textOf(chosen.name())));
    model_->setVisible(model_->count() > 0);
    destination_->setText(tr("Your text leaves this computer, for %1.").arg(textOf(chosen.hosts())));
    destination_->setVisible(!chosen.hosts().empty());
    model_->setToolTip(models_.state() == ModelController::State::Ready ? textOf(models_.calibrationSummary())
                                                                        : tr("Model"));
}

}  // namespace dragoman::gui
