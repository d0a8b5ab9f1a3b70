#include "app/gui/settings/project_control.h"

#include <QFileDialog>

#include "app/gui/parts/form_dialog.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {
namespace {

class ProjectDialog : public FormDialog {
public:
    /// With no project, for a new one.
    ProjectDialog(ProjectStore& projects, const std::optional<Project>& project, QWidget* parent)
        : FormDialog(project ? ProjectPicker::tr("Change the project") : ProjectPicker::tr("New project"),
                     parent) {
        setAttribute(Qt::WA_DeleteOnClose);
        QPushButton* choose = makeButton(ProjectPicker::tr("Choose…"), "chooseOutputFolder");
        choose->setAutoDefault(false);
        QLineEdit* name =
            addField(ProjectPicker::tr("&Name"), "projectName", ProjectPicker::tr("Such as your client's"));
        QLineEdit* folder = addField(ProjectPicker::tr("&Output folder"), "projectFolder",
                                     ProjectPicker::tr("Beside each source"), choose);
        if (project) {
            name->setText(textOf(project->name));
            folder->setText(textOf(project->outputFolder));
        }
        connect(choose, &QPushButton::clicked, this, [this, folder] {
            if (const QString chosen = QFileDialog::getExistingDirectory(this, {}, folder->text());
                !chosen.isEmpty())
                folder->setText(chosen);
        });
        addButtons(project ? ProjectPicker::tr("Save") : ProjectPicker::tr("Create"), "saveProject",
                   [=, &projects] {
                       QString path = folder->text().trimmed();
                       if (path.startsWith("~/")) path.remove(0, 2);
                       const Project given{project ? project->id : "", name->text().toStdString(),
                                           path.isEmpty() ? "" : pathOf(QDir::home().absoluteFilePath(path))};
                       project ? projects.save(given) : projects.add(given);
                   });
    }
};

class RemovalDialog : public FormDialog {
public:
    RemovalDialog(ProjectStore& projects, QWidget* parent)
        : FormDialog(ProjectPicker::tr("Delete the project"), parent) {
        setAttribute(Qt::WA_DeleteOnClose);
        addExplanation(ProjectPicker::tr("The glossaries and the memory of %1 will be gone for good, unless "
                                         "you have exported them. Its translated documents stay.")
                           .arg(textOf(projects.current().name)));
        addButtons(ProjectPicker::tr("Delete"), "deleteProject",
                   [&projects, id = projects.current().id] { projects.remove(id); });
        // Enter must not delete.
        findChild<QPushButton*>("deleteProject")->setDefault(false);
        findChild<QPushButton*>("deleteProject")->setAutoDefault(false);
    }
};

}  // namespace

ProjectPicker::ProjectPicker(ProjectStore& projects, const char* name) {
    setObjectName(name);
    setAccessibleName(tr("Project"));
    setToolTip(tr("The project whose glossaries, memory and output folder are in use"));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    const auto fill = [this, &projects] {
        clear();
        for (const Project& each : projects.all()) addItem(textOf(each.name), textOf(each.id));
        setCurrentIndex(findData(textOf(projects.current().id)));
    };
    fill();
    connect(&projects, &ProjectStore::changed, this, fill);
    connect(this, &QComboBox::activated, this,
            [this, &projects] { projects.select(currentData().toString().toStdString()); });
}

QWidget* projectButtons(ProjectStore& projects) {
    auto* buttons = new QWidget;
    auto* row = new QHBoxLayout(buttons);
    row->setContentsMargins({});
    row->setSpacing(8);
    addButton(*row, ProjectPicker::tr("New…"), "newProject",
              [buttons, &projects] { (new ProjectDialog(projects, {}, buttons))->open(); });
    addButton(*row, ProjectPicker::tr("Change…"), "changeProject",
              [buttons, &projects] { (new ProjectDialog(projects, projects.current(), buttons))->open(); });
    QPushButton* remove = addButton(*row, ProjectPicker::tr("Delete…"), "removeProject",
                                    [buttons, &projects] { (new RemovalDialog(projects, buttons))->open(); });
    const auto enable = [remove, &projects] { remove->setEnabled(!projects.current().id.empty()); };
    enable();
    QObject::connect(&projects, &ProjectStore::changed, remove, enable);
    return buttons;
}

}  // namespace dragoman::gui
