#pragma once

#include <QAbstractListModel>
#include <deque>

#include "app/gui/documents/document_task.h"
#include "app/gui/state/model_controller.h"
#include "app/gui/state/project_store.h"

namespace dragoman::gui {

/// The files that wait, are being translated or are done. They take their turns on another thread. Those that
/// are done come back after a restart.
class DocumentQueue : public QAbstractListModel {
    Q_OBJECT

public:
    enum class State { Waiting, Running, Done, Failed, ResultExists, Cancelled };

    struct Entry {
        std::shared_ptr<DocumentTask> task;
        State state = State::Waiting;
        Replacing replacing = Replacing::Refused;
        QString status;
        QString languages;
        QStringList notices;
        int percent = 0;
        std::size_t flagged = 0;
        std::size_t confirmed = 0;
        std::size_t sentences = 0;
        QString revision;

        /// Whether its review has corrections that its result lacks.
        bool isUnsaved() const;
        bool isOpen() const { return state == State::Waiting || state == State::Running; }
    };

    DocumentQueue(ModelController& models, LoadedModels& loaded, const SettingsStore& settings,
                  ProjectStore& projects);

    ~DocumentQueue() override { settleRemoval(); }

    const Entry& entry(int row) const { return entries_.at(row); }
    int openCount() const;
    /// By the id of their project.
    std::map<std::string, QStringList> openFiles() const;
    /// Its languages, and its project if there are several.
    QString originOf(int row) const;
    bool isPaused() const { return isPaused_; }
    /// The entry's status, and "Paused" where that applies.
    QString statusOf(int row) const;
    /// A line for each.
    QString remarksOn(int row) const;

    /// Files and folders, for the languages and the model that are chosen now. A file that is in the list
    /// and has no result tries again in its row.
    void add(const QStringList& paths, DocumentChoice choice);
    void setPaused(bool isPaused);
    void cancel(int row);
    /// With the languages and the model that are chosen now, unless it is only to replace a result.
    void retry(int row);
    /// Those of these rows, which are in order, that are neither waiting nor running.
    void remove(const std::vector<int>& rows);
    void removeFinished();
    /// Brings back the finished documents that were last removed.
    void undoRemoval();
    /// After a correction.
    void recount(const DocumentTask& task);
    /// After its result has been written, or could not be.
    void keep(const DocumentTask& task, bool isInFile = true);
    /// Calls `then` once a finished document can be reviewed.
    void reopen(int row, const std::function<void(std::shared_ptr<DocumentTask>)>& then);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

Q_SIGNALS:
    void changed();
    void remarked(const QString& message);
    /// By the user, and for now it can be undone.
    void removed(int documents);

private:
    DocumentChoice withLanguages(DocumentChoice choice) const;
    /// The results of files from a `folder` keep their places under it.
    void append(const std::vector<fs::path>& files, const DocumentChoice& shared,
                const fs::path& folder = {});
    void listNextFolder();
    void startNext();
    void translate(const Route& route, const QString& doubt);
    void finish(State state, const QString& status, const QStringList& notices = {});
    void restoreFinished();
    void forget(const Entry& entry);
    void drop(int row);
    void settleRemoval();
    void store(const std::function<void()>& work);
    bool keepsFinished() const;
    int runningRow() const;
    void announce(int row);

    ModelController& models_;
    LoadedModels& loaded_;
    const SettingsStore& settings_;
    ProjectStore& projects_;
    std::vector<Entry> entries_;
    std::deque<std::pair<fs::path, DocumentChoice>> folders_;  // the first is being listed
    std::vector<Entry> removed_;                               // still stored
    bool isPaused_ = false;
    FinishedDocuments finished_;
    QThreadPool storer_;  // it ends its work before the window does
    Worker reopener_;
    Worker lister_;
    Worker worker_;
};

}  // namespace dragoman::gui
