#include "engine/library/model_integrity.h"

#include <utility>

#include "engine/library/checksum.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr std::uint64_t maxSmallBytes = 8'000'000;

}  // namespace

InstalledModel checkFiles(InstalledModel model, FilesToCheck which, const Progress& progress) {
    if (!model.problem.empty() && (model.damagedFile.empty() || which == FilesToCheck::Quick)) return model;
    // The manifest is touched after each check, so its own time of change says when that was.
    const fs::path manifest = model.folder / manifestName;
    const auto lastCheck = File(manifest).stamp().changed;
    bool wasTouched = false;
    std::string damaged;
    for (const auto& [name, stored] : model.files) {
        const fs::path file = model.folder / name;
        if (stored.checksum.empty() || !damaged.empty() || !fs::exists(file)) continue;
        const bool isSmall = stored.size <= maxSmallBytes;
        const bool isTouched = File(file).stamp().changed > lastCheck;
        wasTouched |= isTouched;
        if ((which == FilesToCheck::All || isSmall || isTouched) &&
            !matchesChecksum(file, stored.checksum, isSmall ? Progress{.stop = progress.stop} : progress))
            damaged = name;
    }
    if (std::error_code readOnly; wasTouched)
        fs::last_write_time(manifest, fs::last_write_time(manifest), readOnly);
    if (std::exchange(model.damagedFile, damaged) == damaged) return model;
    try {
        model.writeManifest();
    } catch (const FileError&) {
        if (damaged.empty()) throw;
        model.problem =
            fmt::format("{}: has changed: its checksum is wrong", (model.folder / damaged).string());
        return model;
    }
    return InstalledModel::inspect(model.folder);
}

void requireWholeIfInstalled(const fs::path& folder, FilesToCheck which, const Progress& progress) {
    if (std::error_code notAFolder; !fs::exists(folder / manifestName, notAFolder)) return;
    // Another problem is no bar: the folder may be a copy that was changed on purpose, and given by its path.
    if (const InstalledModel model = checkFiles(InstalledModel::inspect(folder), which, progress);
        !model.damagedFile.empty())
        throw Error("{}", model.problem);
}

}  // namespace dragoman
