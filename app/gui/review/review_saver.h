#pragma once

#include <QThreadPool>
#include <deque>

#include "app/gui/documents/document_task.h"
#include "app/gui/parts/notice_bar.h"
#include "app/gui/state/project_store.h"

namespace dragoman::gui {

/// Takes the changes of a review to the memory and to the result, on another thread.
class ReviewSaver : public QObject {
    Q_OBJECT

public:
    explicit ReviewSaver(ProjectStore& projects) : projects_(projects) { writer_.setMaxThreadCount(1); }

    Folders foldersOf(const DocumentTask& task) const {
        return projects_.folders().inProject(task.choice().project);
    }
    /// `remember` is called first, on that thread, and again with the next change if the memory fails.
    void save(const std::shared_ptr<DocumentTask>& task, const std::function<void()>& remember,
              Replacing replacing = Replacing::Refused);
    /// Calls `then` once the changes so far have been written.
    void afterSaving(const std::function<void()>& then);
    /// Waits.
    void finish();

Q_SIGNALS:
    void written(const dragoman::gui::DocumentTask& task, bool isInFile);
    void saving(const QString& status);
    void noticed(const dragoman::gui::Notice& notice);

private:
    /// The writer's. Returns what went wrong.
    QString catchUp(const std::string& project);

    ProjectStore& projects_;
    std::shared_ptr<DocumentTask> last_;
    int unsaved_ = 0;
    std::map<std::string, std::deque<std::function<void()>>> unremembered_;  // the writer's, by project
    bool wasWritten_ = true;  // the writer's, until it has finished
    QThreadPool writer_;      // last, so that it finishes while the rest is there
};

}  // namespace dragoman::gui
