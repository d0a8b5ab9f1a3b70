#include "app/gui/starter_page.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QPushButton>

#include "app/gui/style.h"

namespace dragoman::gui {
namespace {

QLabel* centred(QLabel* label) {
    label->setAlignment(Qt::AlignCenter);
    label->setWordWrap(true);
    return label;
}

}  // namespace

StarterPage::StarterPage(ModelController& models) {
    const Catalogue catalogue = Catalogue::builtIn();
    const CatalogueEntry& starter = *catalogue.find(catalogue.starters.front());
    const auto nameOf = [](const std::string& language) {
        return QString::fromStdString(languageName(language));
    };

    auto* icon = new QLabel;
    icon->setPixmap(QIcon(":/icons/dragoman.svg").pixmap(72));
    QLabel* offer = plainLabel(
        tr("The starter model, %1, translates %2 into %3. Dragoman downloads it once from "
           "huggingface.co. After that it needs no network, and your text stays on this computer.")
            .arg(QString::fromStdString(starter.hubId).section('/', 1),
                 nameOf(starter.knownAnswer.direction.from), nameOf(starter.knownAnswer.direction.to)));
    QLabel* heading = headingLabel({});
    auto* download = new QPushButton(tr("Download (%1 MB)").arg(starter.megabytes));
    download->setObjectName("download");
    download->setDefault(true);
    download->setMinimumSize(200, 36);
    auto* bar = new QProgressBar;
    QLabel* activity = quietLabel();
    auto* cancel = new QPushButton(tr("Cancel"));
    setFocusProxy(download);

    auto* column = new QWidget;
    column->setMaximumWidth(480);
    auto* rows = new QVBoxLayout(column);
    rows->setSpacing(14);
    rows->addStretch(2);
    for (QLabel* label : {icon, heading, offer}) rows->addWidget(centred(label));
    rows->addWidget(download, 0, Qt::AlignHCenter);
    rows->addWidget(bar);
    rows->addWidget(centred(activity));
    rows->addWidget(cancel, 0, Qt::AlignHCenter);
    rows->addStretch(3);
    (new QHBoxLayout(this))->addWidget(column);

    const auto showState = [=, &models] {
        const bool installing = models.state() == ModelController::State::Installing;
        download->setVisible(!installing);
        offer->setVisible(!installing);
        heading->setText(installing ? tr("Getting the model") : tr("Get a model to start"));
        for (QWidget* each : std::initializer_list<QWidget*>{bar, activity, cancel})
            each->setVisible(installing);
        bar->reset();
        activity->clear();
    };
    showState();
    connect(&models, &ModelController::changed, this, showState);
    connect(&models, &ModelController::progressed, this, [=](const QString& text, int percent) {
        activity->setText(text);
        bar->setValue(percent);
    });
    connect(download, &QPushButton::clicked, &models, [&models] { models.install(); });
    connect(cancel, &QPushButton::clicked, &models, &ModelController::cancelInstall);
}

}  // namespace dragoman::gui
