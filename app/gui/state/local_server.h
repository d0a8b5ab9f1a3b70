#pragma once

#include "app/gui/state/loaded_models.h"

namespace dragoman::gui {

/// Runs the local HTTP server while the settings say so, on the window's own engine.
class LocalServer : public QObject {
    Q_OBJECT

public:
    LocalServer(LoadedModels& loaded, const LibraryController& library, const SettingsStore& settings);
    ~LocalServer() override;

    /// Blank unless it is listening.
    const QString& url() const { return url_; }
    /// Why it is not, though the settings say so.
    const QString& problem() const { return problem_; }

Q_SIGNALS:
    void changed();
    void noticed(const QString& message);

private:
    struct Running;

    void follow();
    void show(const QString& url, const QString& problem);

    LoadedModels& loaded_;
    const LibraryController& library_;
    const SettingsStore& settings_;
    QString url_;
    QString problem_;
    std::unique_ptr<Running> running_;  // only `thread_` touches it, since to stop a server can take a while
    QThreadPool thread_;
};

}  // namespace dragoman::gui
