#pragma once

#include <QAbstractTableModel>
#include <QUndoStack>

#include "app/gui/documents/document_task.h"
#include "app/gui/parts/notice_bar.h"
#include "app/gui/review/review_saver.h"

namespace dragoman::gui {

/// The sentences of a translated document, in its order. A change is written to the result, and a confirmed
/// sentence is remembered.
class ReviewTable : public QAbstractTableModel {
    Q_OBJECT

public:
    using Sentence = DocumentTranslation::Sentence;
    enum Column { Source, Target };
    enum class Filter { All, Unconfirmed, Flagged, NewOrChanged };
    struct Search {
        QString words;
        Qt::CaseSensitivity sensitivity = Qt::CaseInsensitive;
    };

    explicit ReviewTable(ProjectStore& projects);

    const std::shared_ptr<DocumentTask>& task() const { return task_; }
    ReviewSaver& saver() { return saver_; }
    const Search& search() const { return search_; }
    void open(std::shared_ptr<DocumentTask> task);
    /// Rows stay until this is called again, so a corrected one does not jump.
    void arrange(Filter filter, Search search);

    const Sentence& sentenceAt(int row) const;

    /// The first after `row`, going round, that passes the test. -1 if there is none.
    int nextRow(int row, const std::function<bool(const Sentence&)>& test) const;

    /// As a draft, which stays a sentence to check.
    void takeNearMatch(int row, const QString& text);
    /// Wordings that the memory has got since the document was translated, by sentence. Returns how many
    /// sentences had none of the person's.
    int takeRemembered(const std::map<std::size_t, std::string>& wordings);
    /// What is searched for, in the translations of those rows, as one step to undo. Returns how many have
    /// changed.
    int replace(int firstRow, int lastRow, const QString& replacement);
    bool canRestore(int row) const;
    /// Back to the model's wording, and out of the memory.
    void restore(int row);
    /// Undoing a correction takes it out of the result and the memory too.
    QUndoStack& changes() { return changes_; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    /// The edit role makes a draft. A wording with other numbers than the source's is confirmed only at the
    /// second time.
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

Q_SIGNALS:
    void corrected(const dragoman::gui::DocumentTask& task);
    /// Undo or redo has changed this row.
    void revisited(int row);
    void noticed(const dragoman::gui::Notice& notice);

private:
    using Wordings = std::map<std::size_t, DocumentTranslation::Wording>;  // by sentence

    /// Calls `edit` with each of those sentences, and keeps what it did as one step to undo. Returns how many
    /// it did not refuse.
    int change(const std::vector<std::size_t>& sentences, const std::function<void(std::size_t)>& edit);
    void show(const std::function<void()>& remember);
    bool confirm(std::size_t sentence, const std::string& text);

    std::shared_ptr<DocumentTask> task_;
    std::vector<std::size_t> rows_;
    std::map<std::size_t, QString> refused_;  // what was typed and cannot be written, until it is mended
    Search search_;
    bool isRevision_ = false;
    QUndoStack changes_;
    ReviewSaver saver_;
};

}  // namespace dragoman::gui
