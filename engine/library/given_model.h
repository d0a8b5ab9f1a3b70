#pragma once

#include "engine/library/library.h"
#include "engine/support/remedies.h"
#include "platform/error.h"

namespace dragoman {

/// What a user means by a model: the installed one of that name, or nothing if it is a path, which starts
/// from `base`. Throws if it is neither.
inline std::optional<InstalledModel> installedModelMeant(const std::string& name, const Folders& folders,
                                                         const fs::path& base = {}) {
    const bool isPath = name.starts_with('/') || name.starts_with("./") || name.starts_with("../");
    auto installed = isPath ? std::nullopt : Library(folders).find(name);
    if (!installed && (name.empty() || !fs::exists(base / name)))
        throw Error("there is no installed model or folder named \"{}\"; {}", name, remedy::listModels);
    return installed;
}

}  // namespace dragoman
