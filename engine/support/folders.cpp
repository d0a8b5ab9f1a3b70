#include "engine/support/folders.h"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

#include "engine/support/files.h"

namespace dragoman {
namespace {

fs::path xdgFolder(const char* variable, const char* underHome) {
    if (fs::path chosen = environment({variable}); chosen.is_absolute()) return chosen;
    fs::path home = environment({"HOME"});
    if (const passwd* user = home.empty() ? getpwuid(getuid()) : nullptr) home = user->pw_dir;
    return home / underHome;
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
