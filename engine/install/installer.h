#pragma once

#include "engine/checkpoints/checkpoint.h"
#include "engine/install/catalogue.h"
#include "engine/install/hub.h"
#include "engine/library/library.h"

namespace dragoman {

struct ImportRequest {
    fs::path path;     // a folder, a model's file or an archive
    std::string name;  // blank: after the model's own metadata, or else the path
    Hints hints;
    bool needsLanguages = false;  // throw LanguagesMissing if neither the files nor the hints name them
};

class LanguagesMissing : public Error {
    using Error::Error;
};

/// Brings a model into the library: get its files, prepare it, try it, and only then move it into place.
class Installer {
public:
    Installer(const Folders& folders, Hub hub)
        : Installer(folders, std::move(hub), Catalogue::load(folders)) {}
    Installer(const Folders& folders, Hub hub, Catalogue catalogue);

    /// `id` is a catalogue name or a hub id. A model that is already installed and whole is left as it is. A
    /// download that is stopped or broken off goes on the next time.
    InstalledModel install(const std::string& id, const Progress& progress) const;

    /// The first of the catalogue's starters that can be had and works. Each one passed over gets a notice.
    InstalledModel installStarter(const Progress& progress) const;

    /// Copies the files that the model consists of, and leaves the original as it is.
    InstalledModel import(const ImportRequest& request, const Progress& progress) const;

private:
    InstalledModel fetchFromHub(const std::string& id, const fs::path& folder,
                                const Progress& progress) const;
    InstalledModel fetchFiles(const Offer& offer, const fs::path& folder, const Progress& progress) const;
    std::string nameFor(const ImportRequest& request, const std::string& stem) const;
    InstalledModel add(const StagingFolder& staging, InstalledModel model, std::optional<double> speed,
                       const Progress& progress) const;
    /// Fills in what the model's files and its first translation show. Returns its speed, if that can be
    /// measured.
    std::optional<double> tryOut(const fs::path& folder, const std::optional<KnownAnswer>& known,
                                 InstalledModel& model, const Progress& progress) const;

    Folders folders_;
    Library library_;
    Hub hub_;
    Catalogue catalogue_;
};

}  // namespace dragoman
