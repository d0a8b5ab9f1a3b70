#pragma once

#include <QTimer>

#include "app/gui/state/settings_store.h"
#include "engine/storage/history.h"

namespace dragoman::gui {

/// Writes and reads the history on another thread, in the order that it was asked.
class HistoryKeeper : public QObject {
    Q_OBJECT

public:
    using Entries = std::vector<History::Entry>;

    HistoryKeeper(const Folders& folders, const SettingsStore& settings);
    ~HistoryKeeper() override { flush(); }

    /// It is kept once it has stood for a moment, so that the stages of typing are not.
    void note(const History::Entry& entry);
    /// Until another text comes. A text that was only restored must not return to a cleared history.
    void passOver(const QString& source) { passedOver_ = source.toStdString(); }
    void search(const QString& words, std::size_t maximum);
    void remove(const std::vector<std::int64_t>& ids);
    void clear();

Q_SIGNALS:
    void found(const dragoman::gui::HistoryKeeper::Entries& entries);
    void changed();
    void failed(const QString& message);

private:
    void flush();
    void run(const std::function<void()>& work);

    const SettingsStore& settings_;
    History history_;
    std::optional<History::Entry> pending_;
    std::string passedOver_;
    QTimer standing_;
    QString lastFailure_;  // only `thread_` touches it
    QThreadPool thread_;
};

}  // namespace dragoman::gui
