#pragma once

#include "engine/service/settings.h"

namespace dragoman::cli {

/// Turns one of the stored settings on or off.
inline void storeSwitch(bool Settings::*field, bool isOn) {
    const Folders folders = Folders::fromEnvironment();
    Settings settings = Settings::load(folders);
    settings.*field = isOn;
    settings.save(folders);
}

}  // namespace dragoman::cli
