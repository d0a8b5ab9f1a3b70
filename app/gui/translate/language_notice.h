#pragma once

#include "app/gui/parts/notice_bar.h"
#include "app/gui/state/model_controller.h"

namespace dragoman::gui {

/// Says that the text is in another language than was chosen, or that no model has the languages, and offers
/// the way out; or what is doubtful about the model that has them.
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
