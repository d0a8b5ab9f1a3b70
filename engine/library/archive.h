#pragma once

#include "engine/library/installed_model.h"
#include "engine/support/progress.h"
#include "platform/files.h"

namespace dragoman {

/// By its name: a zip file, an Argos package, a .nemo file, or a tar file that may be compressed.
bool isArchive(const fs::path& file);

/// Writes the regular files of an archive under `folder`, and no links or devices. Throws if a name leads
/// outside.
void unpackArchive(const fs::path& file, const fs::path& folder, const Progress& progress);

/// Writes a model with its manifest as a tar file, or as a zip file if the name ends in .zip.
void exportModel(const InstalledModel& model, const fs::path& file, const Progress& progress);
void requireExportable(const InstalledModel& model);

}  // namespace dragoman
