#pragma once

#include <optional>

#include "engine/api/translator.h"
#include "engine/library/installed_model.h"
#include "engine/support/folders.h"

namespace dragoman {

/// Words of the source a second, on a few sample sentences at once. Nothing if there are none in its
/// language.
std::optional<double> measureSpeed(const Translator& translator, const Progress& progress);

/// What was last measured on this computer. It is kept in the cache, and outlives a change of name.
std::optional<double> knownSpeedOf(const InstalledModel& model, const Folders& folders);
void noteSpeed(const InstalledModel& model, const Folders& folders, double wordsPerSecond);

}  // namespace dragoman
