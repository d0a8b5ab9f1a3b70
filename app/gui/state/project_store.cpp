#include "app/gui/state/project_store.h"

#include <QTimer>

#include "app/gui/parts/wording.h"

namespace dragoman::gui {

ProjectStore::ProjectStore(const Folders& folders, SettingsStore& settings)
    : folders_(folders), settings_(settings) {
    connect(&settings, &SettingsStore::changed, this, [this] {
        if (followSettings()) Q_EMIT changed();
    });
    refresh();
}

bool ProjectStore::followSettings() {
    const auto chosen = std::ranges::find(all_, settings_.current().project, &Project::id);
    const Project& project = chosen != all_.end() ? *chosen : all_.front();
    return std::exchange(current_, project) != project;
}

void ProjectStore::refresh() {
    std::vector<std::string> problems;
    const std::vector<Project> before = std::exchange(all_, Projects(folders_).list(problems));
    if (std::exchange(problems_, problems) != problems)
        for (const std::string& problem : problems)
            QTimer::singleShot(0, this, [this, problem] {
                Q_EMIT failed(tr("A project cannot be used. %1").arg(asSentence(problem)));
            });
    if (followSettings() || before != all_) Q_EMIT changed();
}

QString ProjectStore::nameToShow(const std::string& id) const {
    const auto project = std::ranges::find(all_, id, &Project::id);
    return all_.size() > 1 && project != all_.end() ? textOf(project->name) : "";
}

const std::shared_ptr<NearMatches>& ProjectStore::nearMatchesOf(const std::string& id) {
    std::shared_ptr<NearMatches>& index = nearMatches_[id];
    if (!index) index = std::make_shared<NearMatches>();
    return index;
}

void ProjectStore::select(const std::string& id) {
    settings_.change([&](Settings& changed) { changed.project = id; });
}

void ProjectStore::add(const Project& project) {
    const std::string id = Projects(folders_).add(project.name, project.outputFolder).id;
    refresh();
    select(id);
}

void ProjectStore::save(const Project& project) {
    Projects(folders_).save(project);
    refresh();
}

void ProjectStore::remove(const std::string& id) {
    Projects(folders_).remove(id);
    dropNearMatchesOf(id);
    Q_EMIT removed(id);
    refresh();
}

}  // namespace dragoman::gui
