#pragma once

#include <vector>

#include "engine/support/folders.h"

namespace dragoman {

/// The glossaries, the translation memory and the output folder for one client or one kind of work.
struct Project {
    std::string id;  // it stays when the name changes; blank for the default project
    std::string name = "Default";
    std::filesystem::path outputFolder;  // blank: each result goes beside its source

    bool operator==(const Project&) const = default;
};

class Projects {
public:
    static constexpr std::size_t maxNameLength = 60;

    explicit Projects(Folders folders) : folders_(std::move(folders)) {}

    /// The default one, and then the others by name. One that cannot be read is left out, with a line in
    /// `problems`.
    std::vector<Project> list(std::vector<std::string>& problems) const;
    /// In any case of its letters. Throws BadInput if there is none.
    Project named(const std::string& name) const;
    /// Throws if it has been removed.
    Project at(const std::string& id) const;

    /// These throw BadInput for a name that is blank, too long or taken.
    Project add(const std::string& name, const std::filesystem::path& outputFolder = {}) const;
    void save(Project project) const;
    /// With its glossaries and its memory, but not its output folder. The default project cannot go.
    void remove(const std::string& id) const;

private:
    std::filesystem::path fileOf(const std::string& id) const {
        return folders_.inProject(id).projectFolder() / "project.json";
    }

    Folders folders_;
};

}  // namespace dragoman
