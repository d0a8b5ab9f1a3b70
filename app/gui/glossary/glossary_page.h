#pragma once

#include "app/gui/state/glossary_table.h"

class QTableView;

namespace dragoman::gui {

/// The editor of the glossary.
class GlossaryPage : public QWidget {
    Q_OBJECT

public:
    explicit GlossaryPage(GlossaryTable& table);

private:
    void setUpView();
    void add();
    void removeChosen();
    void importFile();
    void exportFile();

    GlossaryTable& table_;
    QTableView* view_;
};

}  // namespace dragoman::gui
