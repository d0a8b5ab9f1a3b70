#include "app/gui/documents/review_table.h"

#include "app/gui/parts/flag_reasons.h"
#include "app/gui/parts/language_picker.h"
#include "app/gui/parts/undoing.h"
#include "app/gui/parts/wording.h"
#include "engine/storage/translation_memory.h"

namespace dragoman::gui {
namespace {

bool isFlagged(const DocumentTranslation::Sentence& sentence) {
    return !sentence.translation()->flags.empty();
}

QString remarkOn(const DocumentTranslation::Sentence& sentence) {
    QStringList remarks = reasonsFor(*sentence.translation(), sentence.text);
    if (sentence.ofUser) remarks += ReviewTable::tr("Your wording, from the translation memory.");
    if (sentence.count > 1) remarks += ReviewTable::tr("It occurs %L1 times.").arg(sentence.count);
    return remarks.join(' ');
}

}  // namespace

ReviewTable::ReviewTable(Folders folders) : folders_(std::move(folders)) {
    writer_.setMaxThreadCount(1);
}

void ReviewTable::open(std::shared_ptr<DocumentTask> task) {
    beginResetModel();
    if (task != task_) changes_.clear();
    task_ = std::move(task);
    rows_.clear();
    endResetModel();
}

void ReviewTable::arrange(Order order, const QString& search) {
    if (!task_) return;
    beginResetModel();
    rows_.clear();
    const auto& sentences = task_->translation().sentences();
    const auto has = [&](const std::string& text) {
        return textOf(text).contains(search, Qt::CaseInsensitive);
    };
    for (std::size_t i = 0; i < sentences.size(); ++i)
        if (search.isEmpty() || has(sentences[i].text) || has(sentences[i].translation()->text))
            rows_.push_back(i);
    if (order == Order::FlaggedFirst)
        std::ranges::stable_partition(rows_, [&](std::size_t i) { return isFlagged(sentences[i]); });
    endResetModel();
}

const DocumentTranslation::Sentence& ReviewTable::sentenceAt(int row) const {
    return task_->translation().sentences().at(rows_.at(row));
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
    const DocumentTranslation::Sentence& sentence = sentenceAt(index.row());
    if (role == Qt::DisplayRole || role == Qt::EditRole)
        return index.column() == Source ? textOf(sentence.text).simplified()
                                        : textOf(sentence.translation()->text);
    if (index.column() == Source) return {};
    if (role == flaggedRole) return isFlagged(sentence);
    return role == remarkRole || role == Qt::AccessibleDescriptionRole ? remarkOn(sentence) : QVariant();
}

Qt::ItemFlags ReviewTable::flags(const QModelIndex& index) const {
    return QAbstractTableModel::flags(index) |
           (index.column() == Target ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

bool ReviewTable::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::EditRole || index.column() != Target) return false;
    const SharedTranslation before = sentenceAt(index.row()).ofUser;
    try {
        if (value.toString().trimmed().isEmpty())
            throw Error("{}", tr("A translation cannot be empty").toStdString());
        task_->translation().correct(rows_.at(index.row()), value.toString().toStdString());
    } catch (const Error& error) {
        Q_EMIT noticed({asSentence(error.what())});
        return false;
    }
    keep(rows_.at(index.row()), before);
    return true;
}

bool ReviewTable::canRestore(int row) const {
    return row >= 0 && sentenceAt(row).ofUser && sentenceAt(row).ofModel;
}

void ReviewTable::restore(int row) {
    if (!canRestore(row)) return;
    const SharedTranslation before = sentenceAt(row).ofUser;
    task_->translation().restore(rows_.at(row));
    keep(rows_.at(row), before);
}

void ReviewTable::keep(std::size_t sentence, const SharedTranslation& before) {
    const DocumentTranslation::Sentence& own = task_->translation().sentences().at(sentence);
    // Only the writer's thread touches it.
    const auto remembered = std::make_shared<std::optional<std::vector<TranslationMemory::Unit>>>();
    const auto remember = [this, remembered, direction = task_->translation().direction(), source = own.text,
                           after = own.ofUser] {
        TranslationMemory memory(folders_);
        *remembered = memory.unitsOf(source);
        if (after)
            memory.add({{direction, source, after->text}});
        else
            memory.remove(direction, source);
    };
    const auto forget = [this, remembered, source = own.text] {
        if (*remembered) TranslationMemory(folders_).reset(source, **remembered);
    };
    const auto goTo = [this, sentence](const SharedTranslation& wording,
                                       const std::function<void()>& inMemory) {
        task_->translation().restore(sentence, wording);
        Q_EMIT revisited(show(sentence, inMemory));
    };
    changes_.push(
        new MadeChange(std::bind_front(goTo, before, forget), std::bind_front(goTo, own.ofUser, remember)));
    show(sentence, remember);
}

int ReviewTable::show(std::size_t sentence, const std::function<void()>& remember) {
    const auto found = std::ranges::find(rows_, sentence);
    const int row = found == rows_.end() ? -1 : static_cast<int>(found - rows_.begin());
    Q_EMIT noticed({});
    if (row >= 0) Q_EMIT dataChanged(index(row, Source), index(row, Target));
    Q_EMIT corrected(*task_);
    save(task_, Replacing::Refused, remember);
    return row;
}

void ReviewTable::finishWriting() {
    writer_.waitForDone();
    if (unsaved_ > 0) Q_EMIT written(*task_);
}

void ReviewTable::save(const std::shared_ptr<DocumentTask>& task, Replacing replacing,
                       const std::function<void()>& remember) {
    ++unsaved_;
    task->planRewrite();
    Q_EMIT saving(tr("Saving…"));
    writer_.start([this, task, replacing, remember] {
        Notice notice;
        try {
            remember();
        } catch (const std::exception& error) {
            notice.text = tr("The correction is not remembered. %1 ").arg(asSentence(messageOf(error)));
        }
        bool isWritten = false;
        try {
            if (const fs::path copy = task->rewrite(replacing); !copy.empty())
                notice.text += tr("The changed file is kept as %1.").arg(textOf(copy.filename().string()));
            isWritten = true;
        } catch (const std::exception& error) {
            const bool isChanged = dynamic_cast<const ResultExists*>(&error) != nullptr;
            notice = {
                notice.text + tr("The correction is not in the file. %1").arg(asSentence(messageOf(error))),
                isChanged ? tr("Replace it, and keep a copy") : tr("Try again"), [this, task, isChanged] {
                    save(task, isChanged ? Replacing::Allowed : Replacing::Refused, [] {});
                }};
        }
        QMetaObject::invokeMethod(this, [this, task, notice, isWritten] {
            if (--unsaved_ == 0 || task != task_) Q_EMIT written(*task);
            if (unsaved_ == 0)
                Q_EMIT saving(isWritten ? tr("Saved to %1").arg(textOf(task->result().filename().string()))
                                        : tr("Not saved"));
            if (!notice.text.isEmpty()) Q_EMIT noticed(notice);
        });
    });
}

}  // namespace dragoman::gui
