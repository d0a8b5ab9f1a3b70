#pragma once

#include "app/gui/documents/document_task.h"
#include "app/gui/state/model_controller.h"

namespace dragoman::gui {

/// The model for the document in review, which need not be the one that Translate has. It is loaded only when
/// it is asked for.
class ReviewModel : public QObject {
    Q_OBJECT

public:
    ReviewModel(const ModelController& models, LoadedModels& loaded) : models_(models), loaded_(loaded) {}

    /// As ModelController::use().
    Translator use(DocumentTask& task, const std::function<void()>& retry);

Q_SIGNALS:
    void failed(const QString& message);

private:
    const ModelController& models_;
    LoadedModels& loaded_;
    std::function<void()> retry_;
    Worker worker_;
};

}  // namespace dragoman::gui
