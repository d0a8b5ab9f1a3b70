#pragma once

#include "engine/install/installer.h"

namespace dragoman {

/// Leaves in `folder` the files that the model at `request.path` consists of, unpacked. An exported model is
/// checked against its manifest, whose facts the result then has.
InstalledModel gatherModel(const ImportRequest& request, const fs::path& folder, const Progress& progress);

/// The message of an error about the files in `folder`, as one about those at `origin`. Blank if it is about
/// others, or about writing them.
std::string faultOfModel(const FileError& error, const fs::path& folder, const std::string& origin);

}  // namespace dragoman
