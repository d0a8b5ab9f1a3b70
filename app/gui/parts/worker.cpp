#include "app/gui/parts/worker.h"

#include "app/gui/parts/wording.h"
#include "platform/error.h"

namespace dragoman::gui {

void Worker::start(Work work, std::function<void(const QString&)> onFailure) {
    stop();
    thread_.start([this, work = std::move(work), onFailure = std::move(onFailure), stop = stop_.get_token()] {
        const auto post = [&](const Continuation& sequel) {
            QMetaObject::invokeMethod(this, [sequel, stop] {
                if (!stop.stop_requested()) sequel();
            });
        };
        std::pair<std::string, int> shown;
        const auto onStep = [&](const std::string& activity, double fraction) {
            const std::pair step(activity, static_cast<int>(100 * fraction));
            if (std::exchange(shown, step) != step)
                post([this, step] { Q_EMIT progressed(QString::fromStdString(step.first), step.second); });
        };
        const auto onNotice = [&](const std::string& message) {
            post([this, message] { Q_EMIT noticed(asSentence(message)); });
        };
        try {
            if (!stop.stop_requested()) post(work({onStep, onNotice, stop}));
        } catch (const std::exception& error) {
            post([onFailure, message = asSentence(messageOf(error))] { onFailure(message); });
        }
    });
}

}  // namespace dragoman::gui
