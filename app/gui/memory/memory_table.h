#pragma once

#include <QAbstractTableModel>
#include <QUndoStack>
#include <set>

#include "app/gui/parts/notice_bar.h"
#include "app/gui/parts/work_queue.h"
#include "app/gui/state/project_store.h"

namespace dragoman::gui {

/// The units of the project's translation memory that a search finds. It reads and writes on another thread.
class MemoryTable : public QAbstractTableModel {
    Q_OBJECT

public:
    using Then = std::function<void(const Notice&)>;
    static constexpr std::size_t maxShown = 500;

    explicit MemoryTable(ProjectStore& projects);

    /// Of the whole memory.
    std::size_t size() const { return size_; }
    bool isBusy() const { return tasks_ > 0; }
    QUndoStack& changes() { return changes_; }

    void search(const QString& words);
    void remove(const std::set<int>& rows);
    /// If `then` is given, it gets the notice.
    void importFrom(const QStringList& files, const Then& then = {});
    void exportTo(const QString& file);
    void clear();

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

Q_SIGNALS:
    void stateChanged();
    void noticed(const dragoman::gui::Notice& notice);

private:
    using Units = std::vector<TranslationMemory::Unit>;

    void restore(const Units& removed, const Units& added);
    /// As one step to undo, unless it would overwrite another unit.
    void replace(const Units& removed, const Units& added, const QString& news);
    void write(const std::function<Notice(TranslationMemory&)>& work, bool searchesAgain = true,
               const Then& then = {});

    ProjectStore& projects_;
    std::string project_;  // whose changes can be undone
    QString words_;
    Units units_;
    std::size_t size_ = 0;
    int tasks_ = 0;
    QUndoStack changes_;
    Worker reader_;
    WorkQueue writer_;
};

}  // namespace dragoman::gui
