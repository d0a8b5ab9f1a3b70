#pragma once

#include <map>

#include "engine/api/options.h"
#include "engine/support/folders.h"

namespace dragoman {

inline constexpr int maxMemoryMegabytes = 4'000'000;
inline constexpr int maxIdleMinutes = 1440;
inline constexpr int usualPort = 5000;
inline constexpr int maxPort = 65535;

inline constexpr int minZoom = 50;
inline constexpr int maxZoom = 300;

enum class Theme { System, Light, Dark };

/// What the window remembers between runs.
struct Settings {
    SearchMode search = SearchMode::Auto;
    int beam = 4;
    Precision precision = Precision::Int8;
    int threads = 0;
    std::string model;
    Direction direction;
    int memoryMegabytes = 0;             // for loaded models; 0 is half of the computer's
    int idleMinutes = 15;                // before a model is unloaded; 0 is never
    std::vector<std::string> preloaded;  // models that load at the start, and never count as idle
    DeviceChoice device{DeviceChoice::Kind::Auto};
    std::map<std::string, DeviceChoice> modelDevices;  // by name, for models that do not follow `device`
    bool storesSentences = true;                       // of documents, so that a job can resume
    bool serves = false;                               // other programs, over local HTTP
    int serverPort = usualPort;
    std::vector<std::string> allowedOrigins;  // of web pages that may call the server
    bool keepsHistory = true;                 // and the text that is in the window
    Theme theme = Theme::System;
    int textZoom = 100;      // percent
    bool int8OnGpu = false;  // where the CPU has int8
    Formality formality = Formality::Any;
    std::string project;                       // its id
    std::vector<std::string> recentLanguages;  // the last that was chosen comes first

    const DeviceChoice& deviceFor(const std::string& name) const {
        return modelDevices.contains(name) ? modelDevices.at(name) : device;
    }

    /// The defaults if nothing is stored. Throws if the file is damaged or from a later release.
    static Settings load(const Folders& folders);
    /// For a file that load() refuses: the defaults, except that what it seems to forbid keeping is not kept.
    static Settings salvage(const Folders& folders);
    /// Says whether it renamed the file. Throws for one from a later release.
    static bool setAsideIfDamaged(const Folders& folders);

    /// Keeps keys that it does not know. A damaged file is first renamed, and a later release's is refused.
    void save(const Folders& folders) const;
    /// The same, and keeps what another program has changed in the other keys.
    void saveChanges(const Folders& folders, const Settings& before) const;

    static std::filesystem::path fileIn(const Folders& folders) { return folders.settings / "settings.json"; }
    void noteLanguage(const std::string& code);
    void followRenaming(const std::string& oldName, const std::string& newName);

    bool operator==(const Settings&) const = default;
};

const std::map<std::string, SearchMode>& searchModesByName();
const std::map<std::string, Formality>& formalitiesByName();
const std::map<std::string, Precision>& precisionsByName();

}  // namespace dragoman
