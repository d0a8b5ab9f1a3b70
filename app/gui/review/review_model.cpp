#include "app/gui/review/review_model.h"

#include "app/gui/parts/wording.h"

namespace dragoman::gui {

Translator ReviewModel::use(DocumentTask& task, const std::function<void()>& retry) {
    const Direction& direction = task.translation().direction();
    const std::optional<Route> route = chooseRoute(models_.installed(), direction, {task.choice().model});
    if (!route) {
        Q_EMIT failed(tr("There are no alternatives, since no installed model translates %1.")
                          .arg(textOf(inWords(direction))));
        return {};
    }
    const std::vector<ModelRequest> requests = loaded_.requestsFor(*route);
    if (Translator translator = loaded_.engine().find(requests)) return translator;
    retry_ = retry;
    if (!worker_.isBusy())
        worker_.start(
            [this, requests](const Progress& progress) -> Worker::Continuation {
                loaded_.engine().load(requests, progress);
                return [this] { std::exchange(retry_, [] {})(); };
            },
            [this](const QString& message) { Q_EMIT failed(message); });
    return {};
}

}  // namespace dragoman::gui
