#pragma once

#include "engine/storage/settings.h"

namespace dragoman::gui {

/// Gives the whole program the colours of a theme, or those of the desktop again.
void applyTheme(Theme theme);

}  // namespace dragoman::gui
