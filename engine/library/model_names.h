#pragma once

#include "engine/checkpoints/checkpoint.h"

namespace dragoman {

/// Throws unless a model of the library can have this name.
void requireModelName(const std::string& name);

/// That of the folder or the archive, or of a model's file without its endings.
std::string nameAfterPath(const fs::path& path);

/// What a model's own files call it. Blank if they do not, or if `pathName` says as much.
std::string nameAfterMetadata(const Checkpoint& checkpoint, const std::string& pathName);

}  // namespace dragoman
