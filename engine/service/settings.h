#pragma once

#include "engine/service/job.h"
#include "engine/support/folders.h"

namespace dragoman {

/// What the window remembers between runs.
struct Settings {
    SearchMode search = SearchMode::Auto;
    int beam = 4;
    Precision precision = Precision::Int8;
    int threads = 0;
    std::string model;
    Direction direction;

    /// The defaults if nothing is stored. Throws if the file is damaged or from a later release.
    static Settings load(const Folders& folders);
    /// Keeps keys that it does not know. A file that load() refuses is first renamed, not lost.
    void save(const Folders& folders) const;

    bool operator==(const Settings&) const = default;
};

const std::map<std::string, SearchMode>& searchModesByName();
const std::map<std::string, Precision>& precisionsByName();

}  // namespace dragoman
