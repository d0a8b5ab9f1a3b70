#pragma once

#include <QWidget>

#include "app/gui/state/library_controller.h"

namespace dragoman::gui {

/// Stands in for the Translate page until there is a model. Nothing goes online before its button is pressed.
class StarterPage : public QWidget {
    Q_OBJECT

public:
    explicit StarterPage(LibraryController& library);
};

}  // namespace dragoman::gui
