#pragma once

#include <QAbstractTableModel>
#include <QUndoStack>

#include "app/gui/parts/notice_bar.h"
#include "engine/bitext/glossary_files.h"

namespace dragoman::gui {

/// The saved glossary of the languages in use. Each change is saved at once. Its last row is empty, for a new
/// term.
class GlossaryTable : public QAbstractTableModel {
    Q_OBJECT

public:
    explicit GlossaryTable(Folders folders) : folders_(std::move(folders)) {}

    const std::vector<Term>& terms() const { return terms_; }
    /// Null if it has no terms.
    const std::shared_ptr<const Glossary>& glossary() const { return glossary_; }

    /// Reads the file, unless it is as it was. Another window may have changed it.
    void open(const Direction& direction);
    void remove(const std::set<int>& rows);
    /// The file's terms replace those with the same source.
    void importFrom(const QString& file);
    void exportTo(const QString& file);
    /// Of the changes to this glossary.
    QUndoStack& changes() { return changes_[direction_]; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

Q_SIGNALS:
    void glossaryChanged();
    void noticed(const dragoman::gui::Notice& notice);

private:
    /// Reports what `work` throws, and returns whether it went well.
    bool attempt(const std::function<void()>& work);
    void replaceAll(std::vector<Term> terms);
    /// Saves, and offers to undo it.
    void change(std::vector<Term> terms, const QString& news);
    /// Before `terms`, which have been saved, take the place of the present ones.
    void noteChange(const std::vector<Term>& terms);
    void publish();

    Folders folders_;
    Direction direction_;
    std::string stamp_;  // of the file, when it was last read
    std::vector<Term> terms_;
    std::shared_ptr<const Glossary> glossary_;
    std::map<Direction, QUndoStack> changes_;
};

}  // namespace dragoman::gui
