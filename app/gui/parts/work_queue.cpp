#include "app/gui/parts/work_queue.h"

#include "app/gui/parts/wording.h"
#include "platform/error.h"

namespace dragoman::gui {

void WorkQueue::add(std::function<Worker::Continuation()> work,
                    std::function<void(const QString&)> onFailure) {
    thread_.start([this, work = std::move(work), onFailure = std::move(onFailure)] {
        try {
            if (const Worker::Continuation sequel = work()) QMetaObject::invokeMethod(this, sequel);
        } catch (const std::exception& error) {
            QMetaObject::invokeMethod(
                this, [onFailure, message = asSentence(messageOf(error))] { onFailure(message); });
        }
    });
}

}  // namespace dragoman::gui
