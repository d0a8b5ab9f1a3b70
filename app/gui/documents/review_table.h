#pragma once

#include <QAbstractTableModel>
#include <QThreadPool>
#include <QUndoStack>

#include "app/gui/documents/document_task.h"
#include "app/gui/parts/notice_bar.h"

namespace dragoman::gui {

/// The sentences of a translated document. A correction is remembered, and written to the result, on another
/// thread.
class ReviewTable : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Source, Target };
    enum class Order { FlaggedFirst, Document };
    /// Of the target's cell: why it is flagged, or where it came from.
    static constexpr int remarkRole = Qt::UserRole;
    static constexpr int flaggedRole = Qt::UserRole + 1;

    explicit ReviewTable(Folders folders);

    const std::shared_ptr<DocumentTask>& task() const { return task_; }
    void open(std::shared_ptr<DocumentTask> task);
    /// Rows keep their places until this is called again, so a corrected one does not jump.
    void arrange(Order order, const QString& search);

    const DocumentTranslation::Sentence& sentenceAt(int row) const;
    bool canRestore(int row) const;
    /// Back to the model's wording, and out of the memory.
    void restore(int row);
    /// Undoing a correction takes it out of the result and the memory too.
    QUndoStack& changes() { return changes_; }
    void finishWriting();

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

Q_SIGNALS:
    void corrected(const dragoman::gui::DocumentTask& task);
    void written(const dragoman::gui::DocumentTask& task);
    /// Undo or redo has changed this row.
    void revisited(int row);
    void saving(const QString& status);
    void noticed(const dragoman::gui::Notice& notice);

private:
    /// After a sentence has been changed from `before`.
    void keep(std::size_t sentence, const SharedTranslation& before);
    /// Returns its row, or -1 if the search hides it.
    int show(std::size_t sentence, const std::function<void()>& remember);
    void save(const std::shared_ptr<DocumentTask>& task, Replacing replacing,
              const std::function<void()>& remember);

    Folders folders_;
    std::shared_ptr<DocumentTask> task_;
    std::vector<std::size_t> rows_;
    int unsaved_ = 0;
    QUndoStack changes_;
    QThreadPool writer_;  // last, so that it finishes while the rest is there
};

}  // namespace dragoman::gui
