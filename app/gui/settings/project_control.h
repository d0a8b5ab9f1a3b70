#pragma once

#include <QComboBox>

#include "app/gui/state/project_store.h"

namespace dragoman::gui {

/// Chooses the project in use.
class ProjectPicker : public QComboBox {
    Q_OBJECT

public:
    ProjectPicker(ProjectStore& projects, const char* name);
};

/// They make a project, and change or remove the one in use.
QWidget* projectButtons(ProjectStore& projects);

}  // namespace dragoman::gui
