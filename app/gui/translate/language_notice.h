#pragma once

#include "app/gui/parts/notice_bar.h"
#include "app/gui/state/model_controller.h"

namespace dragoman::gui {

/// Says that no model has the languages, and offers one; or what is doubtful about the model that has them.
class LanguageNotice : public NoticeBar {
    Q_OBJECT

public:
    explicit LanguageNotice(ModelController& models);

private:
    void showLack();

    ModelController& models_;
    QString lackShown_;
};

}  // namespace dragoman::gui
