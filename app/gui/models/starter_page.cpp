#include "app/gui/models/starter_page.h"

#include <QBoxLayout>
#include <QPushButton>

#include "app/gui/parts/focus.h"
#include "app/gui/parts/language_picker.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"

namespace dragoman::gui {
namespace {

QLabel* centred(QLabel* label) {
    label->setAlignment(Qt::AlignCenter);
    label->setWordWrap(true);
    return label;
}

}  // namespace

StarterPage::StarterPage(LibraryController& library) {
    const Catalogue catalogue = Catalogue::builtIn();
    const Offer starter = *catalogue.find(catalogue.starters.front());

    auto* icon = new QLabel;
    icon->setPixmap(QIcon(":/icons/dragoman.svg").pixmap(72));
    QLabel* offer =
        plainLabel(tr("The starter model, %1, translates %2 into %3. Dragoman downloads it once from "
                      "huggingface.co. After that it needs no network, and your text stays on this computer.")
                       .arg(textOf(starter.name()), nameOfLanguage(starter.knownAnswer->direction.from),
                            nameOfLanguage(starter.knownAnswer->direction.to)));
    QLabel* heading = headingLabel({});
    auto* download = new QPushButton(tr("Download (%1)").arg(sizeText(starter.bytes)));
    download->setObjectName("download");
    download->setDefault(true);
    download->setMinimumSize(200, 36);
    QLabel* others =
        quietLabel(tr("For other languages, open Models. If you have a model, drop it on this window."));
    startFocusAt(*this, download);

    auto* column = new QWidget;
    column->setMaximumWidth(480);
    auto* rows = new QVBoxLayout(column);
    rows->setSpacing(14);
    rows->addStretch(2);
    for (QLabel* label : {icon, heading, offer}) rows->addWidget(centred(label));
    rows->addWidget(download, 0, Qt::AlignHCenter);
    rows->addWidget(centred(others));
    rows->addStretch(3);
    (new QHBoxLayout(this))->addWidget(column);

    const auto showState = [=, &library] {
        const bool isIdle = library.tasks().empty();
        for (QWidget* each : std::initializer_list<QWidget*>{download, offer, others})
            each->setVisible(isIdle);
        heading->setText(isIdle ? tr("Get a model to start") : tr("Getting the model"));
    };
    showState();
    connect(&library, &LibraryController::tasksChanged, this, showState);
    connect(download, &QPushButton::clicked, &library, &LibraryController::installStarter);
}

}  // namespace dragoman::gui
