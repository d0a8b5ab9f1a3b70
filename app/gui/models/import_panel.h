#pragma once

#include <QFrame>
#include <deque>

#include "app/gui/parts/language_picker.h"
#include "app/gui/state/library_controller.h"

class QLabel;
class QPushButton;

namespace dragoman::gui {

/// Asks for what an import lacked, and then tries it again. It is hidden until then.
class ImportPanel : public QFrame {
    Q_OBJECT

public:
    explicit ImportPanel(LibraryController& library);

private:
    void ask(const ImportRequest& request, LibraryController::Lack lack);
    void goOn();
    void askNext();

    LibraryController& library_;
    ImportRequest request_;
    std::deque<std::pair<ImportRequest, LibraryController::Lack>> waiting_;
    QLabel* question_;
    LanguagePicker* from_;
    LanguagePicker* to_;
    QPushButton* answer_;
};

}  // namespace dragoman::gui
