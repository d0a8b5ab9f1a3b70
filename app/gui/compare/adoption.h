#pragma once

#include "app/gui/parts/notice_bar.h"
#include "app/gui/state/settings_store.h"
#include "engine/compare/comparison.h"

namespace dragoman::gui {

/// Makes the settings those of a system.
void adopt(Settings& settings, const System& system);

/// Has Translate use a finished column's model and settings. The notice says so, and can undo it.
Notice useForTranslating(SettingsStore& settings, const Column& column, const Direction& direction);

}  // namespace dragoman::gui
