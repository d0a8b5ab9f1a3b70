#include "app/gui/compare/column_bar.h"

#include "app/gui/parts/style.h"

namespace dragoman::gui {
namespace {

void addEvenly(QHBoxLayout& layout, QWidget* widget) {
    QSizePolicy policy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    widget->setSizePolicy(policy);
    widget->setMinimumWidth(1);
    layout.addWidget(widget, 1);
}

}  // namespace

ColumnBar::ColumnBar(const ModelController& models, const LoadedModels& loaded, const SettingsStore& settings,
                     QWidget* corner)
    : models_(models), loaded_(loaded), settings_(settings), layout_(new QHBoxLayout(this)) {
    layout_->setContentsMargins(0, 0, scrollBarWidth, 0);
    layout_->setSpacing(0);
    addEvenly(*layout_, corner);
}

std::vector<ColumnChoice> ColumnBar::choices() const {
    std::vector<ColumnChoice> all;
    all.reserve(cards_.size());
    for (const ColumnCard* card : cards_) all.push_back(card->choice());
    return all;
}

/// The best model that has no column, or else the best with another search or precision.
ColumnChoice ColumnBar::nextAfter(const std::vector<ColumnChoice>& taken) const {
    const Settings& settings = settings_.current();
    ColumnChoice usual{{.precision = settings.precision, .search = settings.search, .beam = settings.beam}};
    for (const GpuCard& card : models_.plannedDevices().cards) {
        usual.device.kind = DeviceChoice::Kind::Gpu;
        usual.device.cards.push_back(card.index);
    }
    for (const System& system : systems_) {
        usual.model = system.name;
        if (!system.isRemote() && std::ranges::count(taken, system.name, &ColumnChoice::model) == 0)
            return usual;
    }
    usual.model = systems_.front().name;
    for (const SearchMode search : {SearchMode::Beam, SearchMode::Auto, SearchMode::Greedy}) {
        usual.search = search;
        if (std::ranges::count(taken, usual) == 0) return usual;
    }
    usual.precision = usual.precision == Precision::Int8 ? Precision::Float32 : Precision::Int8;
    return usual;
}

bool ColumnBar::follow(const Direction& direction, bool hasResults) {
    const std::vector<System> before =
        std::exchange(systems_, systemsFor(routesToOffer(models_.installed(), direction),
                                           {.threads = settings_.current().threads},
                                           std::bind_front(&LoadedModels::requestFor, &loaded_)));
    // A remote model never gets a column unasked, so with no other there is none.
    if (const Route& chosen = models_.chosenRoute(); !systems_.empty() && systems_.front().isRemote())
        std::erase_if(systems_,
                      [&](const System& each) { return chosen.legs.empty() || each.name != chosen.label(); });
    const auto isGone = [&](const std::string& name) {
        return std::ranges::count(systems_, name, &System::name) == 0;
    };
    const bool hasLost = std::ranges::any_of(before, isGone, &System::name);
    std::vector<ColumnChoice> kept =
        isTouched_ || (hasResults && !hasLost) ? choices() : std::vector<ColumnChoice>();
    std::erase_if(kept, [&](const ColumnChoice& choice) { return isGone(choice.model); });
    while (!systems_.empty() && kept.size() < 2) kept.push_back(nextAfter(kept));
    if (kept != choices() || before != systems_) setChoices(kept);
    return hasLost;
}

void ColumnBar::setChoices(const std::vector<ColumnChoice>& choices) {
    for (; cards_.size() > choices.size(); cards_.pop_back()) {
        cards_.back()->setParent(nullptr);
        cards_.back()->deleteLater();
    }
    while (cards_.size() < choices.size()) {
        ColumnCard* card = cards_.emplace_back(new ColumnCard(models_.devices()));
        addEvenly(*layout_, card);
        card->showResult({}, nullptr);
        connect(card, &ColumnCard::changed, this, &ColumnBar::announce);
        connect(card, &ColumnCard::removalWanted, this, [this, place = std::ssize(cards_) - 1] {
            std::vector<ColumnChoice> rest = this->choices();
            rest.erase(rest.begin() + place);
            setChoices(rest);
            announce();
        });
    }
    for (std::size_t i = 0; i < cards_.size(); ++i) {
        cards_[i]->choose(choices[i], systems_);
        cards_[i]->setRemovable(cards_.size() > 2);
    }
}

void ColumnBar::announce() {
    isTouched_ = true;
    Q_EMIT changed();
}

void ColumnBar::add() {
    std::vector<ColumnChoice> all = choices();
    all.push_back(nextAfter(all));
    setChoices(all);
    announce();
}

std::vector<System> ColumnBar::columns() const {
    std::vector<System> all;
    for (const ColumnChoice& choice : choices())
        all.push_back(choice.appliedTo(*std::ranges::find(systems_, choice.model, &System::name)));
    return all;
}

void ColumnBar::showResults(const Comparison& comparison, bool showsStatistics) {
    for (std::size_t i = 0; i < cards_.size(); ++i)
        cards_[i]->showResult(comparison, i < comparison.columns.size() ? &comparison.columns[i] : nullptr,
                              showsStatistics);
}

}  // namespace dragoman::gui
