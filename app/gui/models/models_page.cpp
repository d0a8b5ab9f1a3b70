#include "app/gui/models/models_page.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QMenu>
#include <QPushButton>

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
    button->setProperty("look", "menu");
    return button;
}

}  // namespace

ModelsPage::ModelsPage(LibraryController& library, LoadedModels& loaded, SettingsStore& settings)
    : TabbedPage(tr("Models")) {
    addTab(QT_TR_NOOP("Installed"), new InstalledTab(library, loaded, settings));
    addTab(QT_TR_NOOP("Get more"), new CatalogueTab(library));
    actions().addWidget(importButton(this, library));
    setPrimary(
        addButton(actions(), tr("Add languages"), "addLanguages", [this] { Q_EMIT languagesWanted(); }));
}

}  // namespace dragoman::gui
