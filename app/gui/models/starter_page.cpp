#include "app/gui/models/starter_page.h"

#include <QFormLayout>

#include "app/gui/parts/focus.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/tabbed_page.h"
#include "app/gui/parts/wording.h"
#include "engine/api/routing.h"

namespace dragoman::gui {

StarterPage::StarterPage(LibraryController& library, SettingsStore& settings)
    : library_(library),
      settings_(settings),
      heading_(headingLabel({})),
      own_(new LanguagePicker("ownLanguage", tr("Your language"))),
      read_(new LanguageSet("readLanguages", tr("Languages that you want to read"))),
      written_(new LanguageSet("writtenLanguages", tr("Languages that you want to write"))),
      plan_(wrapped(plainLabel())),
      download_(makeButton(tr("Download the models"), "downloadLanguages")),
      starter_(makeButton({}, "download")),
      questions_(makeQuestions()) {
    auto* icon = new QLabel;
    icon->setPixmap(QIcon(":/icons/dragoman.svg").pixmap(44));
    auto* top = new QHBoxLayout;
    top->setSpacing(14);
    top->addWidget(icon);
    top->addWidget(heading_, 1);
    auto* column = new QWidget;
    column->setMaximumWidth(620);
    auto* rows = new QVBoxLayout(column);
    rows->setSpacing(20);
    rows->addStretch(2);
    rows->addLayout(top);
    rows->addWidget(questions_);
    rows->addStretch(3);
    auto* content = new QWidget;
    (new QHBoxLayout(content))->addWidget(column);
    (new QHBoxLayout(this))->addWidget(scrolling(content));
    startFocusAt(*this, own_);

    connect(own_, &QComboBox::activated, this, &StarterPage::showState);
    for (const LanguageSet* set : {read_, written_})
        connect(set, &LanguageSet::changed, this, &StarterPage::showState);
    connect(&library, &LibraryController::tasksChanged, this, &StarterPage::showState);
    connect(download_, &QPushButton::clicked, this, &StarterPage::download);
    connect(starter_, &QPushButton::clicked, &library, &LibraryController::installStarter);
}

QWidget* StarterPage::makeQuestions() {
    auto* questions = new QWidget;
    auto* form = new QFormLayout(questions);
    form->setContentsMargins({});
    form->setHorizontalSpacing(18);
    form->setVerticalSpacing(14);
    own_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    form->addRow(tr("Your language"), own_);
    form->addRow(tr("You want to read"), read_);
    form->addRow(tr("You want to write"), written_);
    form->addRow(hairline(Qt::Horizontal));
    plan_->setObjectName("languagePlan");
    form->addRow(plan_);
    form->addRow(
        wrapped(quietLabel(tr("Dragoman goes online for this once. It asks Mozilla (storage.googleapis.com) "
                              "for the models of Firefox, and "
                              "huggingface.co for what Mozilla lacks. Each takes up to about 300 MB. Your "
                              "text stays on this computer."))));
    setPrimary(download_);
    auto* buttons = new QHBoxLayout;
    buttons->setSpacing(8);
    buttons->addWidget(download_);
    buttons->addWidget(starter_);
    buttons->addStretch();
    form->addRow(buttons);
    form->addRow(wrapped(quietLabel(tr("If you have a model already, drop it on this window."))));
    return questions;
}

void StarterPage::showEvent(QShowEvent* /*event*/) {
    const Catalogue catalogue = library_.isKnown() ? library_.catalogue() : Catalogue::builtIn();
    const std::vector<std::string> languages = catalogue.languages();
    const bool isFirstTime = own_->count() == 0;
    own_->offer({}, languages);
    for (LanguageSet* set : {read_, written_}) set->offer(languages);
    const Offer starter = *catalogue.find(catalogue.starters.front());
    starter_->setText(
        tr("Only try %1 (%2)").arg(languagesText(starter.knownAnswer->direction), sizeText(starter.bytes)));
    if (isFirstTime) {
        const std::string usual = baseLanguage(canonicalLanguage(QLocale().name().toStdString()));
        own_->select(std::ranges::count(languages, usual) > 0 ? usual : pivotLanguage);
        for (LanguageSet* set : {read_, written_})
            if (own_->code() != pivotLanguage) set->add(pivotLanguage);
    }
    showState();
}

std::vector<Direction> StarterPage::directions() const {
    std::vector<Direction> all;
    for (const std::string& code : read_->codes()) all.push_back({code, own_->code()});
    for (const std::string& code : written_->codes()) all.push_back({own_->code(), code});
    std::erase_if(all, [](const Direction& each) { return each.from == each.to; });
    return all;
}

void StarterPage::showState() {
    QStringList names;
    for (const Direction& direction : directions()) names += languagesText(direction);
    const bool isIdle = library_.tasks().empty();
    heading_->setText(isIdle ? tr("Which languages do you need?") : tr("Getting the models"));
    questions_->setEnabled(isIdle);
    plan_->setText(names.empty() ? tr("Add a language to read or to write.")
                                 : tr("You get the best small model for %1.").arg(names.join(", ")));
    download_->setEnabled(!names.empty());
    starter_->setVisible(library_.installed().empty());
}

void StarterPage::download() {
    library_.installFor(directions(), [this, wanted = directions()] {
        settings_.change([&](Settings& changed) {
            for (const Direction& each : wanted)
                for (const std::string& code : {each.from, each.to}) changed.noteLanguage(code);
        });
        Q_EMIT finished();
    });
}

}  // namespace dragoman::gui
