#include "app/gui/review/review_table.h"

#include "app/gui/parts/flag_reasons.h"
#include "app/gui/parts/language_picker.h"
#include "app/gui/parts/sentence_painter.h"
#include "app/gui/parts/undoing.h"
#include "app/gui/parts/wording.h"
#include "engine/document_jobs/corrections.h"

namespace dragoman::gui {
namespace {

QString remarkOn(const ReviewTable::Sentence& sentence, bool isRevision) {
    QStringList remarks = reasonsFor(*sentence.translation(), sentence.text);
    if (sentence.isCarriedOver())
        remarks += sentence.carried.changes.empty()
                       ? ReviewTable::tr("From a near match in your memory.")
                       : ReviewTable::tr("From your memory, with a change carried over.");
    else if (isRevision && !sentence.ofUser && sentence.novelty != Novelty::Reused)
        remarks += sentence.novelty == Novelty::New ? ReviewTable::tr("New.") : ReviewTable::tr("Changed.");
    if (sentence.count > 1) remarks += ReviewTable::tr("It occurs %L1 times.").arg(sentence.count);
    return remarks.join(' ');
}

bool passes(const ReviewTable::Sentence& sentence, ReviewTable::Filter filter) {
    using enum ReviewTable::Filter;
    return filter == All || (filter == Unconfirmed && !sentence.ofUser) ||
           (filter == Flagged && sentence.needsALook()) ||
           (filter == NewOrChanged && sentence.novelty != Novelty::Reused);
}

/// Each number that a wording does not keep: where it is in the source, and what stands for it.
std::set<std::pair<std::size_t, std::string>> oddNumbersIn(std::string_view wording,
                                                           const DocumentTranslation& translation,
                                                           std::size_t sentence) {
    std::set<std::pair<std::size_t, std::string>> numbers;
    for (const FlagSpan& span : translation.checkNumbersOf(sentence, wording))
        numbers.emplace(span.source.begin, span.target.in(wording));
    return numbers;
}

/// What a step of a review does to the memory, and takes back. Only the saver's thread uses it.
struct MemoryChange {
    Folders folders;
    Direction direction;
    std::map<std::string, SharedTranslation> wordings;  // by source; null for one that is taken out
    std::map<std::string, std::vector<TranslationMemory::Unit>> before;

    void apply() {
        if (wordings.empty()) return;
        TranslationMemory memory(folders);
        for (const auto& [source, wording] : wordings) {
            // After a failure it runs again, and must not take its own work for what was there.
            before.try_emplace(source, memory.unitsOf(source));
            if (wording)
                memory.add({{direction, source, wording->text}});
            else
                memory.remove(direction, source);
        }
    }

    void undo() {
        for (const auto& [source, units] : before) TranslationMemory(folders).reset(source, units);
        before.clear();
    }
};

}  // namespace

ReviewTable::ReviewTable(ProjectStore& projects) : saver_(projects) {
    connect(&saver_, &ReviewSaver::noticed, this, &ReviewTable::noticed);
}

void ReviewTable::open(std::shared_ptr<DocumentTask> task) {
    beginResetModel();
    if (task != task_) {
        changes_.clear();
        refused_.clear();
    }
    task_ = std::move(task);
    const auto& sentences = task_->translation().sentences();
    isRevision_ =
        5 * std::ranges::count(sentences, Novelty::New, &Sentence::novelty) <= 4 * std::ssize(sentences);
    rows_.clear();
    endResetModel();
}

void ReviewTable::arrange(Filter filter, Search search) {
    if (!task_) return;
    beginResetModel();
    search_ = std::move(search);
    rows_.clear();
    const auto& sentences = task_->translation().sentences();
    const auto has = [&](const std::string& text) {
        return search_.words.isEmpty() || textOf(text).contains(search_.words, search_.sensitivity);
    };
    for (std::size_t i = 0; i < sentences.size(); ++i)
        if (passes(sentences[i], filter) && (has(sentences[i].text) || has(sentences[i].translation()->text)))
            rows_.push_back(i);
    endResetModel();
}

const ReviewTable::Sentence& ReviewTable::sentenceAt(int row) const {
    return task_->translation().sentences().at(rows_.at(row));
}

int ReviewTable::nextRow(int row, const std::function<bool(const Sentence&)>& test) const {
    for (int step = 1; step <= rowCount(); ++step)
        if (const int next = (row + step) % rowCount(); test(sentenceAt(next))) return next;
    return -1;
}

int ReviewTable::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int ReviewTable::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : 2;
}

