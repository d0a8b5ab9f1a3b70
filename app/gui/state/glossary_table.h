#pragma once

#include <QAbstractTableModel>
#include <QUndoStack>

#include "app/gui/parts/notice_bar.h"
#include "app/gui/state/project_store.h"
#include "engine/bitext/glossary_files.h"

namespace dragoman::gui {

/// A saved glossary of the project in use. Each change is saved at once. Its last row is empty, for a new
/// term.
class GlossaryTable : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Source, Target, Note };

    explicit GlossaryTable(const ProjectStore& projects);

    const Direction& direction() const { return direction_; }

    const std::vector<Term>& terms() const { return terms_; }
    /// Null if it has no terms.
    const std::shared_ptr<const Glossary>& glossary() const { return glossary_; }

    /// Reads the file, unless it is as it was. Another window may have changed it.
    void open(const Direction& direction);
    void reread() { open(Direction(direction_)); }
    /// From now on it stays with that project, whichever is in use.
    void openIn(const std::string& project, const Direction& direction);
    void remove(const std::set<int>& rows);
    /// In place of any with its source. Returns whether it was taken.
    bool add(const Term& term);
    /// The file's terms replace those with the same source.
    void importFrom(const QString& file);
    void exportTo(const QString& file);
    /// Of the changes to this glossary.
    QUndoStack& changes() { return changes_[{folders_.project, direction_}]; }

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
    /// Refuses if the file no longer holds `before`.
    bool save(const Folders& folders, const Direction& direction, const std::vector<Term>& before,
              const std::vector<Term>& terms);
    void replaceAll(std::vector<Term> terms);
    bool merge(const std::vector<Term>& added, const QString& news);
    /// Saves, and offers to undo it.
    bool change(std::vector<Term> terms, const QString& news);
    /// Before `terms`, which have been saved, take the place of the present ones.
    void noteChange(const std::vector<Term>& terms);
    void publish();

    const ProjectStore& projects_;
    std::optional<std::string> project_;
    Folders folders_;
    Direction direction_;
    std::string stamp_;  // of the file, when it was last read
    std::vector<Term> terms_;
    std::shared_ptr<const Glossary> glossary_;
    std::map<std::pair<std::string, Direction>, QUndoStack> changes_;  // by project too
};

}  // namespace dragoman::gui
