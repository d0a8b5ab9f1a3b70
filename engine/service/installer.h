#pragma once

#include "engine/library/catalogue.h"
#include "engine/library/hub.h"
#include "engine/library/library.h"

namespace dragoman {

/// Brings a model from the hub into the library: download, prepare, try, and only then move into place.
class Installer {
public:
    Installer(const Folders& folders, Hub hub, Catalogue catalogue = Catalogue::builtIn());

    /// `id` is a catalogue name or a hub id. A model that is already installed and whole is left as it is.
    InstalledModel install(const std::string& id, const Progress& progress) const;

    /// The first of the catalogue's starters that can be had and works. Each one passed over gets a notice.
    InstalledModel installStarter(const Progress& progress) const;

private:
    std::vector<Direction> tryOut(const std::filesystem::path& folder, const CatalogueEntry* entry,
                                  const Progress& progress) const;

    Folders folders_;
    Library library_;
    Hub hub_;
    Catalogue catalogue_;
};

}  // namespace dragoman
