#pragma once

#include "engine/library/installed_model.h"
#include "engine/library/staging_folder.h"
#include "engine/support/folders.h"
#include "engine/support/progress.h"

namespace dragoman {

/// The installed models: a folder for each, with its published files and a manifest. A model comes and goes
/// by one rename, so other processes, and the next one after a kill, see all of it or nothing.
class Library {
public:
    /// It is where the user has moved it, or else in `folders.models`.
    explicit Library(Folders folders);

    const fs::path& folder() const { return folder_; }

    /// By name. Throws if the library has been moved to a folder that is not there.
    std::vector<InstalledModel> list() const;
    /// By name, by the id that it was installed by, or by its alias.
    std::optional<InstalledModel> find(const std::string& id) const;
    /// As find(), but it throws if there is none.
    InstalledModel at(const std::string& id) const;
    std::vector<StagingFolder::Unfinished> unfinished() const { return StagingFolder::downloadsIn(folder_); }

    /// For the download of a catalogue name or a hub id.
    StagingFolder stage(const std::string& source) const;
    /// Writes the manifest, with any checksums that it lacks, and moves the folder into place. It replaces a
    /// damaged model of that name, and no other.
    InstalledModel add(const StagingFolder& staging, InstalledModel model, const Progress& progress) const;

    /// Removes a model with its prepared weights, or an unfinished download.
    void remove(const std::string& id) const;
    /// Compares each file with its checksum, and marks the model as damaged, or as whole again. Prepared
    /// weights that are damaged are deleted, with a notice.
    InstalledModel verify(const std::string& id, const Progress& progress) const;
    InstalledModel rename(const std::string& id, const std::string& name) const;
    /// Takes the models to another folder. Those that it already holds become a part of the library.
    void moveTo(const fs::path& folder, const Progress& progress);

    /// Whether a new model may take the place of this one. Never of one whose manifest cannot be read, since
    /// a later release may have written that.
    static bool mayReplace(const InstalledModel& model) {
        return !model.problem.empty() && !model.files.empty();
    }

private:
    void removeFrom(const fs::path& library, const std::string& name) const;

    Folders folders_;
    fs::path folder_;
};

}  // namespace dragoman
