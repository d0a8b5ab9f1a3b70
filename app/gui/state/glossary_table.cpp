#include "app/gui/state/glossary_table.h"

#include <QGuiApplication>
#include <QPalette>

#include "app/gui/parts/undoing.h"
#include "app/gui/parts/wording.h"
#include "platform/error.h"

namespace dragoman::gui {
namespace {

// Each step holds two copies of the glossary.
constexpr int maxUndoSteps = 100;
constexpr std::array termFields{&Term::source, &Term::target, &Term::note};

bool mayHold(const Folders& folders, const Direction& direction, const std::vector<Term>& terms) try {
    return loadSavedTerms(folders, direction) == terms;
} catch (const Error&) {
    return true;  // saveTerms() deals with a damaged file
}

}  // namespace

GlossaryTable::GlossaryTable(const ProjectStore& projects)
    : projects_(projects), folders_(projects.folders()) {
    connect(&projects, &ProjectStore::changed, this, [this] { reread(); });
}

bool GlossaryTable::attempt(const std::function<void()>& work) {
    try {
        work();
    } catch (const std::exception& error) {
        Q_EMIT noticed({asSentence(messageOf(error))});
        return false;
    }
    return true;
}

void GlossaryTable::publish() {
    glossary_ = terms_.empty() ? nullptr : std::make_shared<Glossary>(terms_, direction_.from);
    Q_EMIT glossaryChanged();
}

void GlossaryTable::replaceAll(std::vector<Term> terms) {
    beginResetModel();
    terms_ = std::move(terms);
    endResetModel();
    publish();
}

void GlossaryTable::open(const Direction& direction) {
    const std::string project = project_.value_or(projects_.current().id);
    const bool isOtherProject = std::exchange(folders_.project, project) != project;
    const bool isOther = std::exchange(direction_, direction) != direction || isOtherProject;
    const std::string stamp = stampOfSavedTerms(folders_, direction);
    if (std::exchange(stamp_, stamp) == stamp && !isOther) return;
    std::vector<Term> terms;
    attempt([&] { terms = loadSavedTerms(folders_, direction); });

    // Undoing would now lose what another window has done.
    if (!isOther && terms != terms_) changes().clear();
    if (isOther || terms != terms_) replaceAll(std::move(terms));
}

void GlossaryTable::openIn(const std::string& project, const Direction& direction) {
    project_ = project;
    open(direction);
}

bool GlossaryTable::save(const Folders& folders, const Direction& direction, const std::vector<Term>& before,
                         const std::vector<Term>& terms) {
    if (mayHold(folders, direction, before)) return attempt([&] { saveTerms(folders, direction, terms); });
    Q_EMIT noticed({tr("The glossary was changed elsewhere meanwhile, so this change was not made.")});
    // Later, since the caller may be a step of that stack.
    QMetaObject::invokeMethod(
        this,
        [this, &stack = changes_[{folders.project, direction}]] {
            stack.clear();
            reread();
        },
        Qt::QueuedConnection);
    return false;
}

void GlossaryTable::noteChange(const std::vector<Term>& terms) {
    const auto goTo = [this, folders = folders_, direction = direction_](const std::vector<Term>& from,
                                                                         const std::vector<Term>& to) {
        Q_EMIT noticed({});
        if (save(folders, direction, from, to) && direction == direction_ &&
            folders.project == folders_.project)
            replaceAll(to);
    };
    const auto both = std::make_shared<std::pair<std::vector<Term>, std::vector<Term>>>(terms_, terms);
    if (changes().count() == 0) changes().setUndoLimit(maxUndoSteps);
    changes().push(new MadeChange([goTo, both] { goTo(both->second, both->first); },
                                  [goTo, both] { goTo(both->first, both->second); }));
}

bool GlossaryTable::change(std::vector<Term> terms, const QString& news) {
    if (!save(folders_, direction_, terms_, terms)) return false;
    noteChange(terms);
    Q_EMIT noticed({news, tr("Undo"), [&stack = changes()] { stack.undo(); }, true});
    replaceAll(std::move(terms));
    return true;
}

bool GlossaryTable::merge(const std::vector<Term>& added, const QString& news) {
    std::map<std::string, std::string> notes;  // by source
    for (const Term& term : added) notes.try_emplace(term.source);
    std::vector<Term> terms;
    for (const Term& term : terms_) {
        if (notes.contains(term.source))
            notes[term.source] = term.note;
        else
            terms.push_back(term);
    }
    // A note is the person's own, so it stays unless a new one comes.
    for (const Term& term : added)
        terms.push_back({term.source, term.target, term.note.empty() ? notes[term.source] : term.note});
    return change(std::move(terms), news);
}

bool GlossaryTable::add(const Term& term) {
    reread();
    Term tidy;
    return attempt([&] { tidy = tidied(term); }) &&
           merge({tidy}, tr("Added “%1” to the glossary.").arg(textOf(tidy.source)));
}

void GlossaryTable::remove(const std::set<int>& rows) {
    std::vector<Term> kept;
    for (int row = 0; row < std::ssize(terms_); ++row)
        if (!rows.contains(row)) kept.push_back(terms_[row]);
    if (const auto removed = std::ssize(terms_) - std::ssize(kept); removed > 0)
        change(std::move(kept), tr("Removed %1.").arg(counted(removed, Noun::Term)));
}

void GlossaryTable::importFrom(const QString& file) {
    reread();
    std::vector<Term> imported;
    if (!attempt([&] { imported = importTerms(pathOf(file), direction_); })) return;
    merge(imported, tr("Imported %1.").arg(counted(std::ssize(imported), Noun::Term)));
}

void GlossaryTable::exportTo(const QString& file) {
    if (attempt([&] { exportTerms(pathOf(file), direction_, terms_); }))
        Q_EMIT noticed(
            {.text = tr("Exported %1.").arg(counted(std::ssize(terms_), Noun::Term)), .isGoodNews = true});
}

int GlossaryTable::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(terms_.size()) + 1;
}

