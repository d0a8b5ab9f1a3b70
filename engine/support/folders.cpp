#include "engine/support/folders.h"

#include <cstdlib>

#include "platform/files.h"
#include "platform/system.h"

namespace dragoman {
namespace {

fs::path xdgFolder(const char* variable, const char* underHome) {
    if (fs::path chosen = environment({variable}); chosen.is_absolute()) return chosen;
    const fs::path home = environment({"HOME"});
    return (home.empty() ? accountHomeFolder() : home) / underHome;
}

}  // namespace

std::string environment(std::initializer_list<const char*> names, const std::string& fallback) {
    for (const char* name : names)
        if (const char* value = std::getenv(name); value != nullptr && *value != '\0') return value;
    return fallback;
}

fs::path userCacheFolder() {
    return xdgFolder("XDG_CACHE_HOME", ".cache");
}

Folders Folders::under(const fs::path& home) {
    return {home, home / "models", home / "cache"};
}

Folders Folders::fromEnvironment() {
    if (const std::string home = environment({"DRAGOMAN_HOME"}); !home.empty())
        return under(fs::absolute(home));
    return {xdgFolder("XDG_CONFIG_HOME", ".config") / "dragoman",
            xdgFolder("XDG_DATA_HOME", ".local/share") / "dragoman/models", userCacheFolder() / "dragoman"};
}

}  // namespace dragoman
