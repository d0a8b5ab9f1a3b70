#include "engine/install/model_gathering.h"

#include "engine/library/archive.h"
#include "engine/library/checksum.h"
#include "engine/library/file_copy.h"
#include "engine/support/remedies.h"

namespace dragoman {
namespace {

/// Archives, and the folders that they unpack to, often hold nothing but one more folder.
fs::path innermost(const fs::path& path) {
    if (!fs::is_directory(path)) return path;
    std::vector<fs::path> entries;
    for (const fs::path& entry : fs::directory_iterator(path))
        if (const std::string name = entry.filename().string(); !name.starts_with('.') && name != "__MACOSX")
            entries.push_back(entry);
    return entries.size() == 1 && fs::is_directory(fs::symlink_status(entries[0])) ? innermost(entries[0])
                                                                                   : path;
}

InstalledModel exportedIn(const fs::path& root, const Progress& progress) {
    if (!fs::exists(root / manifestName)) return {};
    const InstalledModel exported = InstalledModel::inspect(root);
    if (!exported.problem.empty())
        throw FileError(root, "is not whole: {}", exported.problem.substr(root.string().size() + 1));
    for (const auto& [name, stored] : exported.files)
        if (!stored.checksum.empty() && !matchesChecksum(root / name, stored.checksum, progress))
            throw FileError(root / name, "is damaged: its checksum is wrong");
    return {.source = exported.source, .revision = exported.revision, .licence = exported.licence};
}

}  // namespace

std::string faultOfModel(const FileError& error, const fs::path& folder, const std::string& origin) {
    const std::string_view message = error.what();
    if (!message.starts_with(folder.string()) || dynamic_cast<const WriteError*>(&error) != nullptr)
        return {};
    return origin + std::string(message.substr(folder.string().size()));
}

InstalledModel gatherModel(const ImportRequest& request, const fs::path& folder, const Progress& progress) {
    const fs::path scratch = folder / ".unpacked";
    fs::remove_all(scratch);
    const bool isPacked = isArchive(request.path);
    InstalledModel model;
    try {
        if (isPacked) unpackArchive(request.path, scratch, progress);
        const fs::path root = innermost(isPacked ? scratch : request.path);
        if (fs::is_directory(root)) model = exportedIn(root, progress);
        const Checkpoint checkpoint = openCheckpoint(root, request.hints);
        if (request.needsLanguages && request.hints.direction == Direction() &&
            !checkpoint.languages.names({}))
            throw LanguagesMissing("{} does not say which languages it translates",
                                   request.path.filename().string());
        if (checkpoint.mosesFor && checkpoint.mosesFor({}, ModelFiles::Side::Source) &&
            !checkpoint.languages.names({}))
            throw LanguagesMissing(
                "{} splits text by the rules of its languages, and does not say which they are; {}",
                request.path.filename().string(), remedy::nameLanguages);
        for (const auto& [name, file] : checkpoint.files) {
            fs::remove(folder / name);
            if (const auto extract = checkpoint.extracts.find(name); extract != checkpoint.extracts.end()) {
                File output = File::forAppending(folder / name);
                appendStorages(output, extract->second(), "Copying " + name, progress);
                output.flushToDisk();
                continue;
            }
            const bool isOwn =
                staysInside(file.lexically_relative(scratch)) && file.filename() == fs::path(name).filename();
            isOwn ? linkOrCopy(file, folder / name, progress) : copyUnpacked(file, folder / name, progress);
        }
        checkpoint.hints.save(folder);
    } catch (const FileError& error) {
        const std::string fault = faultOfModel(error, scratch, request.path.string());
        if (fault.empty()) throw;
        const auto colon = fault.find(": ", request.path.string().size());
        if (dynamic_cast<const PiecesMissing*>(&error) != nullptr)
            throw PiecesMissing(fault.substr(0, colon), "{}", fault.substr(colon + 2));
        throw FileError(fault.substr(0, colon), "{}", fault.substr(colon + 2));
    }
    fs::remove_all(scratch);
    return model;
}

}  // namespace dragoman
