#pragma once

#include <QLocalServer>
#include <QLockFile>

#include "app/gui/desktop/launch.h"
#include "engine/support/folders.h"

namespace dragoman::gui {

/// One window for each set of folders on each display. A later start hands it what it was asked for.
class SingleInstance : public QObject {
    Q_OBJECT

public:
    explicit SingleInstance(const Folders& folders);

    /// False if there is no other instance, and this has become the one. Throws if there is one that does not
    /// answer.
    bool handOver(const Launch& launch);

Q_SIGNALS:
    void launched(const dragoman::gui::Launch& launch);

private:
    void listen();
    void receive(QLocalSocket* socket);

    QString address_;
    QLockFile lock_;
    QLocalServer server_;
};

}  // namespace dragoman::gui
