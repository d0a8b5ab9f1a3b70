#include <algorithm>

#include "engine/checkpoints/checkpoint.h"
#include "engine/install/hub.h"
#include "platform/files.h"

// Getting a repository's files.
namespace dragoman {
namespace {

fs::path partialPath(const fs::path& folder, const RemoteFile& file) {
    return folder / (file.checksum + ".part");
}

/// Removes what an earlier download of another commit left, and returns how many bytes are still to come.
std::uint64_t tidy(const fs::path& folder, const HubSnapshot& snapshot) {
    std::map<fs::path, std::uint64_t> wanted;
    std::uint64_t missing = 0;
    for (const auto& [name, file] : snapshot.files) {
        wanted[folder / name] = wanted[partialPath(folder, file)] = file.size;
        missing += file.size;
    }
    for (const fs::path& path : std::vector<fs::path>(fs::directory_iterator(folder), {})) {
        if (wanted.contains(path) && fs::file_size(path) <= wanted[path])
            missing -= std::min(missing, fs::file_size(path));
        else
            fs::remove_all(path);
    }
    return missing;
}

}  // namespace

HubSnapshot Hub::download(const std::string& id, const fs::path& folder,
                          const std::function<void(std::uint64_t)>& vet, const Progress& progress) const {
    HubSnapshot snapshot = list(id, progress);
    std::vector<std::string> published;
    published.reserve(snapshot.files.size());
    for (const auto& [name, file] : snapshot.files) published.push_back(name);
    FilesToRead names;
    try {
        names = filesToRead(published, id);
    } catch (const Error& error) {
        throw ModelUnusable("{}", error.what());
    }
    std::erase_if(snapshot.files, [&](const auto& each) {
        return std::ranges::count(names.description, each.first) +
                   std::ranges::count(names.rest, each.first) ==
               0;
    });
    const std::uint64_t missing = tidy(folder, snapshot);

    for (const std::string& name : names.description) fetch(id, snapshot, folder / name, progress);
    if (!names.description.empty()) vet(missing);
    requireSpace(folder, missing);
    for (const std::string& name : names.rest) fetch(id, snapshot, folder / name, progress);
    return snapshot;
}

Downloader Hub::downloaderFor(const std::string& id, const Progress& progress) const {
    return {{id, "the hub", options_.token, options_.firstRetryDelay, options_.tokenOrigin}, progress};
}

void Hub::fetch(const std::string& id, const HubSnapshot& snapshot, const fs::path& target,
                const Progress& progress) const {
    const std::string name = target.filename().string();
    RemoteFile file = snapshot.files.at(name);
    if (isWhole(target, file, progress)) return;
    const fs::path partial = partialPath(target.parent_path(), file);
    const fs::path cache = cacheFolderOf(id);
    for (const fs::path& copy :
         {cache / "blobs" / file.checksum, cache / "snapshots" / snapshot.commit / name}) {
        if (!fs::is_regular_file(copy) || !isWhole(copy, file, progress)) continue;
        fs::copy_file(copy, partial, fs::copy_options::overwrite_existing);
        File(partial).flushToDisk();
        return fs::rename(partial, target);
    }
    if (options_.offline)
        throw Error("{} of {} is damaged in the hub's cache, and HF_HUB_OFFLINE is set", name, id);

    file.name = name;
    file.url = fmt::format("{}/{}/resolve/{}/{}", options_.endpoint, id, snapshot.commit, name);
    downloaderFor(id, progress).fetch(file, partial, target);
}

}  // namespace dragoman
