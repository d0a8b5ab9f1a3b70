#include "app/gui/state/glossary_table.h"

#include <QGuiApplication>
#include <QPalette>

#include "app/gui/parts/wording.h"
#include "engine/support/error.h"

namespace dragoman::gui {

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
    if (std::exchange(direction_, direction) != direction || terms != terms_) replaceAll(std::move(terms));
}

void GlossaryTable::change(std::vector<Term> terms, const QString& news) {
    if (!attempt([&] { saveTerms(folders_, direction_, terms); })) return;
    Q_EMIT noticed({news, tr("Undo"), [this, direction = direction_, before = terms_] {
                        if (attempt([&] { saveTerms(folders_, direction, before); })) open(direction_);
                    }});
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
    // An offer to undo something earlier would now lose this.
    Q_EMIT noticed({});
    if (isNew) beginInsertRows({}, index.row() + 1, index.row() + 1);
    terms_ = std::move(terms);
    if (isNew) endInsertRows();
    Q_EMIT dataChanged(index.siblingAtColumn(0), index.siblingAtColumn(1));
    publish();
    return true;
}

}  // namespace dragoman::gui
