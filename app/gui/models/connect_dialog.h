#pragma once

#include <QDialog>

#include "app/gui/state/library_controller.h"

namespace dragoman::gui {

/// Asks where a remote model is, and has the library connect it. It keeps what was typed, for another try.
class ConnectDialog : public QDialog {
    Q_OBJECT

public:
    ConnectDialog(LibraryController& library, QWidget* parent);
};

}  // namespace dragoman::gui
