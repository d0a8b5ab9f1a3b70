#include "engine/library/staging_folder.h"

#include <fstream>

#include "platform/error.h"

namespace dragoman {
namespace {

fs::path areaOf(const fs::path& library) {
    return library / ".staging";
}

// Beside each folder, under names that no model can have.
fs::path lockOf(const fs::path& folder) {
    return folder.parent_path() / ("." + folder.filename().string() + ".lock");
}
fs::path sourceNoteOf(const fs::path& folder) {
    return folder.parent_path() / ("." + folder.filename().string() + ".source");
}

std::vector<fs::path> foldersIn(const fs::path& area) {
    std::vector<fs::path> folders;
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(area, absent))
        if (entry.is_directory(absent)) folders.push_back(entry);
    return folders;
}

}  // namespace

StagingFolder::StagingFolder(const fs::path& library, const std::string& name, const std::string& source)
    : path_(areaOf(library) / name), lock_(File::forAppending(lockOf(path_))), isDownload_(!source.empty()) {
    if (!lock_.tryLock() || !lock_.isAtPath())
        throw Error("{} is being installed or changed by another Dragoman just now", name);
    clearAbandoned();
    if (!isDownload_) discard();
    if (isDownload_) writeFile(sourceNoteOf(path_), source);
    fs::create_directories(path_);
}

StagingFolder::~StagingFolder() {
    std::error_code ignored;
    if (!isDownload_) fs::remove_all(path_, ignored);
    fs::remove(path_, ignored);  // only if it is empty
    if (!fs::exists(path_, ignored)) fs::remove(sourceNoteOf(path_), ignored);
    fs::remove(lock_.path(), ignored);
}

void StagingFolder::discard() const {
    fs::remove_all(path_);
    fs::remove(sourceNoteOf(path_));
}

/// What a killed import or removal left.
void StagingFolder::clearAbandoned() const {
    for (const fs::path& folder : foldersIn(path_.parent_path())) {
        if (folder == path_ || fs::exists(sourceNoteOf(folder))) continue;
        File lock = File::forAppending(lockOf(folder));
        if (!lock.tryLock() || !lock.isAtPath()) continue;
        std::error_code ignored;
        if (!fs::exists(sourceNoteOf(folder))) fs::remove_all(folder, ignored);
        fs::remove(lock.path(), ignored);
    }
}

std::vector<StagingFolder::Unfinished> StagingFolder::downloadsIn(const fs::path& library) {
    std::vector<Unfinished> downloads;
    for (const fs::path& folder : foldersIn(areaOf(library))) {
        Unfinished download{folder.filename().string()};
        if (!(std::ifstream(sourceNoteOf(folder)) >> download.source)) continue;
        std::error_code changed;
        for (fs::recursive_directory_iterator file(folder, changed); file != end(file);
             file.increment(changed))
            if (const auto size = file->file_size(changed); !changed) download.bytes += size;
        downloads.push_back(download);
    }
    return downloads;
}

}  // namespace dragoman
