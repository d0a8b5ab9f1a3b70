#pragma once

#include <QFrame>

#include "app/gui/state/library_controller.h"

namespace dragoman::gui {

/// The library's task that is under way, on whatever page. It is hidden while there is none.
class TaskBar : public QFrame {
    Q_OBJECT

public:
    explicit TaskBar(LibraryController& library);
};

}  // namespace dragoman::gui
