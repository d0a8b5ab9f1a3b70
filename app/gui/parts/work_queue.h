#pragma once

#include <QObject>
#include <QThreadPool>

#include "app/gui/parts/worker.h"

namespace dragoman::gui {

/// For work that must not be lost: unlike a Worker, it does every piece, in order, and ends only when all are
/// done.
class WorkQueue : public QObject {
public:
    WorkQueue() { thread_.setMaxThreadCount(1); }

    void add(std::function<Worker::Continuation()> work,
             std::function<void(const QString& message)> onFailure);

private:
    QThreadPool thread_;
};

}  // namespace dragoman::gui
