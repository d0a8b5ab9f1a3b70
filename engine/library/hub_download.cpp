#include <algorithm>
#include <thread>
#include <utility>

#include "engine/checkpoints/checkpoint.h"
#include "engine/library/checksum.h"
#include "engine/library/hub.h"
#include "engine/support/files.h"

// Getting a repository's files.
namespace dragoman {
namespace {

constexpr int mostAttempts = 4;

fs::path partialPath(const fs::path& folder, const HubFile& file) {
    return folder / (file.checksum + ".part");
}

bool isWhole(const fs::path& path, const HubFile& file, const Progress& progress) {
    std::error_code absent;
    return fs::file_size(path, absent) == file.size &&
           (file.checksum.empty() || matchesChecksum(path, file.checksum, progress));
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

HubSnapshot Hub::download(const std::string& id, const fs::path& folder, const Progress& progress) const {
    HubSnapshot snapshot = list(id, progress);
    std::vector<std::string> published;
    published.reserve(snapshot.files.size());
    for (const auto& [name, file] : snapshot.files) published.push_back(name);
    std::vector<std::string> names;
    try {
        names = filesToRead(published, id);
    } catch (const Error& error) {
        throw ModelUnusable("{}", error.what());
    }
    std::erase_if(snapshot.files,
                  [&](const auto& each) { return std::ranges::count(names, each.first) == 0; });
    const std::uint64_t missing = tidy(folder, snapshot);

    fetch(id, snapshot, folder / names.front(), progress);
    try {
        requireSupportedFamily(folder);
    } catch (const FileError& error) {
        fs::remove_all(folder);
        throw ModelUnusable("{}{}", id, std::string_view(error.what()).substr(folder.string().size()));
    }
    requireSpace(folder, missing);
    for (const std::string& name : std::span(names).subspan(1)) fetch(id, snapshot, folder / name, progress);
    return snapshot;
}

void Hub::fetch(const std::string& id, const HubSnapshot& snapshot, const fs::path& target,
                const Progress& progress) const {
    const std::string name = target.filename().string();
    const HubFile& file = snapshot.files.at(name);
    if (isWhole(target, file, progress)) return;
    const fs::path partial = partialPath(target.parent_path(), file);
    const fs::path cache = cacheFolderOf(id);
    for (const fs::path& copy :
         {cache / "blobs" / file.checksum, cache / "snapshots" / snapshot.commit / name}) {
        if (!isWhole(copy, file, progress)) continue;
        fs::copy_file(copy, partial, fs::copy_options::overwrite_existing);
        File(partial).flushToDisk();
        return fs::rename(partial, target);
    }
    if (options_.offline)
        throw Error("{} of {} is damaged in the hub's cache, and HF_HUB_OFFLINE is set", name, id);

    transfer(id, fmt::format("{}/{}/resolve/{}/{}", options_.endpoint, id, snapshot.commit, name), file,
             partial, progress);
    if (!isWhole(partial, file, progress)) {
        fs::remove(partial);
        throw Error("{} of {} arrived damaged: its checksum is wrong. Try again", name, id);
    }
    fs::rename(partial, target);
}

void Hub::transfer(const std::string& id, const std::string& url, const HubFile& file,
                   const fs::path& partial, const Progress& progress) const {
    File output = File::forAppending(partial);
    const std::string activity =
        fmt::format("Downloading {} of {} ({})", url.substr(url.rfind('/') + 1), id, formatBytes(file.size));
    bool atStart = true;
    const auto onBody = [&](int status, std::span<const std::byte> bytes) {
        // 200 means that the server ignored the range.
        if (std::exchange(atStart, false) && status == 200) output.clear();
        if (output.size() + bytes.size() > file.size) {
            output.clear();
            throw Error("the hub sent more of a file of {} than it listed. Try again", id);
        }
        output.append(bytes);
        progress.step(activity, static_cast<double>(output.size()) / static_cast<double>(file.size));
    };
    if (output.size() < file.size)
        getWithRetries(
            id,
            [&] {
                atStart = true;
                return HttpRequest{.url = url, .firstByte = output.size(), .onBody = onBody};
            },
            progress);
    output.flushToDisk();
}

void Hub::getWithRetries(const std::string& id, const std::function<HttpRequest()>& nextRequest,
                         const Progress& progress) const {
    auto delay = options_.firstRetryDelay;
    for (int attempt = 1;; ++attempt, delay *= 2) {
        HttpRequest request = nextRequest();
        request.token = options_.token;
        request.stop = progress.stop;
        try {
            const auto [status, explanation] = httpGet(request);
            if (status == 200 || status == 206) return;
            if (status == 401 || status == 403)
                throw ModelUnusable("the hub refused {} (HTTP {})", id, status);
            if (status == 404) throw ModelUnusable("the hub does not have {} (HTTP 404)", id);
            if (attempt == mostAttempts || (status != 408 && status != 429 && status < 500))
                throw Error("the hub answered HTTP {} for {}: {}", status, id, explanation);
        } catch (const NetworkError& error) {
            if (attempt == mostAttempts)
                throw NetworkError("cannot reach {} ({}). Check the network connection and try again",
                                   options_.endpoint, error.what());
        }
        std::this_thread::sleep_for(delay);
        if (progress.stop.stop_requested()) throw Cancelled();
    }
}

}  // namespace dragoman