int GlossaryTable::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : 3;
}

QVariant GlossaryTable::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal) return {};
    if (section == Note) return tr("Note");
    const std::string& language = section == 0 ? direction_.from : direction_.to;
    if (language.empty()) return section == 0 ? tr("Term") : tr("Translation");
    return QString::fromStdString(languageName(language));
}

QVariant GlossaryTable::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const bool isNew = index.row() == std::ssize(terms_);
    const Term term = isNew ? Term{} : terms_[index.row()];
    const QString text = textOf(term.*termFields.at(index.column()));
    if (role == Qt::ToolTipRole && !text.isEmpty()) return "<qt>" + text.toHtmlEscaped();
    if (role == Qt::EditRole || (role == Qt::DisplayRole && !text.isEmpty())) return text;
    if (role == Qt::DisplayRole && index.column() != Note)
        return !isNew ? tr("Do not translate") : index.column() == 0 ? tr("Type a new term") : "";
    if (role == Qt::ForegroundRole && text.isEmpty()) return QGuiApplication::palette().placeholderText();
    return {};
}

Qt::ItemFlags GlossaryTable::flags(const QModelIndex& index) const {
    const bool lacksTerm = index.row() == std::ssize(terms_) && index.column() != Source;
    return QAbstractTableModel::flags(index) |
           (index.isValid() && !lacksTerm ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

bool GlossaryTable::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::EditRole || !flags(index).testFlag(Qt::ItemIsEditable)) return false;
    const bool isNew = index.row() == std::ssize(terms_);
    std::vector<Term> terms = terms_;
    Term& term = isNew ? terms.emplace_back() : terms[index.row()];
    term.*termFields.at(index.column()) = value.toString().toStdString();
    if (!attempt([&] { term = tidied(term); }) || term.source.empty() || terms == terms_) return false;
    if (!save(folders_, direction_, terms_, terms)) return false;
    noteChange(terms);
    // An offer to undo something earlier would now undo this.
    Q_EMIT noticed({});
    if (isNew) beginInsertRows({}, index.row() + 1, index.row() + 1);
    terms_ = std::move(terms);
    if (isNew) endInsertRows();
    Q_EMIT dataChanged(index.siblingAtColumn(0), index.siblingAtColumn(Note));
    publish();
    return true;
}

}  // namespace dragoman::gui
