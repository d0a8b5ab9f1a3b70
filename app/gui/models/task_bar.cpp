#include "app/gui/models/task_bar.h"

#include <QHBoxLayout>
#include <QProgressBar>
#include <QPushButton>

#include "app/gui/parts/style.h"

namespace dragoman::gui {

TaskBar::TaskBar(LibraryController& library) {
    setProperty("look", "news");
    QLabel* title = plainLabel();
    QLabel* activity = quietLabel();
    activity->setObjectName("taskActivity");
    activity->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QProgressBar* bar = progressBar(220);
    bar->setObjectName("taskProgress");
    auto* stop = new QPushButton;
    stop->setObjectName("stopTask");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(16, 8, 8, 8);
    layout->setSpacing(12);
    layout->addWidget(title);
    layout->addWidget(activity, 1);
    layout->addWidget(bar);
    layout->addWidget(stop);
    hide();

    connect(stop, &QPushButton::clicked, &library, &LibraryController::stopTask);
    connect(&library, &LibraryController::progressed, this, [=](const QString& text, int percent) {
        activity->setText(text);
        bar->setValue(percent);
    });
    connect(&library, &LibraryController::tasksChanged, this, [=, this, &library] {
        const auto& tasks = library.tasks();
        setVisible(!tasks.empty());
        activity->clear();
        bar->reset();
        if (tasks.empty()) return;
        title->setText(tasks.size() == 1
                           ? tasks.front().title
                           : tr("%1, and %2 more").arg(tasks.front().title).arg(tasks.size() - 1));
        stop->setText(tasks.front().download.empty() ? tr("Cancel") : tr("Pause"));
    });
}

}  // namespace dragoman::gui
