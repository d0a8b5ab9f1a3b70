#include "app/gui/desktop/single_instance.h"

#include <QCryptographicHash>
#include <QDataStream>
#include <QDeadlineTimer>
#include <QLocalSocket>
#include <QStandardPaths>
#include <QThread>
#include <QVariant>

#include "platform/error.h"

namespace dragoman::gui {
namespace {

constexpr std::chrono::seconds patience(10);
// An instance of another release may still be running, so the message is a map of named values.
constexpr QDataStream::Version streamVersion = QDataStream::Qt_6_0;

QString addressFor(const Folders& folders) {
    const QByteArray identity =
        QByteArray(folders.settings.c_str()) + '\n' +
        qEnvironmentVariable("WAYLAND_DISPLAY", qEnvironmentVariable("DISPLAY")).toUtf8();
    // Only its owner can enter that folder.
    const QString folder = QStandardPaths::writableLocation(QStandardPaths::RuntimeLocation);
    return folder.isEmpty()
               ? ""
               : folder + "/dragoman-" +
                     QCryptographicHash::hash(identity, QCryptographicHash::Sha256).toHex().left(16);
}

bool send(const Launch& launch, const QString& address, const QDeadlineTimer& deadline) {
    QLocalSocket socket;
    socket.connectToServer(address);
    if (!socket.waitForConnected(static_cast<int>(deadline.remainingTime()))) return false;
    QVariantMap message{
        {"files", launch.files}, {"clipboard", launch.wantsClipboard}, {"token", launch.activationToken}};
    if (launch.text) message["text"] = *launch.text;
    QDataStream stream(&socket);
    stream.setVersion(streamVersion);
    stream << message;
    return socket.waitForReadyRead(static_cast<int>(deadline.remainingTime()));
}

}  // namespace

SingleInstance::SingleInstance(const Folders& folders)
    : address_(addressFor(folders)), lock_(address_ + ".lock") {
    // A lock is stale only when its process is gone.
    lock_.setStaleLockTime(0);
}

bool SingleInstance::handOver(const Launch& launch) {
    if (address_.isEmpty()) return false;
    // The other may be starting or ending.
    for (const QDeadlineTimer deadline(patience); !deadline.hasExpired(); QThread::msleep(20)) {
        if (lock_.tryLock(0)) listen();
        if (lock_.error() != QLockFile::LockFailedError) return false;
        if (send(launch, address_, deadline)) return true;
    }
    throw Error("Dragoman is already running, but does not answer");
}

void SingleInstance::listen() {
    QLocalServer::removeServer(address_);
    if (!server_.listen(address_)) return lock_.unlock();
    connect(&server_, &QLocalServer::newConnection, this, [this] {
        while (QLocalSocket* socket = server_.nextPendingConnection()) {
            connect(socket, &QLocalSocket::readyRead, this, [this, socket] { receive(socket); });
            connect(socket, &QLocalSocket::disconnected, socket, &QObject::deleteLater);
        }
    });
}

void SingleInstance::receive(QLocalSocket* socket) {
    QDataStream stream(socket);
    stream.setVersion(streamVersion);
    QVariantMap message;
    stream.startTransaction();
    stream >> message;
    if (!stream.commitTransaction()) return;
    socket->write("!");
    socket->flush();
    Launch launch{
        message["files"].toStringList(), {}, message["clipboard"].toBool(), message["token"].toByteArray()};
    if (message.contains("text")) launch.text = message["text"].toString();
    Q_EMIT launched(launch);
}

}  // namespace dragoman::gui
