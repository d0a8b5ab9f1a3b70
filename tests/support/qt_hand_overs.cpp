// Qt is not instrumented, so ThreadSanitizer cannot see the locks by which it passes work between threads.
// The linker sends the window's calls through here, where the same order is made visible. The names are
// those of Qt 6.4.
#include <sanitizer/tsan_interface.h>
#include <QCoreApplication>
#include <QThread>
#include <QThreadPool>
#include <mutex>

using Slot = QtPrivate::QSlotObjectBase;

// __wrap_ takes the calls, and __real_ is Qt's own function.
void start(QThreadPool*, std::function<void()>, int) asm("__wrap__ZN11QThreadPool5startESt8functionIFvvEEi");
void destroy(QThreadPool*) asm("__wrap__ZN11QThreadPoolD1Ev");
void qtDestroy(QThreadPool*) asm("__real__ZN11QThreadPoolD1Ev");
bool waitForDone(QThreadPool*, int) asm("__wrap__ZN11QThreadPool11waitForDoneEi");
bool qtWaitForDone(QThreadPool*, int) asm("__real__ZN11QThreadPool11waitForDoneEi");
bool invoke(QObject*, Slot*, Qt::ConnectionType, void*) asm(
    "__wrap__"
    "ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv");
bool qtInvoke(QObject*, Slot*, Qt::ConnectionType, void*) asm(
    "__real__"
    "ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv");
void activate(QObject*, const QMetaObject*, int,
              void**) asm("__wrap__ZN11QMetaObject8activateEP7QObjectPKS_iPPv");
void qtActivate(QObject*, const QMetaObject*, int,
                void**) asm("__real__ZN11QMetaObject8activateEP7QObjectPKS_iPPv");

namespace {

/// Each of the window's pools has one thread, so a task comes after those before it.
class Task : public QRunnable {
public:
    Task(QThreadPool* pool, std::function<void()> work) : pool_(pool), work_(std::move(work)) {
        __tsan_release(this);
    }

    void run() override {
        __tsan_acquire(this);
        __tsan_acquire(pool_);
        std::exchange(work_, {})();
        __tsan_release(pool_);
    }

private:
    QThreadPool* pool_;
    std::function<void()> work_;
};

/// Stands for the lock of Qt's list of posted events.
std::recursive_mutex posting;

std::unique_lock<std::recursive_mutex> lockIfElsewhere(const QObject* object) {
    return object->thread() == QThread::currentThread() ? std::unique_lock<std::recursive_mutex>()
                                                        : std::unique_lock(posting);
}

bool beforeEvent(void** arguments) {
    if (static_cast<QEvent*>(arguments[1])->type() == QEvent::MetaCall) const std::lock_guard lock(posting);
    return false;
}

const bool isRegistered = QInternal::registerCallback(QInternal::EventNotifyCallback, beforeEvent);

}  // namespace

void start(QThreadPool* pool, std::function<void()> work, int priority) {
    pool->start(new Task(pool, std::move(work)), priority);
}

void destroy(QThreadPool* pool) {
    qtDestroy(pool);
    __tsan_acquire(pool);
}

bool waitForDone(QThreadPool* pool, int milliseconds) {
    const bool isDone = qtWaitForDone(pool, milliseconds);
    if (isDone) __tsan_acquire(pool);
    return isDone;
}

bool invoke(QObject* receiver, Slot* slot, Qt::ConnectionType type, void* result) {
    const auto lock = lockIfElsewhere(receiver);
    return qtInvoke(receiver, slot, type, result);
}

void activate(QObject* sender, const QMetaObject* type, int signal, void** arguments) {
    const auto lock = lockIfElsewhere(sender);
    qtActivate(sender, type, signal, arguments);
}
