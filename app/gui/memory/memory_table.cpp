#include "app/gui/memory/memory_table.h"

#include "app/gui/parts/sentence_painter.h"
#include "app/gui/parts/undoing.h"
#include "app/gui/parts/wording.h"
#include "platform/files.h"

namespace dragoman::gui {
namespace {

Notice newsOf(const QString& form, std::size_t count) {
    return {.text = form.arg(counted(static_cast<qsizetype>(count), Noun::Translation)), .isGoodNews = true};
}

/// Of the units that an import added, those that took the place of others.
std::vector<TranslationMemory::Unit> overwritingOf(const TranslationMemory::Changes& changes) {
    std::set<std::pair<Direction, std::string>> places;
    for (const TranslationMemory::Unit& unit : changes.removed) places.emplace(unit.direction, unit.source);
    std::vector<TranslationMemory::Unit> units;
    for (const TranslationMemory::Unit& unit : changes.added)
        if (places.contains({unit.direction, TranslationMemory::keyOf(unit.source)})) units.push_back(unit);
    return units;
}

}  // namespace

MemoryTable::MemoryTable(ProjectStore& projects) : projects_(projects), project_(projects.current().id) {
    connect(&projects, &ProjectStore::changed, this, [this] {
        if (std::exchange(project_, projects_.current().id) == projects_.current().id) return;
        changes_.clear();
        Q_EMIT noticed({});
        beginResetModel();
        units_.clear();
        endResetModel();
    });
}

void MemoryTable::search(const QString& words) {
    words_ = words;
    reader_.start(
        [this, words, folders = projects_.folders()](const Progress&) -> Worker::Continuation {
            std::optional<TranslationMemory> memory;
            if (fs::exists(TranslationMemory::fileIn(folders))) memory.emplace(folders);
            return [this, size = memory ? memory->size() : 0,
                    units = memory ? memory->search(words.toStdString(), maxShown) : Units()] {
                beginResetModel();
                units_ = units;
                size_ = size;
                endResetModel();
                Q_EMIT stateChanged();
            };
        },
        [this](const QString& message) { Q_EMIT noticed({message}); });
}

void MemoryTable::write(const std::function<Notice(TranslationMemory&)>& work, bool searchesAgain,
                        const Then& then) {
    ++tasks_;
    Q_EMIT stateChanged();
    const auto finish = [this, then](const Notice& notice, bool searches) {
        --tasks_;
        if (searches) search(words_);
        Q_EMIT stateChanged();
        then ? then(notice) : Q_EMIT noticed(notice);
        Q_EMIT projects_.memoryChanged();
    };
    writer_.add(
        [work, finish, searchesAgain, folders = projects_.folders()]() -> Worker::Continuation {
            TranslationMemory memory(folders);
            return std::bind_front(finish, work(memory), searchesAgain);
        },
        [finish](const QString& message) { finish({message}, true); });
}

void MemoryTable::replace(const Units& removed, const Units& added, const QString& news) {
    const auto work = [removed, added](TranslationMemory& memory) {
        memory.replace(removed, added);
        return Notice();
    };
    // An edited row keeps its place.
    write(work, added.empty(), [=, this, project = project_](const Notice& failure) {
        if (!failure.text.isEmpty() || project != project_) return Q_EMIT noticed(failure);
        changes_.push(
            new MadeChange([=, this] { restore(added, removed); }, [=, this] { restore(removed, added); }));
        Q_EMIT noticed(news.isEmpty() ? Notice()
                                      : Notice{news, tr("Undo"), [this] { changes_.undo(); }, true});
    });
}

void MemoryTable::remove(const std::set<int>& rows) {
    Units removed;
    for (const int row : rows) removed.insert(removed.begin(), units_.at(row));
    if (!removed.empty()) replace(removed, {}, newsOf(tr("Deleted %1."), removed.size()).text);
}

void MemoryTable::importFrom(const QStringList& files, const Then& then) {
    const auto changes = std::make_shared<TranslationMemory::Changes>();
    const auto import = [files, changes](TranslationMemory& memory) {
        std::size_t count = 0;
        QStringList problems;
        for (const QString& file : files) {
            try {
                count += memory.importTmx(pathOf(file), {}, changes.get());
            } catch (const Error& error) {
                problems += asSentence(error.what());
            }
        }
        const Notice news = newsOf(tr("Imported %1."), count);
        return problems.empty() ? news
                                : Notice{(QStringList(count > 0 ? 1 : 0, news.text) + problems).join('\n')};
    };
    write(import, true, [this, changes, then, project = project_](Notice outcome) {
        // It may have filled the ids of units that were deleted, which the index would not notice.
        projects_.dropNearMatchesOf(project);
        if (project == project_ && !changes->added.empty())
            changes_.push(new MadeChange([this, changes] { restore(changes->added, changes->removed); },
                                         [this, changes] { restore(changes->removed, changes->added); }));
        if (project == project_ && !changes->removed.empty())
            outcome = {tr("%1 That replaced %2 in your memory.")
                           .arg(outcome.text, counted(std::ssize(changes->removed), Noun::Translation)),
                       tr("Keep mine"), [this, changes, project] {
                           if (project == project_) restore(overwritingOf(*changes), changes->removed);
                       }};
        then ? then(outcome) : Q_EMIT noticed(outcome);
    });
}

void MemoryTable::restore(const Units& removed, const Units& added) {
    write([removed, added](TranslationMemory& memory) {
        const auto left = static_cast<qsizetype>(memory.restore(removed, added));
        return left == 0
                   ? Notice()
                   : Notice{tr("Kept %1 that you have changed since.").arg(counted(left, Noun::Translation))};
    });
}

void MemoryTable::exportTo(const QString& file) {
    write(
        [file](TranslationMemory& memory) {
            return newsOf(tr("Exported %1."), memory.exportTmx(pathOf(file)));
        },
        false);
}

void MemoryTable::clear() {
    changes_.clear();
    write([](TranslationMemory& memory) { return newsOf(tr("Deleted %1."), memory.clear()); });
}

int MemoryTable::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(units_.size());
}

int MemoryTable::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : 2;
}

QVariant MemoryTable::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal) return {};
    return section == 0 ? tr("Sentence") : tr("Your translation");
}

QVariant MemoryTable::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const TranslationMemory::Unit& unit = units_.at(index.row());
    if (role == Qt::DisplayRole || role == Qt::EditRole)
        return textOf(index.column() == 0 ? unit.source : unit.target);
    return role == SentencePainter::remarkRole && index.column() == 0 ? languagesText(unit.direction)
                                                                      : QVariant();
}

Qt::ItemFlags MemoryTable::flags(const QModelIndex& index) const {
    return QAbstractTableModel::flags(index) | (index.isValid() ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

bool MemoryTable::setData(const QModelIndex& index, const QVariant& value, int role) {
    if ((role != Qt::EditRole && role != SentencePainter::confirmRole) || !index.isValid()) return false;
    const QString text = value.toString().trimmed();
    if (text.isEmpty()) {
        Q_EMIT noticed({tr("Neither side can be empty. Delete takes the whole row out.")});
        return false;
    }
    if (text == index.data()) return true;
    TranslationMemory::Unit& unit = units_.at(index.row());
    const TranslationMemory::Unit before = unit;
    (index.column() == 0 ? unit.source : unit.target) = text.toStdString();
    replace({before}, {unit}, {});
    Q_EMIT dataChanged(index, index);
    return true;
}

}  // namespace dragoman::gui
