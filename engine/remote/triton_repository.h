#pragma once

#include "engine/library/installed_model.h"
#include "engine/support/progress.h"

namespace dragoman {

/// Writes REPOSITORY/NAME, with a config and the model as version 1, and returns that folder. If it is there
/// already and `addsVersion`, the model becomes its next version, and its config stays.
std::filesystem::path exportToTriton(const InstalledModel& model, const std::filesystem::path& repository,
                                     bool addsVersion, const Progress& progress);

}  // namespace dragoman
