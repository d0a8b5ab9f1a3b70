#pragma once

#include "app/gui/parts/form_dialog.h"
#include "app/gui/state/library_controller.h"

namespace dragoman::gui {

/// Asks where a remote model is, and has the library connect it. It keeps what was typed, for another try.
class ConnectDialog : public FormDialog {
    Q_OBJECT

public:
    ConnectDialog(LibraryController& library, QWidget* parent);
};

}  // namespace dragoman::gui
