#pragma once

#include <QObject>
#include <QThreadPool>

#include "engine/storage/settings.h"

namespace dragoman::gui {

/// The settings in force. Each change is announced at once, and written to disk on another thread.
class SettingsStore : public QObject {
    Q_OBJECT

public:
    explicit SettingsStore(Folders folders);

    const Settings& current() const { return current_; }
    TranslationOptions translationOptions() const {
        return {.search = current_.search,
                .beam = current_.beam,
                .threads = current_.threads,
                .formality = current_.formality};
    }
    void change(const std::function<void(Settings&)>& edit);

Q_SIGNALS:
    void changed();
    void failed(const QString& message);

private:
    Folders folders_;
    Settings current_;
    QThreadPool writer_;
};

}  // namespace dragoman::gui
