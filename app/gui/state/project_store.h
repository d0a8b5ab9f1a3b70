#pragma once

#include <map>

#include "app/gui/state/settings_store.h"
#include "engine/storage/near_matches.h"
#include "engine/storage/projects.h"

namespace dragoman::gui {

/// The projects, and which of them is in use.
class ProjectStore : public QObject {
    Q_OBJECT

public:
    ProjectStore(const Folders& folders, SettingsStore& settings);

    /// The default one comes first.
    const std::vector<Project>& all() const { return all_; }
    const Project& current() const { return current_; }
    Folders folders() const { return folders_.inProject(current_.id); }
    /// Blank while there is only one project, so that nobody who needs none meets them.
    QString nameToShow(const std::string& id) const;
    const std::shared_ptr<NearMatches>& nearMatchesOf(const std::string& id);
    void dropNearMatchesOf(const std::string& id) { nearMatches_.erase(id); }

    /// Finds what another program has changed.
    void refresh();
    void select(const std::string& id);
    // These throw what Projects does. A new project becomes the one in use.
    void add(const Project& project);
    void save(const Project& project);
    void remove(const std::string& id);

Q_SIGNALS:
    void changed();
    void removed(const std::string& id);
    /// Whoever writes to a memory sends this.
    void memoryChanged();
    void failed(const QString& message);

private:
    bool followSettings();

    Folders folders_;
    SettingsStore& settings_;
    std::vector<Project> all_;
    Project current_;
    std::vector<std::string> problems_;
    std::map<std::string, std::shared_ptr<NearMatches>> nearMatches_;
};

}  // namespace dragoman::gui
