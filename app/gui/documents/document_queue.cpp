#include "app/gui/documents/document_queue.h"

#include <QScopedValueRollback>
#include <numeric>

#include "app/gui/documents/document_route.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {
namespace {

/// A row already shows the name of its file.
QString withoutPath(const QString& message, const fs::path& file) {
    const QString start = textOf(file.string()) + ": ";
    if (!message.startsWith(start)) return message;
    const QString cause = message.mid(start.size());
    const bool hasSubject = cause.startsWith("its ") || cause.startsWith("not ");
    return asSentence((hasSubject                    ? cause
                       : cause.startsWith("cannot ") ? "Dragoman " + cause
                                                     : "it " + cause)
                          .toStdString());
}

QString unsavedText() {
    return DocumentQueue::tr("Your last corrections are not in the file. Review has the way out.");
}

QString doneText(const DocumentQueue::Entry& entry) {
    if (entry.isUnsaved()) return DocumentQueue::tr("Not saved");
    const fs::path& result = entry.task->result();
    QStringList parts{entry.flagged == 0
                          ? DocumentQueue::tr("Done")
                          : DocumentQueue::tr("Done, with %1 to check")
                                .arg(counted(static_cast<qsizetype>(entry.flagged), Noun::Sentence))};
    if (entry.confirmed > 0)
        parts += DocumentQueue::tr("%L1 of %L2 confirmed").arg(entry.confirmed).arg(entry.sentences);

    return (parts << DocumentQueue::tr("Saved as %1")
                         .arg(textOf(entry.task->choice().outputFolder.empty() ? result.filename() : result)))
        .join(" · ");
}

bool isUpToDate(const DocumentTask& task) {
    std::error_code noSource;
    std::error_code noResult;
    return fs::last_write_time(task.source(), noSource) < fs::last_write_time(task.result(), noResult) &&
           !noSource && !noResult;
}

}  // namespace

DocumentQueue::DocumentQueue(ModelController& models, LoadedModels& loaded, const SettingsStore& settings,
                             ProjectStore& projects)
    : models_(models),
      loaded_(loaded),
      settings_(settings),
      projects_(projects),
      finished_(models.library().folders()) {
    storer_.setMaxThreadCount(1);
    connect(&settings, &SettingsStore::changed, this, [this] {
        if (!keepsFinished()) store([this] { finished_.clear(); });
    });
    connect(&projects, &ProjectStore::removed, this, [this](const std::string& id) {
        settleRemoval();
        const QScopedValueRollback pause(isPaused_, true);
        for (int row = rowCount(); row-- > 0;)
            if (entry(row).task->choice().project == id) drop(row);
        QMetaObject::invokeMethod(
            this, [this] { setPaused(isPaused_); }, Qt::QueuedConnection);
    });
    restoreFinished();
    connect(&worker_, &Worker::progressed, this, [this](const QString& activity, int percent) {
        const int row = runningRow();
        if (row < 0) return;
        entries_[row].status = activity;
        entries_[row].percent = percent;
        announce(row);
    });
    connect(&worker_, &Worker::noticed, &loaded, &LoadedModels::noticed);
    // Files that came before the library was read wait for it.
    connect(&models, &ModelController::changed, this, &DocumentQueue::startNext);
}

bool DocumentQueue::keepsFinished() const {
    return settings_.current().keepsHistory && settings_.current().storesSentences;
}

void DocumentQueue::store(const std::function<void()>& work) {
    storer_.start([this, work] {
        try {
            work();
        } catch (const std::exception& error) {
            if (dynamic_cast<const DamagedDatabase*>(&error) != nullptr) finished_.setAside();
            Q_EMIT remarked(
                tr("The list of finished documents is not kept. %1").arg(asSentence(messageOf(error))));
        }
    });
}

void DocumentQueue::restoreFinished() {
    store([this, keeps = keepsFinished()] {
        if (!keeps) return finished_.clear();
        QMetaObject::invokeMethod(this, [this, records = finished_.list()] {
            std::vector<Entry> restored;
            for (const FinishedDocuments::Entry& record : records) {
                restored.push_back({.task = std::make_shared<DocumentTask>(record),
                                    .state = State::Done,

                                    .languages = textOf(record.languages),
                                    .flagged = record.flagged,
                                    .confirmed = record.confirmed,
                                    .sentences = record.sentences,
                                    .revision = textOf(record.revision)});
                restored.back().status = doneText(restored.back());
                std::ranges::transform(record.notices, std::back_inserter(restored.back().notices),
                                       [](const std::string& each) { return textOf(each); });
            }
            if (restored.empty()) return;
            beginInsertRows({}, 0, static_cast<int>(restored.size()) - 1);
            entries_.insert(entries_.begin(), restored.begin(), restored.end());
            endInsertRows();
            Q_EMIT changed();
        });
    });
}