QVariant ReviewTable::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal || !task_) return {};
    const Direction& direction = task_->translation().direction();
    const std::string& language = section == Source ? direction.from : direction.to;
    return !language.empty()   ? nameOfLanguage(language)
           : section == Source ? tr("Source")
                               : tr("Translation");
}

QVariant ReviewTable::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const Sentence& sentence = sentenceAt(index.row());
    const bool isSource = index.column() == Source;
    const auto refused = refused_.find(rows_[index.row()]);
    if (refused != refused_.end() && role == Qt::EditRole && !isSource) return refused->second;
    if (refused != refused_.end() && role == SentencePainter::remarkRole && isSource)
        return tr("Your wording is not saved. Click to mend it.");
    // Marks count on each letter keeping its place.
    if (role == Qt::DisplayRole || role == Qt::EditRole)
        return isSource ? textOf(sentence.text).replace('\n', ' ').replace('\r', ' ').replace('\t', ' ')
                        : textOf(sentence.translation()->text);
    // Under the source, where the editor does not cover it.
    if (role == SentencePainter::remarkRole && isSource) return remarkOn(sentence, isRevision_);
    if (role != Qt::AccessibleDescriptionRole || isSource) return {};
    return (sentence.ofUser ? tr("Confirmed. ") : tr("Not confirmed. ")) + remarkOn(sentence, isRevision_);
}

