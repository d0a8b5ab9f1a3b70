#pragma once

#include <QObject>
#include <QThreadPool>

#include "engine/support/progress.h"

namespace dragoman::gui {

/// Runs slow work on another thread, one piece after another, and brings what comes of it to the window's
/// thread.
class Worker : public QObject {
    Q_OBJECT

public:
    /// What a piece of work leaves for the window's thread to do.
    using Continuation = std::function<void()>;
    using Work = std::function<Continuation(const Progress&)>;

    Worker() { thread_.setMaxThreadCount(1); }
    ~Worker() override { stop(); }

    /// Stops the work in hand, of which nothing more is then heard.
    void start(Work work, std::function<void(const QString& message)> onFailure);
    void stop() { std::exchange(stop_, {}).request_stop(); }
    /// Stops, and waits for that.
    void finish() {
        stop();
        thread_.waitForDone();
    }
    bool isBusy() const { return thread_.activeThreadCount() > 0; }

Q_SIGNALS:
    void progressed(const QString& activity, int percent);
    void noticed(const QString& message);

private:
    std::stop_source stop_;
    QThreadPool thread_;
};

}  // namespace dragoman::gui
