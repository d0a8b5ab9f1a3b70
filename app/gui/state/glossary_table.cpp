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

}  // namespace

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
    const std::string stamp = stampOfSavedTerms(folders_, direction);
    if (std::exchange(stamp_, stamp) == stamp && direction == direction_) return;
    std::vector<Term> terms;
    attempt([&] { terms = loadSavedTerms(folders_, direction); });
    const bool isOther = std::exchange(direction_, direction) != direction;
    // Undoing would now lose what another window has done.
    if (!isOther && terms != terms_) changes().clear();
    if (isOther || terms != terms_) replaceAll(std::move(terms));
}

void GlossaryTable::noteChange(const std::vector<Term>& terms) {
    const auto goTo = [this, direction = direction_](const std::vector<Term>& wanted) {
        Q_EMIT noticed({});
        if (attempt([&] { saveTerms(folders_, direction, wanted); }) && direction == direction_)
            replaceAll(wanted);
    };
    if (changes().count() == 0) changes().setUndoLimit(maxUndoSteps);
    changes().push(new MadeChange(std::bind_front(goTo, terms_), std::bind_front(goTo, terms)));
}

void GlossaryTable::change(std::vector<Term> terms, const QString& news) {
    if (!attempt([&] { saveTerms(folders_, direction_, terms); })) return;
    noteChange(terms);
    Q_EMIT noticed({news, tr("Undo"), [this, direction = direction_] { changes_[direction].undo(); }});
    replaceAll(std::move(terms));
}

void GlossaryTable::remove(const std::set<int>& rows) {
    std::vector<Term> kept;
    for (int row = 0; row < std::ssize(terms_); ++row)
        if (!rows.contains(row)) kept.push_back(terms_[row]);
    if (const auto removed = std::ssize(terms_) - std::ssize(kept); removed > 0)
        change(std::move(kept), tr("Removed %1.").arg(counted(removed, Noun::Term)));
}

void GlossaryTable::importFrom(const QString& file) {
    std::vector<Term> imported;
    if (!attempt([&] { imported = importTerms(pathOf(file), direction_); })) return;
    std::set<std::string> sources;
    for (const Term& term : imported) sources.insert(term.source);
    std::vector<Term> terms = terms_;
    std::erase_if(terms, [&](const Term& term) { return sources.contains(term.source); });
    terms.insert(terms.end(), imported.begin(), imported.end());
    change(std::move(terms), tr("Imported %1.").arg(counted(std::ssize(imported), Noun::Term)));
}

void GlossaryTable::exportTo(const QString& file) {
    attempt([&] { exportTerms(pathOf(file), direction_, terms_); });
}

int GlossaryTable::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(terms_.size()) + 1;
}

int GlossaryTable::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : 2;
}

QVariant GlossaryTable::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal) return {};
    const std::string& language = section == 0 ? direction_.from : direction_.to;
    if (language.empty()) return section == 0 ? tr("Term") : tr("Translation");
    return QString::fromStdString(languageName(language));
}

QVariant GlossaryTable::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const bool isNew = index.row() == std::ssize(terms_);
    const Term term = isNew ? Term{} : terms_[index.row()];
    const QString text = QString::fromStdString(index.column() == 0 ? term.source : term.target);
    if (role == Qt::EditRole || (role == Qt::DisplayRole && !text.isEmpty())) return text;
    if (role == Qt::DisplayRole)
        return !isNew ? tr("Do not translate") : index.column() == 0 ? tr("Type a new term") : "";
    if (role == Qt::ForegroundRole && text.isEmpty()) return QGuiApplication::palette().placeholderText();
    return {};
}

Qt::ItemFlags GlossaryTable::flags(const QModelIndex& index) const {
    const bool lacksTerm = index.row() == std::ssize(terms_) && index.column() == 1;
    return QAbstractTableModel::flags(index) |
           (index.isValid() && !lacksTerm ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

bool GlossaryTable::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::EditRole || !flags(index).testFlag(Qt::ItemIsEditable)) return false;
    const bool isNew = index.row() == std::ssize(terms_);
    std::vector<Term> terms = terms_;
    Term& term = isNew ? terms.emplace_back() : terms[index.row()];
    (index.column() == 0 ? term.source : term.target) = value.toString().toStdString();
    if (!attempt([&] { term = tidied(term); }) || term.source.empty() || terms == terms_) return false;
    if (!attempt([&] { saveTerms(folders_, direction_, terms); })) return false;
    noteChange(terms);
    // An offer to undo something earlier would now undo this.
    Q_EMIT noticed({});
    if (isNew) beginInsertRows({}, index.row() + 1, index.row() + 1);
    terms_ = std::move(terms);
    if (isNew) endInsertRows();
    Q_EMIT dataChanged(index.siblingAtColumn(0), index.siblingAtColumn(1));
    publish();
    return true;
}

}  // namespace dragoman::gui
