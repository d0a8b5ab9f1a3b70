#include "app/gui/state/library_controller.h"

#include "app/gui/parts/wording.h"
#include "engine/install/model_speed.h"
#include "engine/install/small_models.h"
#include "engine/library/archive.h"
#include "engine/remote/remote_model.h"

namespace dragoman::gui {

LibraryController::LibraryController(Folders folders, HubOptions hub, std::vector<OtherCatalogue> catalogues)
    : folders_(std::move(folders)), hub_(std::move(hub)), catalogues_(std::move(catalogues)) {
    connect(&worker_, &Worker::progressed, this, &LibraryController::progressed);
    connect(&worker_, &Worker::noticed, this, [this](const QString& message) { Q_EMIT noticed({message}); });
    refresh();
}

void LibraryController::refresh() {
    reader_.start(
        [this](const Progress&) -> Worker::Continuation {
            const Library library(folders_);
            Contents contents{library.folder(), library.list(), library.unfinished(),
                              Catalogue::load(folders_)};
            for (const InstalledModel& model : contents.installed)
                if (const auto speed = knownSpeedOf(model, folders_)) contents.speeds[model.name] = *speed;
            return [this, contents] { adopt(contents); };
        },
        [this](const QString& message) {
            adopt({.catalogue = Catalogue::builtIn()});
            Q_EMIT noticed({message, tr("Try again"), [this] { refresh(); }});
        });
}

void LibraryController::adopt(Contents contents) {
    QStringList problems;
    std::vector<std::string> downloads;
    for (const InstalledModel& model : contents.installed) {
        const QString problem = asSentence(model.problem);
        if (problem.isEmpty() || reportedProblems_.contains(problem)) continue;
        problems += problem;
        if (!model.source.empty()) downloads.push_back(model.source);
    }
    reportedProblems_ += problems;
    if (!problems.empty())
        Q_EMIT noticed(
            {problems.join('\n'), downloads.empty() ? "" : tr("Download again"), [this, downloads] {
                 for (const std::string& id : downloads) install(id);
             }});
    contents_ = std::move(contents);
    isKnown_ = true;
    Q_EMIT changed();
}

bool LibraryController::isDownloading(const std::string& id) const {
    return std::ranges::count(tasks_, id, &Task::download) > 0;
}

void LibraryController::enqueue(Task task) {
    Q_EMIT noticed({});
    tasks_.push_back(std::move(task));
    if (tasks_.size() == 1) runFirst();
    Q_EMIT tasksChanged();
}

void LibraryController::runFirst() {
    const Task& task = tasks_.front();
    worker_.start(
        [this, work = task.work](const Progress& progress) -> Worker::Continuation {
            return [this, sequel = work(progress)] {
                finishFirst();
                if (sequel) sequel();
            };
        },
        [this, onFailure = task.onFailure](const QString& message) {
            finishFirst();
            onFailure ? onFailure(message) : Q_EMIT noticed({message});
        });
}

void LibraryController::finishFirst() {
    tasks_.pop_front();
    if (!tasks_.empty()) runFirst();
    refresh();
    Q_EMIT tasksChanged();
}

void LibraryController::stopTask() {
    // This waits its turn behind the stopped work, so the library is read only after that has let go of it.
    if (!tasks_.empty())
        worker_.start([this](const Progress&) -> Worker::Continuation { return [this] { finishFirst(); }; },
                      {});
}

Worker::Continuation LibraryController::saying(const QString& text) {
    return [this, text] { Q_EMIT noticed({.text = text, .isGoodNews = true}); };
}

Worker::Continuation LibraryController::announcing(const InstalledModel& model) {
    if (model.suspicion.empty()) return {};
    return [this,
            text = tr("%1 is installed, but suspect: %2.").arg(textOf(model.name), textOf(model.suspicion))] {
        Q_EMIT noticed({text});
    };
}

std::optional<double> LibraryController::speedOf(const std::string& name) const {
    return contents_.speeds.contains(name) ? std::optional(contents_.speeds.at(name)) : std::nullopt;
}

void LibraryController::measure(const InstalledModel& model, ModelRequest request, Engine& others) {
    enqueue({.title = tr("Timing %1").arg(textOf(model.name)),
             .work = [this, model, request = std::move(request), &others](const Progress& progress) {
                 Engine own;
                 const Translator translator = own.load({request}, progress);
                 const Engine::Pause pause = others.pause();
                 const std::optional<double> speed = measureSpeed(translator, progress);
                 if (!speed)
                     throw Error("{}", tr("There are no sample sentences in its language; Compare can time "
                                          "it on a text of yours")
                                           .toStdString());
                 noteSpeed(model, folders_, *speed);
                 return Worker::Continuation();
             }});
}

void LibraryController::installFor(const std::vector<Direction>& directions,
                                   const std::function<void()>& then) {
    const auto work = [this, directions, then](const Progress& progress) -> Worker::Continuation {
        QStringList problems;
        QStringList asides;
        Progress own = progress;
        own.onNotice = [&](const std::string& message) { asides += asSentence(message); };
        for (const std::string& each :
             installSmallModels(directions, folders_, Hub(hub_), catalogues_.front(), own))
            problems += asSentence(each);
        return [this, directions, then, problems, asides] {
            then();
            if (problems.empty()) return saying(tr("Your languages are ready."))();
            Q_EMIT noticed({(problems + asides).join('\n'), tr("Try again"),
                            [this, directions, then] { installFor(directions, then); }});
        };
    };
    enqueue({.title = tr("Getting your languages"), .work = work});
}

void LibraryController::installStarter() {
    enqueue({tr("Getting the starter model"), catalogue().starters.front(),
             [this](const Progress& progress) {
                 return announcing(Installer(folders_, Hub(hub_)).installStarter(progress));
             },
             [this](const QString& message) {
                 Q_EMIT noticed({message, tr("Try again"), [this] { installStarter(); }});
             }});
}

void LibraryController::install(const std::string& id, const Direction& wanted) {
    if (isDownloading(id)) return;
    std::vector<Offer> others =
        wanted.from.empty() || wanted.to.empty() ? std::vector<Offer>() : catalogue().offersFor(wanted);
    std::erase_if(others, [&](const Offer& offer) { return offer.id == id || offer.isGuess; });
    const auto work = [this, id, wanted, others](const Progress& progress) -> Worker::Continuation {
        try {
            return announcing(Installer(folders_, Hub(hub_)).install(id, progress));
        } catch (const ModelUnusable& error) {
            if (others.empty()) throw;
            return [this, reason = asSentence(error.what()), next = others.front()] {
                Q_EMIT noticed(offering(reason, next, {}));
            };
        }
    };
    enqueue({tr("Getting %1").arg(QString::fromStdString(id).section('/', -1)), id, work,
             [this, id, wanted](const QString& message) {
                 Q_EMIT noticed({message, tr("Try again"), [this, id, wanted] { install(id, wanted); }});
             }});
}

Notice LibraryController::offering(const QString& lack, const Direction& wanted) {
    std::vector<Offer> offers = catalogue().offersFor(wanted);
    std::erase_if(offers, [&](const Offer& offer) {
        return std::ranges::any_of(installed(), [&](const InstalledModel& model) {
            return model.name == offer.name() && model.problem.empty();
        });
    });
    if (offers.empty()) return {lack};
    const auto underWay =
        std::ranges::find_if(offers, [&](const Offer& offer) { return isDownloading(offer.id); });
    if (underWay != offers.end())
        return {tr("%1 %2 is on its way.").arg(lack, QString::fromStdString(underWay->name()))};
    return offering(lack, offers.front(), wanted);
}

Notice LibraryController::offering(const QString& lack, const Offer& offer, const Direction& wanted) {
    const QString name = QString::fromStdString(offer.name());
    const QString terms = isNonCommercial(offer.licence) ? tr(" It is for non-commercial use only.") : "";
    return {offer.isGuess ? tr("%1 The hub may have %2.").arg(lack, name)
                          : tr("%1 You can download %2.%3").arg(lack, name, terms),
            offer.isGuess      ? tr("Look up and download")
            : offer.bytes == 0 ? tr("Download")
                               : tr("Download (%1)").arg(sizeText(offer.bytes)),
            [this, id = offer.id, wanted] { install(id, wanted); }};
}

void LibraryController::fetchCatalogues() {
    enqueue({.title = tr("Fetching catalogues"),
             .work = [this](const Progress& progress) -> Worker::Continuation {
                 qsizetype count = 0;
                 QStringList problems;
                 for (const OtherCatalogue& other : catalogues_) {
                     try {
                         count += static_cast<qsizetype>(other.refresh(folders_, progress));
                     } catch (const Error& error) {
                         problems += asSentence(error.what());
                     }
                 }
                 if (problems.empty())
                     return saying(tr("The other catalogues offer %1.").arg(counted(count, Noun::Model)));
                 return [this, problems] {
                     Q_EMIT noticed({problems.join('\n'), tr("Try again"), [this] { fetchCatalogues(); }});
                 };
             }});
}

void LibraryController::import(ImportRequest request) {
    request.needsLanguages = true;
    enqueue({.title = tr("Importing %1").arg(textOf(request.path.filename())),
             .work = [this, request](const Progress& progress) -> Worker::Continuation {
                 const auto lacking = [&](Lack lack) {
                     return [this, request, lack] { Q_EMIT importLacks(request, lack); };
                 };
                 try {
                     return announcing(Installer(folders_, Hub(hub_), {}).import(request, progress));
                 } catch (const LanguagesMissing&) {
                     return lacking(Lack::Languages);
                 } catch (const PiecesMissing&) {
                     return lacking(Lack::Pieces);
                 }
             }});
}

void LibraryController::connectTo(const std::string& name, const Connection& connection) {
    enqueue({.title = tr("Connecting %1").arg(textOf(name)),
             .work =
                 [this, name, connection](const Progress& progress) {
                     connectModel(Library(folders_), name, connection, progress);
                     return saying(
                         tr("%1 is connected. Text goes there only when you choose it.").arg(textOf(name)));
                 },
             .onFailure =
                 [this, name, connection](const QString& message) {
                     Q_EMIT noticed({message, tr("Try again"),
                                     [this, name, connection] { connectTo(name, connection); }});
                 }});
}

void LibraryController::exportTo(const std::string& name, const fs::path& file) {
    enqueue(
        {.title = tr("Exporting %1").arg(textOf(name)), .work = [this, name, file](const Progress& progress) {
             exportModel(Library(folders_).at(name), file, progress);
             return saying(tr("Wrote %1. Import it on the other computer.").arg(textOf(file)));
         }});
}

void LibraryController::verify(const std::string& name) {
    reportedProblems_.clear();
    enqueue({.title = tr("Verifying %1").arg(textOf(name)), .work = [this, name](const Progress& progress) {
                 const InstalledModel model = Library(folders_).verify(name, progress);
                 return model.problem.empty() ? saying(textOf(name + ": " + model.verdict() + "."))
                                              : Worker::Continuation();
             }});
}

void LibraryController::rename(const std::string& name, const std::string& newName,
                               const std::function<void()>& then) {
    enqueue(
        {.title = tr("Renaming %1").arg(textOf(name)), .work = [this, name, newName, then](const Progress&) {
             Library(folders_).rename(name, newName);
             return then;
         }});
}

void LibraryController::remove(const std::string& name) {
    enqueue({.title = tr("Removing %1").arg(textOf(name)), .work = [this, name](const Progress&) {
                 Library(folders_).remove(name);
                 return Worker::Continuation();
             }});
}

void LibraryController::moveTo(const fs::path& folder) {
    enqueue({.title = tr("Moving the models"), .work = [this, folder](const Progress& progress) {
                 Library(folders_).moveTo(folder, progress);
                 return saying(tr("The models are now in %1.").arg(textOf(folder)));
             }});
}

}  // namespace dragoman::gui
