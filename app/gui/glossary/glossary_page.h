#pragma once

#include <QWidget>

#include "app/gui/parts/language_picker.h"
#include "app/gui/state/glossary_table.h"
#include "app/gui/state/model_controller.h"

class QLabel;
class QLineEdit;
class QSortFilterProxyModel;
class QTableView;

namespace dragoman::gui {

/// The editor of the glossaries. It starts at the languages in use, and goes to any others.
class GlossaryPage : public QWidget {
    Q_OBJECT

public:
    /// `inUse` is told of each change.
    GlossaryPage(GlossaryTable& inUse, const ProjectStore& projects, const ModelController& models,
                 const SettingsStore& settings);

    GlossaryTable& table() { return table_; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeTopRow();
    QLayout* makeButtons();
    void setUpView();
    void follow();
    void add();
    void removeChosen();
    void importFile();
    void exportFile();

    GlossaryTable& inUse_;
    const ProjectStore& projects_;
    const ModelController& models_;
    const SettingsStore& settings_;
    GlossaryTable table_;
    Direction followed_;  // that of `inUse_`, when it was last looked at
    QSortFilterProxyModel* found_;
    LanguagePicker* from_;
    LanguagePicker* to_;
    QLineEdit* words_;
    QLabel* project_;
    QTableView* view_;
};

}  // namespace dragoman::gui
