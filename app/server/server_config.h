#pragma once

#include "app/server/server.h"
#include "platform/files.h"

namespace dragoman::server {

struct ServerConfig {
    ServerOptions options;
    int threads = 0;
    int memoryMegabytes = 0;
    /// With none, all installed models are served.
    std::vector<ServedModel> models;
};

/// `usual` holds the settings of a model that names none. Throws, naming the key, for one that is unknown or
/// has a bad value.
ServerConfig readServerConfig(const fs::path& file, const ServedModel& usual, const Folders& folders);

/// The IP address for what a user gave as the host. Blank if that is none.
std::string addressMeant(const std::string& host);

/// With a slash before it and none after it. "/" gives a blank one.
std::string urlRootMeant(std::string_view given);

/// The installed model of that name, or else the one at that path, which starts from `base`.
ServedModel servedModelNamed(const std::string& name, ServedModel usual, const Folders& folders,
                             const fs::path& base = {});

}  // namespace dragoman::server
