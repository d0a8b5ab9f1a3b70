#pragma once

#include "engine/library/installed_model.h"
#include "engine/support/progress.h"
#include "platform/files.h"

namespace dragoman {

enum class FilesToCheck {
    All,
    /// The small ones, which are read at each start, and any that have been touched since the last check.
    Quick
};

/// Compares files with their checksums, and marks the model as damaged, or as whole again.
InstalledModel checkFiles(InstalledModel model, FilesToCheck which, const Progress& progress);

/// Throws, naming the file, if a folder is that of an installed model and that check fails.
void requireWholeIfInstalled(const fs::path& folder, FilesToCheck which, const Progress& progress);

}  // namespace dragoman
