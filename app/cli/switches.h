#pragma once

#include "app/cli/console.h"
#include "engine/storage/settings.h"
#include "platform/error.h"

namespace dragoman::cli {

/// A damaged file is set aside, and what it said of privacy is kept.
inline void changeSettings(const std::function<void(Settings&)>& change) {
    const Folders folders = Folders::fromEnvironment();
    Settings settings = Settings::salvage(folders);
    if (Settings::setAsideIfDamaged(folders))
        tell(fmt::format("{} was damaged, and has been set aside", Settings::fileIn(folders).string()));
    else
        settings = Settings::load(folders);
    change(settings);
    settings.save(folders);
}

/// Turns one of the stored settings on or off.
inline void storeSwitch(bool Settings::*field, bool isOn) {
    changeSettings([&](Settings& settings) { settings.*field = isOn; });
}

}  // namespace dragoman::cli
