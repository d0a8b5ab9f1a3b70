#pragma once

#include "engine/service/job.h"
#include "engine/support/folders.h"

namespace dragoman {

inline constexpr int mostMemoryMegabytes = 4'000'000;
inline constexpr int mostIdleMinutes = 1440;
inline constexpr int usualPort = 5000;
inline constexpr int highestPort = 65535;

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

    const DeviceChoice& deviceFor(const std::string& name) const {
        return modelDevices.contains(name) ? modelDevices.at(name) : device;
    }

    /// The defaults if nothing is stored. Throws if the file is damaged or from a later release.
    static Settings load(const Folders& folders);
    /// Keeps keys that it does not know. A file that load() refuses is first renamed, not lost.
    void save(const Folders& folders) const;

    bool operator==(const Settings&) const = default;
};

const std::map<std::string, SearchMode>& searchModesByName();
const std::map<std::string, Precision>& precisionsByName();

}  // namespace dragoman