bool DocumentQueue::Entry::isUnsaved() const {
    return notices.contains(unsavedText());
}

void DocumentQueue::keep(const DocumentTask& task, bool isInFile) {
    const auto own = std::ranges::find(entries_, &task, [](const Entry& each) { return each.task.get(); });
    if (own == entries_.end() || own->state != State::Done) return;
    own->notices.removeAll(unsavedText());
    if (!isInFile) own->notices.prepend(unsavedText());
    own->status = doneText(*own);
    announce(static_cast<int>(own - entries_.begin()));
    if (!keepsFinished()) return;
    FinishedDocuments::Entry shown{.languages = own->languages.toStdString(),
                                   .flagged = own->flagged,
                                   .confirmed = own->confirmed,
                                   .sentences = own->sentences,
                                   .revision = own->revision.toStdString()};
    for (const QString& notice : own->notices) shown.notices.push_back(notice.toStdString());
    store([this, shown, kept = own->task] { kept->keepIn(finished_, shown); });
}

void DocumentQueue::forget(const Entry& entry) {
    if (entry.state == State::Done)
        store([this, result = entry.task->result()] { finished_.remove(result); });
}

void DocumentQueue::reopen(int row, const std::function<void(std::shared_ptr<DocumentTask>)>& then) {
    const std::shared_ptr<DocumentTask> task = entry(row).task;
    reopener_.stop();
    if (!task->needsReopening()) return then(task);
    reopener_.start(
        [this, task, then](const Progress&) -> Worker::Continuation {
            Projects(models_.library().folders()).at(task->choice().project);
            task->reopen(finished_);
            return [task, then] { then(task); };
        },
        [this](const QString& message) { Q_EMIT remarked(message); });
}

int DocumentQueue::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(entries_.size());
}

QString DocumentQueue::statusOf(int row) const {
    const Entry& own = entry(row);
    if (own.state != State::Waiting) return own.status;
    return !isPaused_ ? tr("Waiting") : own.percent > 0 ? tr("Paused at %1%").arg(own.percent) : tr("Paused");
}

QString DocumentQueue::remarksOn(int row) const {
    const Entry& own = entry(row);
    return (QStringList(own.revision) + own.notices).join('\n').trimmed();
}

QVariant DocumentQueue::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const fs::path& source = entry(index.row()).task->source();
    if (role == Qt::DisplayRole) return textOf(source.filename().string());
    if (role == Qt::ToolTipRole) return "<qt>" + textOf(source.string()).toHtmlEscaped();
    return role == Qt::AccessibleDescriptionRole ? statusOf(index.row()) + ' ' + remarksOn(index.row())
                                                 : QVariant();
}

int DocumentQueue::openCount() const {
    return static_cast<int>(std::ranges::count_if(entries_, &Entry::isOpen));
}

std::map<std::string, QStringList> DocumentQueue::openFiles() const {
    std::map<std::string, QStringList> files;
    for (const Entry& each : entries_)
        if (each.isOpen()) files[each.task->choice().project] += textOf(each.task->source().string());
    return files;
}

QString DocumentQueue::originOf(int row) const {
    QStringList parts{entry(row).languages, projects_.nameToShow(entry(row).task->choice().project)};
    parts.removeAll("");
    return parts.join(" · ");
}

int DocumentQueue::runningRow() const {
    const auto found = std::ranges::find(entries_, State::Running, &Entry::state);
    return found == entries_.end() ? -1 : static_cast<int>(found - entries_.begin());
}

void DocumentQueue::announce(int row) {
    Q_EMIT dataChanged(index(row), index(row));
    Q_EMIT changed();
}

DocumentChoice DocumentQueue::withLanguages(DocumentChoice choice) const {
    choice.direction = {settings_.current().direction.from, models_.chosenDirection().to};
    choice.model = settings_.current().model;
    return choice;
}

void DocumentQueue::add(const QStringList& paths, DocumentChoice choice) {
    settleRemoval();
    choice = withLanguages(std::move(choice));
    std::vector<fs::path> files;
    for (const QString& each : paths) {
        const fs::path path = fs::absolute(pathOf(each)).lexically_normal();
        if (std::error_code unknown; !fs::is_directory(path, unknown)) {
            files.push_back(path);
            continue;
        }
        folders_.emplace_back(path, choice);
        if (folders_.size() == 1) listNextFolder();
    }
    append(files, choice);
}

