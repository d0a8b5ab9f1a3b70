#pragma once

#include "engine/checkpoints/stored_tensor.h"

namespace dragoman {

/// The entries of a zip file, by name. Reading one from start to end also checks its checksum.
std::map<std::string, Storage> readZipEntries(const Storage& whole);
inline std::map<std::string, Storage> readZipEntries(const std::filesystem::path& path) {
    return readZipEntries(Storage::ofFile(path));
}

}  // namespace dragoman