Qt::ItemFlags ReviewTable::flags(const QModelIndex& index) const {
    return QAbstractTableModel::flags(index) |
           (index.column() == Target ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

bool ReviewTable::setData(const QModelIndex& index, const QVariant& value, int role) {
    if ((role != Qt::EditRole && role != SentencePainter::confirmRole) || index.column() != Target)
        return false;
    const std::size_t sentence = rows_.at(index.row());
    const std::string text = value.toString().trimmed().toStdString();
    const Sentence& own = sentenceAt(index.row());
    refused_.erase(sentence);
    if (!text.empty() && !faultOfCorrection(text, own.objects).empty()) refused_[sentence] = value.toString();
    Q_EMIT dataChanged(index.siblingAtColumn(Source), index);
    if (role == SentencePainter::confirmRole) return confirm(sentence, text);
    return text == own.translation()->text ||
           change({sentence}, [&](std::size_t) { task_->translation().draft(sentence, text); }) > 0;
}

bool ReviewTable::confirm(std::size_t sentence, const std::string& text) {
    DocumentTranslation& translation = task_->translation();
    const Sentence& own = translation.sentences()[sentence];
    const bool isShown = text == own.translation()->text;
    if (isShown && own.ofUser && own.ofUser->flags.empty()) return true;
    if (isShown || translation.checkNumbersOf(sentence, text).empty())
        return change({sentence}, [&](std::size_t) { translation.correct(sentence, text); }) > 0;
    if (change({sentence}, [&](std::size_t) { translation.draft(sentence, text); }) > 0)
        Q_EMIT noticed({tr("The numbers are not those of the source. If you mean that, confirm again.")});
    return false;
}

void ReviewTable::takeNearMatch(int row, const QString& text) {
    change({rows_.at(row)},
           [&](std::size_t sentence) { task_->translation().draft(sentence, text.toStdString(), true); });
}

int ReviewTable::takeRemembered(const std::map<std::size_t, std::string>& wordings) {
    std::vector<std::size_t> open;
    for (const auto& [index, text] : wordings)
        if (const Sentence& own = task_->translation().sentences().at(index);
            !own.ofUser && !own.draft && faultOfCorrection(text, own.objects).empty())
            open.push_back(index);
    return change(
        open, [&](std::size_t sentence) { task_->translation().correct(sentence, wordings.at(sentence)); });
}

int ReviewTable::replace(int firstRow, int lastRow, const QString& replacement) {
    const auto textOfSentence = [this](std::size_t sentence) {
        return textOf(task_->translation().sentences()[sentence].translation()->text);
    };
    std::vector<std::size_t> found;
    for (int row = firstRow; row <= lastRow && !search_.words.isEmpty(); ++row)
        if (textOfSentence(rows_.at(row)).contains(search_.words, search_.sensitivity))
            found.push_back(rows_[row]);
    return change(found, [&](std::size_t sentence) {
        const std::string text =
            textOfSentence(sentence).replace(search_.words, replacement, search_.sensitivity).toStdString();
        DocumentTranslation& translation = task_->translation();
        const SharedTranslation confirmed = translation.sentences()[sentence].ofUser;
        // A number may have been confirmed to differ, as when miles became kilometres.
        const bool staysConfirmed =
            confirmed && std::ranges::includes(oddNumbersIn(confirmed->text, translation, sentence),
                                               oddNumbersIn(text, translation, sentence));
        staysConfirmed ? translation.correct(sentence, text) : translation.draft(sentence, text);
    });
}

bool ReviewTable::canRestore(int row) const {
    return row >= 0 && sentenceAt(row).ofModel && sentenceAt(row).translation() != sentenceAt(row).ofModel;
}

void ReviewTable::restore(int row) {
    if (canRestore(row))
        change({rows_.at(row)}, [this](std::size_t sentence) { task_->translation().restore(sentence, {}); });
}

int ReviewTable::change(const std::vector<std::size_t>& sentences,
                        const std::function<void(std::size_t)>& edit) {
    Wordings before;
    Wordings after;
    const auto memory =
        std::make_shared<MemoryChange>(MemoryChange{saver_.foldersOf(*task_), task_->directionInMemory()});
    QString refusal;
    for (const std::size_t index : sentences) {
        const Sentence& sentence = task_->translation().sentences().at(index);
        const DocumentTranslation::Wording old = sentence;
        try {
            edit(index);
            if (sentence.translation()->text.empty()) {
                task_->translation().restore(index, old);
                throw Error("{}", tr("A translation cannot be empty").toStdString());
            }
        } catch (const Error& error) {
            refusal = asSentence(error.what());
            continue;
        }
        before[index] = old;
        after[index] = sentence;
        refused_.erase(index);
        // A draft leaves the memory as it is.
        if ((old.ofUser != sentence.ofUser || !old.covered.empty()) && !sentence.draft)
            memory->wordings[sentence.text] = sentence.ofUser;
    }
    const auto goTo = [this](const Wordings& wordings, const std::function<void()>& remember) {
        for (const auto& [index, wording] : wordings) task_->translation().restore(index, wording);
        show(remember);
        if (const auto row = std::ranges::find(rows_, wordings.begin()->first); row != rows_.end())
            Q_EMIT revisited(static_cast<int>(row - rows_.begin()));
    };
    if (!after.empty()) {
        changes_.push(new MadeChange(std::bind_front(goTo, before, [memory] { memory->undo(); }),
                                     std::bind_front(goTo, after, [memory] { memory->apply(); })));
        show([memory] { memory->apply(); });
    }
    if (!refusal.isEmpty())
        Q_EMIT noticed(
            {sentences.size() == 1
                 ? refusal
                 : tr("Left as they were: %1. %2")
                       .arg(counted(std::ssize(sentences) - std::ssize(after), Noun::Sentence), refusal)});
    return static_cast<int>(after.size());
}

void ReviewTable::show(const std::function<void()>& remember) {
    Q_EMIT noticed({});
    if (!rows_.empty()) Q_EMIT dataChanged(index(0, Source), index(rowCount() - 1, Target));
    Q_EMIT corrected(*task_);
    saver_.save(task_, remember);
}

}  // namespace dragoman::gui
