#include "app/gui/models/models_page.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QFileDialog>
#include <QMenu>
#include <QPushButton>
#include <QStackedWidget>

#include "app/gui/models/catalogue_tab.h"
#include "app/gui/models/connect_dialog.h"
#include "app/gui/models/installed_tab.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "engine/checkpoints/model_file_kinds.h"

namespace dragoman::gui {
namespace {

QPushButton* importButton(QWidget* page, LibraryController& library) {
    const auto import = [&library](const QString& path) {
        if (!path.isEmpty()) library.import({pathOf(path)});
    };
    auto* button = new QPushButton(ModelsPage::tr("Import"));
    auto* menu = new QMenu(button);
    menu->addAction(ModelsPage::tr("A folder…"), [=] {
        import(QFileDialog::getExistingDirectory(page, ModelsPage::tr("Import a model's folder")));
    });
    menu->addAction(ModelsPage::tr("An archive or a file…"), [=] {
        import(QFileDialog::getOpenFileName(
            page, ModelsPage::tr("Import a model"), {},
            ModelsPage::tr("Models (%1);;All files (*)").arg(textOf(modelFilePatterns()))));
    });
    menu->addAction(ModelsPage::tr("A remote model…"),
                    [page, &library] {
                        auto* dialog = page->findChild<ConnectDialog*>();
                        (dialog != nullptr ? dialog : new ConnectDialog(library, page))->open();
                    })
        ->setObjectName("connectModel");
    button->setMenu(menu);
    return button;
}

}  // namespace

ModelsPage::ModelsPage(LibraryController& library, LoadedModels& loaded, SettingsStore& settings) {
    auto* tabs = new QStackedWidget;
    auto* tabButtons = new QButtonGroup(this);
    auto* top = new QHBoxLayout;
    top->setSpacing(4);
    top->addWidget(headingLabel(tr("Models")));
    top->addSpacing(20);
    const auto addTab = [&](const QString& title, QWidget* tab) {
        QPushButton* button = pageButton(title);
        tabButtons->addButton(button, tabs->addWidget(tab));
        top->addWidget(button);
    };
    addTab(tr("Installed"), new InstalledTab(library, loaded, settings));
    addTab(tr("Get more"), new CatalogueTab(library));
    top->addStretch();
    top->addWidget(importButton(this, library));
    tabButtons->button(0)->setChecked(true);
    connect(tabButtons, &QButtonGroup::idClicked, tabs, &QStackedWidget::setCurrentIndex);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(28, 18, 24, 12);
    layout->setSpacing(14);
    layout->addLayout(top);
    layout->addWidget(tabs, 1);
}

}  // namespace dragoman::gui
