#include "app/gui/models/catalogue_tab.h"

#include <QBoxLayout>
#include <QLineEdit>

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {
namespace {

constexpr std::size_t maxCards = 25;
constexpr std::uint64_t notableMemoryBytes = 500'000'000;

}  // namespace

CatalogueTab::CatalogueTab(LibraryController& library)
    : library_(library),
      from_(new LanguagePicker("offersFrom", tr("Translates from"), tr("Any language"))),
      to_(new LanguagePicker("offersTo", tr("Translates into"), tr("Any language"))),
      words_(searchField(*this, "offerWords", tr("Search by language or name"))),
      cards_(new CardList("offers")) {
    auto* filters = new QHBoxLayout;
    filters->setSpacing(8);
    for (QWidget* each : std::initializer_list<QWidget*>{from_, quietLabel("→"), to_})
        filters->addWidget(each);
    filters->addWidget(words_, 1);
    QLabel* note = quietLabel(tr("Dragoman goes online only when you press a button here."));
    note->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QPushButton* fetch = makeButton(tr("Fetch more catalogues"), "fetchCatalogues");
    fetch->setToolTip(tr("The lists of Mozilla, translateLocally and Argos"));
    auto* bottom = new QHBoxLayout;
    bottom->addWidget(note, 1);
    bottom->addWidget(fetch);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addLayout(filters);
    layout->addWidget(cards_, 1);
    layout->addLayout(bottom);

    connect(fetch, &QPushButton::clicked, &library, &LibraryController::fetchCatalogues);
    for (LanguagePicker* picker : {from_, to_})
        connect(picker, &QComboBox::activated, this, &CatalogueTab::showOffers);
    connect(words_, &QLineEdit::textChanged, this, &CatalogueTab::showOffers);
    for (const auto signal : {&LibraryController::changed, &LibraryController::tasksChanged})
        connect(&library, signal, this, &CatalogueTab::showOffers);
}

void CatalogueTab::showEvent(QShowEvent* /*event*/) {
    words_->setFocus();
    showOffers();
}

void CatalogueTab::showOffers() {
    if (!isVisible()) return;
    from_->offer(sourceLanguagesOf(library_.installed()), library_.catalogue().languages());
    to_->offer(targetLanguagesOf(library_.installed(), {}), library_.catalogue().languages());
    std::vector<std::string> words;
    for (const QString& word : words_->text().split(' ', Qt::SkipEmptyParts))
        words.push_back(word.toStdString());
    const OfferQuery query = OfferQuery::of(words, {from_->code(), to_->code()});
    const std::vector<Offer> offers = library_.catalogue().search(query);
    std::vector<CardContent> cards;
    for (const Offer& offer : std::span(offers).first(std::min(offers.size(), maxCards)))
        cards.push_back(cardOf(offer, query.direction));
    if (query.isForPair() && !cards.empty() && !offers.front().isGuess)
        cards.front().badges.prepend(tr("Recommended"));
    cards_->fill(cards,
                 offers.empty() ? tr("No model matches. Other catalogues may have one.")
                 : offers.size() > maxCards
                     ? tr("There are %1 more. Choose languages to see them.").arg(offers.size() - maxCards)
                     : "");
}

CardContent CatalogueTab::cardOf(const Offer& offer, const Direction& wanted) const {
    CardContent card{
        .name = textOf(offer.name()),
        .title = languagesText(offer.languages),
        .facts = {offer.bytes > 0 ? sizeText(offer.bytes) : tr("Size not known"), textOf(offer.publisher),
                  offer.licence.empty() ? tr("Licence not known") : textOf(offer.licence)}};
    if (isNonCommercial(offer.licence)) card.warnings += tr("Non-commercial");
    if (!offer.fits())
        card.warnings += tr("Too large for this computer");
    else if (offer.memoryBytes >= notableMemoryBytes)
        card.facts += tr("Fits this computer, in about %1 of memory").arg(sizeText(offer.memoryBytes));
    else if (offer.bytes > 0)
        card.facts += tr("Fits this computer");
    if (offer.isGuess)
        card.remark =
            tr("OPUS-MT would give a model this name. Dragoman has not looked whether there is one.");
    const auto isThis = [&](const InstalledModel& model) {
        return model.source == offer.id && model.problem.empty();
    };
    if (std::ranges::any_of(library_.installed(), isThis))
        card.buttons = {{tr("Installed")}};
    else if (library_.isDownloading(offer.id))
        card.buttons = {{tr("Downloading")}};
    else
        card.buttons = {
            {std::ranges::count(library_.unfinished(), offer.id, &StagingFolder::Unfinished::source) > 0
                 ? tr("Resume")
             : offer.isGuess ? tr("Look up")
                             : tr("Download"),
             [this, id = offer.id, wanted] { library_.install(id, wanted); }}};
    return card;
}

}  // namespace dragoman::gui