void DocumentQueue::listNextFolder() {
    if (folders_.empty()) return;
    const auto goOn = [this] {
        folders_.pop_front();
        listNextFolder();
    };
    lister_.start(
        [this, goOn, folder = folders_.front()](const Progress&) -> Worker::Continuation {
            return [this, goOn, contents = documentsIn(folder.first, folder.second.direction.to)] {
                if (!contents.notice.empty()) Q_EMIT remarked(asSentence(contents.notice));
                append(contents.documents, folders_.front().second, folders_.front().first);
                goOn();
            };
        },
        [this, goOn](const QString& message) {
            Q_EMIT remarked(message);
            goOn();
        });
}

void DocumentQueue::append(const std::vector<fs::path>& files, const DocumentChoice& shared,
                           const fs::path& folder) {
    std::map<fs::path, int> rows;
    for (int row = 0; row < rowCount(); ++row)
        if (const DocumentChoice& own = entry(row).task->choice();
            own.direction == shared.direction && own.project == shared.project)
            rows[entry(row).task->source()] = row;
    std::set<fs::path> seen;
    std::vector<Entry> added;
    int finished = 0;
    for (const fs::path& file : files) {
        DocumentChoice choice = shared;
        if (!folder.empty() && !choice.outputFolder.empty()) {
            // Earlier results may lie in the folder itself.
            if (staysInside(choice.outputFolder.lexically_relative(folder)) &&
                choice.outputFolder != folder && staysInside(file.lexically_relative(choice.outputFolder)))
                continue;
            choice.outputFolder = (choice.outputFolder / file.lexically_relative(folder)).parent_path();
        }
        const auto row = rows.find(file);
        Entry* old = row == rows.end() ? nullptr : &entries_[row->second];
        if (!seen.insert(file).second || (old != nullptr && old->isOpen())) continue;
        const bool isDone = old != nullptr && old->state == State::Done;
        if (isDone && old->task->choice() == choice && isUpToDate(*old->task)) {
            ++finished;
        } else if (old == nullptr || isDone) {
            added.push_back({std::make_shared<DocumentTask>(file, choice)});
        } else {
            *old = {std::make_shared<DocumentTask>(file, choice)};
            Q_EMIT dataChanged(index(row->second), index(row->second));
        }
    }
    if (finished > 0)
        Q_EMIT remarked(tr("Translated already, and unchanged: %1.").arg(counted(finished, Noun::Document)));
    if (!added.empty()) {
        beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(added.size()) - 1);
        entries_.insert(entries_.end(), added.begin(), added.end());
        endInsertRows();
    }
    Q_EMIT changed();
    startNext();
}

void DocumentQueue::startNext() {
    const auto next = std::ranges::find(entries_, State::Waiting, &Entry::state);
    if (isPaused_ || next == entries_.end() || runningRow() >= 0 || models_.installed().empty()) return;
    if (const DocumentChoice& choice = next->task->choice();
        choice.direction.to.empty() && !models_.chosenDirection().to.empty())
        next->task = std::make_shared<DocumentTask>(next->task->source(), withLanguages(choice));
    next->state = State::Running;
    next->status = tr("Reading");
    announce(runningRow());
    worker_.start(
        [this, task = next->task,
         installed = models_.installed()](const Progress& progress) -> Worker::Continuation {
            return [this, found = routeFor(task->open(progress), task->choice(), installed)] {
                translate(found.route, asSentence(found.doubt));
            };
        },
        [this](const QString& message) { finish(State::Failed, message); });
}

void DocumentQueue::translate(const Route& route, const QString& doubt) {
    Entry& own = entries_.at(runningRow());
    const Direction direction = route.direction();
    own.languages = direction.to.empty() ? textOf(route.name()) : languagesText(direction);
    if (!route.hosts().empty()) own.languages = tr("%1, on %2").arg(own.languages, textOf(route.hosts()));
    const DocumentSetup chosen{.options = settings_.translationOptions(),
                               .folders = models_.library().folders().inProject(own.task->choice().project),
                               .usesStore = settings_.current().storesSentences,
                               .wanted = own.task->choice().direction,
                               .nearMatches = projects_.nearMatchesOf(own.task->choice().project)};
    worker_.start(
        [this, doubt, chosen, requests = loaded_.requestsFor(route), task = own.task,
         replacing = own.replacing](const Progress& progress) -> Worker::Continuation {
            DocumentSetup setup = chosen;
            setup.translator = loaded_.engine().load(requests, progress);
            setup.options.glossary =
                loaded_.engine().glossaryFor(setup.translator.direction(), {setup.folders});
            try {
                QStringList notices(doubt.isEmpty() ? 0 : 1, doubt);
                for (const std::string& notice : task->translate(setup, replacing, progress))
                    notices += asSentence(notice);
                return [this, notices] { finish(State::Done, {}, notices); };
            } catch (const ResultExists&) {
                const QString status =
                    task->isResultOurs(finished_)
                        ? tr("%1 is there already.")
                        : tr("%1 is there already, and may hold changes. Replacing it keeps a copy.");
                return [this, status = status.arg(textOf(task->result().filename().string()))] {
                    finish(State::ResultExists, status);
                };
            }
        },
        [this](const QString& message) { finish(State::Failed, message); });
}

