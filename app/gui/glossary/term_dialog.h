#pragma once

#include "app/gui/parts/form_dialog.h"
#include "app/gui/state/glossary_table.h"

namespace dragoman::gui {

/// Asks for a term, starting from words that were selected, and adds it to the glossary. It deletes itself.
class TermDialog : public FormDialog {
    Q_OBJECT

public:
    TermDialog(GlossaryTable& glossary, const QString& source, const QString& target, QWidget* parent);
};

}  // namespace dragoman::gui
