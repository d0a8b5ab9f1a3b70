#include "app/gui/desktop/sidebar.h"

#include <QShortcut>

#include "app/gui/parts/style.h"
#include "app/gui/settings/project_control.h"

namespace dragoman::gui {

Sidebar::Sidebar(ProjectStore& projects) {
    setObjectName("sidebar");
    setMinimumWidth(148);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 8, 8, 8);
    layout->setSpacing(2);
    const auto add = [&](Page page, const char* name, Icon icon, const QKeySequence& keys) {
        QPushButton* button = pageButton("  " + tr(name));
        button->setObjectName(name);
        button->setAccessibleName(tr(name));
        button->setIcon(iconOf(icon));
        button->setIconSize({20, 20});
        button->setMinimumWidth(button->minimumWidth() + 22);
        button->setToolTip(keys.toString(QKeySequence::NativeText));
        button->setChecked(page == Page::Translate);
        connect(new QShortcut(keys, this), &QShortcut::activated, button, &QPushButton::click);
        buttons_.addButton(button, static_cast<int>(page));
        layout->addWidget(button);
    };
    add(Page::Translate, QT_TR_NOOP("Translate"), Icon::Translate, {"Ctrl+1"});
    add(Page::Documents, QT_TR_NOOP("Documents"), Icon::Documents, {"Ctrl+2"});
    layout->addSpacing(12);
    add(Page::Compare, QT_TR_NOOP("Compare"), Icon::Compare, {"Ctrl+3"});
    add(Page::Glossary, QT_TR_NOOP("Glossary"), Icon::Glossary, {"Ctrl+4"});
    add(Page::Memory, QT_TR_NOOP("Memory"), Icon::Memory, {"Ctrl+5"});
    add(Page::History, QT_TR_NOOP("History"), Icon::History, {"Ctrl+6"});
    add(Page::Models, QT_TR_NOOP("Models"), Icon::Models, {"Ctrl+7"});
    layout->addStretch();

    QLabel* title = quietLabel(tr("Project"));
    title->setIndent(10);
    auto* picker = new ProjectPicker(projects, "project");
    layout->addWidget(title);
    layout->addWidget(picker);
    layout->addSpacing(10);
    const auto showPicker = [title, picker, &projects] {
        for (QWidget* each : std::initializer_list<QWidget*>{title, picker})
            each->setVisible(projects.all().size() > 1);
    };
    showPicker();
    connect(&projects, &ProjectStore::changed, this, showPicker);
    add(Page::Settings, QT_TR_NOOP("Settings"), Icon::Settings, {"Ctrl+,"});
    add(Page::Help, QT_TR_NOOP("Help"), Icon::Help, {"F1"});
}

}  // namespace dragoman::gui
