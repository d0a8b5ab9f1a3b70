#include "engine/support/stored_json.h"

#include "engine/support/json_file.h"
#include "platform/files.h"

namespace dragoman {
namespace {

int versionOf(const fs::path& file) {
    try {
        return JsonFile(file).get("version", 0);
    } catch (const FileError&) {
        return 0;
    }
}

}  // namespace

bool setAsideIfDamaged(const fs::path& file, int newestVersion, const std::function<void()>& read) {
    try {
        read();
        return false;
    } catch (const FileError&) {
        if (versionOf(file) > newestVersion) throw;
    }
    setAside(file);
    return true;
}

}  // namespace dragoman
