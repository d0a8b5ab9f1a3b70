#include "app/gui/models/installed_tab.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QInputDialog>
#include <QTimer>

#include "app/gui/parts/save_dialog.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "engine/compare/wording.h"

namespace dragoman::gui {

namespace {

/// Until it is loaded, only its files tell: loaded weights take from a quarter of those to all.
QString fitOf(const InstalledModel& model, std::uint64_t loadedBytes) {
    if (Offer{.memoryBytes = loadedBytes > 0 ? loadedBytes : model.bytes()}.fits())
        return InstalledTab::tr("Fits this computer");
    return loadedBytes == 0 && Offer{.memoryBytes = model.bytes() / 4}.fits()
               ? InstalledTab::tr("May be too large for this computer")
               : InstalledTab::tr("Too large for this computer");
}

}  // namespace

InstalledTab::InstalledTab(LibraryController& library, LoadedModels& loaded, SettingsStore& settings)
    : library_(library),
      loaded_(loaded),
      settings_(settings),
      cards_(new CardList("installedModels")),
      footer_(quietLabel()) {
    footer_->setObjectName("libraryFooter");
    footer_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QPushButton* move = makeButton(tr("Change folder…"), "changeFolder");
    auto* bottom = new QHBoxLayout;
    bottom->addWidget(footer_, 1);
    bottom->addWidget(move);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addWidget(cards_, 1);
    layout->addLayout(bottom);

    connect(move, &QPushButton::clicked, this, [this] {
        const QString folder = QFileDialog::getExistingDirectory(this, tr("Move the models to"));
        if (!folder.isEmpty()) library_.moveTo(pathOf(folder));
    });
    // That also comes with each change of the library and of the settings.
    connect(&loaded, &LoadedModels::changed, this, &InstalledTab::showModels);
    connect(&library, &LibraryController::tasksChanged, this, &InstalledTab::showModels);
}

void InstalledTab::showModels() {
    std::vector<CardContent> cards;
    for (const StagingFolder::Unfinished& download : library_.unfinished())
        if (!library_.isDownloading(download.source)) cards.push_back(cardOf(download));
    std::uint64_t memory = 0;
    for (const InstalledModel& model : library_.installed()) {
        cards.push_back(cardOf(model));
        memory += loaded_.bytesOf(model);
    }
    cards_->fill(cards, cards.empty() ? tr("No model is installed. Press Add languages, or drop a model's "
                                           "folder or archive on this window.")
                                      : "");
    footer_->setText(
        tr("%1 of %2 in memory  ·  Kept in %3")
            .arg(sizeText(memory), sizeText(loaded_.engine().memoryBudget()), textOf(library_.folder())));
}

CardContent InstalledTab::cardOf(const StagingFolder::Unfinished& download) {
    return {.name = textOf(download.name),
            .badges = {tr("Paused")},
            .facts = {tr("%1 downloaded").arg(sizeText(download.bytes))},
            .buttons = {{tr("Resume"), [this, download] { library_.install(download.source); }},
                        {tr("Discard"), [this, download] { library_.remove(download.name); }}}};
}

CardContent InstalledTab::cardOf(const InstalledModel& model) {
    const std::uint64_t memory = loaded_.bytesOf(model);
    const std::optional<double> speed = library_.speedOf(model.name);
    CardContent card{
        .name = textOf(model.name),
        .title = languagesText(model.languages),
        .facts = {sizeText(model.bytes()),
                  speed ? tr("%1 words a second").arg(textOf(numberText(*speed))) : tr("Speed not measured"),
                  fitOf(model, memory), textOf(model.format), textOf(model.licence)}};
    if (model.isRemote()) {
        card.badges += tr("Remote");
        card.facts = {tr("On %1").arg(textOf(model.connection.hosts())), textOf(model.licence)};
    }
    card.facts.removeAll("");
    if (memory > 0) card.badges += tr("Loaded · %1").arg(sizeText(memory));
    if (isNonCommercial(model.licence)) card.warnings += tr("Non-commercial");
    if (!model.problem.empty() || !model.suspicion.empty())
        card.warnings += model.problem.empty() ? tr("Suspect") : tr("Damaged");
    card.remark = asSentence(model.problem.empty() ? model.suspicion : model.problem);

    if (toRemove_ == model.name) {
        const auto answer = [this](bool removes) {
            const std::string name = std::exchange(toRemove_, {});
            removes ? library_.remove(name) : showModels();
        };
        card.remark = model.isRemote() ? tr("Delete this connection? The server keeps its model.")
                                       : tr("Delete this model from the computer?");
        card.buttons = {{tr("Delete"), std::bind_front(answer, true)},
                        {tr("Keep"), std::bind_front(answer, false)}};
        return card;
    }
    if (model.problem.empty() && !model.isRemote())
        card.buttons = {{memory > 0 ? tr("Unload") : tr("Load"), [this, model, memory] {
                             memory > 0 ? loaded_.engine().unload(model.folder) : loaded_.load(model);
                         }}};
    else if (!model.source.empty())
        card.buttons = {{tr("Download again"), [this, id = model.source] { library_.install(id); }}};
    if (!speed && model.problem.empty() && !model.isRemote())
        card.buttons.insert(card.buttons.begin(), measuring(model));
    card.menu = menuOf(model);
    return card;
}

CardContent::Action InstalledTab::measuring(const InstalledModel& model) {
    return {tr("Measure speed"),
            [this, model] { library_.measure(model, loaded_.requestFor(model), loaded_.engine()); }};
}

std::vector<CardContent::Action> InstalledTab::menuOf(const InstalledModel& model) {
    const auto togglePreload = [this, name = model.name] {
        settings_.change([&](Settings& settings) {
            if (std::erase(settings.preloaded, name) == 0) settings.preloaded.push_back(name);
        });
    };
    const auto askToRemove = [this, name = model.name] {
        toRemove_ = name;
        showModels();
    };
    const CardContent::Action rename{tr("Rename…"), [this, name = model.name] {
                                         QTimer::singleShot(0, this, [this, name] { renameModel(name); });
                                     }};
    if (model.isRemote()) return {rename, {tr("Remove"), askToRemove}};
    return {{tr("Load at the start, and keep loaded"), togglePreload,
             std::ranges::count(settings_.current().preloaded, model.name) > 0},
            measuring(model),
            {tr("Verify"), [this, name = model.name] { library_.verify(name); }},
            rename,
            {tr("Export…"),
             [this, name = model.name] { QTimer::singleShot(0, this, [this, name] { exportModel(name); }); }},
            {tr("Remove"), askToRemove}};
}

void InstalledTab::renameModel(const std::string& name) {
    const std::string newName =
        QInputDialog::getText(this, tr("Rename the model"), tr("Name"), QLineEdit::Normal, textOf(name))
            .trimmed()
            .toStdString();
    if (newName.empty()) return;
    library_.rename(name, newName, [this, name, newName] {
        settings_.change([&](Settings& changed) { changed.followRenaming(name, newName); });
    });
}

void InstalledTab::exportModel(const std::string& name) {
    const QString file =
        askWhereToSave(this, tr("Export the model"), textOf(name + ".tar"), tr("Archives (*.tar *.zip)"));
    if (!file.isEmpty()) library_.exportTo(name, pathOf(file));
}

}  // namespace dragoman::gui
