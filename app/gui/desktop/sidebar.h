#pragma once

#include <QButtonGroup>
#include <QWidget>

#include "app/gui/state/project_store.h"

namespace dragoman::gui {

/// The last has no button of its own.
enum class Page { Translate, Documents, Compare, Glossary, Memory, History, Models, Settings, Help, Starter };

/// A button for each page, and the choice of project if there is more than one.
class Sidebar : public QWidget {
    Q_OBJECT

public:
    explicit Sidebar(ProjectStore& projects);

    /// Each has its Page as its id, and that page's name in English as its own.
    QButtonGroup& buttons() { return buttons_; }

private:
    QButtonGroup buttons_;
};

}  // namespace dragoman::gui