void DocumentQueue::finish(State state, const QString& status, const QStringList& notices) {
    const int row = runningRow();
    Entry& own = entries_.at(row);
    own.state = state;
    own.notices = notices;
    own.status = state == State::Failed ? tr("Failed") : tr("Not saved");
    if (state == State::Done)
        own.revision = own.task->revision();
    else
        own.notices += withoutPath(status, own.task->source());
    const std::shared_ptr<DocumentTask> task = own.task;
    if (state != State::Done) task->reset();
    recount(*task);
    keep(*task);
    announce(row);
    // The stored entry of a removed row is now this one's, and must outlive that row.
    if (state == State::Done)
        std::erase_if(removed_, [&](const Entry& each) {
            return each.state == State::Done && each.task->result() == task->result();
        });
    // The row of an earlier translation would write its own sentences over the new result.
    for (int other = rowCount(); state == State::Done && other-- > 0;) {
        if (entry(other).task == task || entry(other).state != State::Done ||
            entry(other).task->result() != task->result())
            continue;
        entries_[other].state = State::Cancelled;
        drop(other);
    }
    startNext();
}

void DocumentQueue::recount(const DocumentTask& task) {
    const auto own = std::ranges::find(entries_, &task, [](const Entry& each) { return each.task.get(); });
    if (own == entries_.end() || own->state != State::Done) return;
    own->flagged = own->task->translation().flaggedCount();
    const auto& sentences = own->task->translation().sentences();
    own->sentences = sentences.size();
    own->confirmed =
        std::ranges::count_if(sentences, [](const auto& each) { return each.ofUser != nullptr; });
    own->status = doneText(*own);
    announce(static_cast<int>(own - entries_.begin()));
}

void DocumentQueue::setPaused(bool isPaused) {
    isPaused_ = isPaused;
    if (const int row = runningRow(); isPaused && row >= 0) {
        worker_.stop();
        entries_[row].state = State::Waiting;
    }
    if (rowCount() > 0) Q_EMIT dataChanged(index(0), index(rowCount() - 1));
    Q_EMIT changed();
    startNext();
}

void DocumentQueue::cancel(int row) {
    Entry& own = entries_.at(row);
    if (!own.isOpen()) return;
    if (own.state == State::Running) worker_.stop();
    // The other thread may still have the old task.
    own = {std::make_shared<DocumentTask>(own.task->source(), own.task->choice()), State::Cancelled};
    own.status = tr("Cancelled");
    announce(row);
    startNext();
}

void DocumentQueue::retry(int row) {
    Entry& own = entries_.at(row);
    if (own.isOpen()) return;
    const bool replaces = own.state == State::ResultExists;
    own = {std::make_shared<DocumentTask>(own.task->source(),
                                          replaces ? own.task->choice() : withLanguages(own.task->choice())),
           State::Waiting, replaces ? Replacing::Allowed : Replacing::Refused};
    announce(row);
    startNext();
}

void DocumentQueue::drop(int row) {
    cancel(row);
    forget(entry(row));
    beginRemoveRows({}, row, row);
    entries_.erase(entries_.begin() + row);
    endRemoveRows();
    Q_EMIT changed();
}

void DocumentQueue::remove(const std::vector<int>& rows) {
    settleRemoval();
    std::vector<Entry> kept;
    for (int row = 0; row < rowCount(); ++row)
        (std::ranges::binary_search(rows, row) && !entry(row).isOpen() ? removed_ : kept)
            .push_back(entry(row));
    if (removed_.empty()) return;
    beginResetModel();
    entries_ = std::move(kept);
    endResetModel();
    Q_EMIT changed();
    Q_EMIT removed(static_cast<int>(removed_.size()));
}

void DocumentQueue::removeFinished() {
    std::vector<int> rows(entries_.size());
    std::iota(rows.begin(), rows.end(), 0);
    remove(rows);
}

void DocumentQueue::undoRemoval() {
    beginResetModel();
    entries_.insert(entries_.begin(), removed_.begin(), removed_.end());
    removed_.clear();
    endResetModel();
    Q_EMIT changed();
}

void DocumentQueue::settleRemoval() {
    for (const Entry& each : std::exchange(removed_, {})) forget(each);
}

}  // namespace dragoman::gui
