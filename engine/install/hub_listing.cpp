#include <fstream>

#include "engine/install/hub.h"
#include "engine/library/checksum.h"
#include "engine/support/folders.h"
#include "engine/support/json_file.h"
#include "engine/text/unicode.h"
#include "platform/files.h"

// Finding out which files a repository has.
namespace dragoman {
namespace {

std::string firstWordOf(const fs::path& file) {
    std::string word;
    std::ifstream(file) >> word;
    return word;
}

bool isSwitchedOn(std::initializer_list<const char*> variables) {
    const std::string value = lowerCase(environment(variables));
    return value == "1" || value == "true" || value == "yes" || value == "on";
}

}  // namespace

void requireHubId(const std::string& id) {
    const auto slash = id.find('/');
    if (slash == std::string::npos || !isPlainName(id.substr(0, slash)) || !isPlainName(id.substr(slash + 1)))
        throw Error("\"{}\" is neither in the catalogue nor a hub id such as google-t5/t5-small", id);
}

HubOptions HubOptions::fromEnvironment() {
    const fs::path home = environment({"HF_HOME"}, userCacheFolder() / "huggingface");
    std::string endpoint = environment({"HF_ENDPOINT"}, "https://huggingface.co");
    endpoint.erase(endpoint.find_last_not_of('/') + 1);
    HubOptions options{.endpoint = endpoint,
                       .cache = environment({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, home / "hub"),
                       .offline = isSwitchedOn({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"})};
    if (isSwitchedOn({"HF_HUB_DISABLE_IMPLICIT_TOKEN"})) return options;
    for (const char* variable : {"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"}) {
        options.token = trimmed(environment({variable}));
        options.tokenOrigin = variable;
        if (!options.token.empty()) return options;
    }
    options.tokenOrigin = environment({"HF_TOKEN_PATH"}, home / "token");
    options.token = firstWordOf(options.tokenOrigin);
    return options;
}

fs::path Hub::cacheFolderOf(const std::string& id) const {
    return options_.cache / ("models--" + std::string(id).replace(id.find('/'), 1, "--"));
}

HubSnapshot Hub::list(const std::string& id, const Progress& progress) const {
    try {
        if (!options_.offline) return listOnline(id, progress);
    } catch (const NetworkError&) {
        if (listCached(id).files.empty()) throw;
        progress.notice("The hub cannot be reached, so the copy in the hub's cache on this machine is used.");
    }
    HubSnapshot cached = listCached(id);
    if (cached.files.empty())
        throw ModelRefused("{} is not in the hub's cache, and HF_HUB_OFFLINE is set", id);
    return cached;
}

HubSnapshot Hub::listOnline(const std::string& id, const Progress& progress) const {
    const Downloader downloader = downloaderFor(id, progress);
    const std::string routes = fmt::format("{}/api/models/{}/", options_.endpoint, id);
    const auto unexpected = [&] {
        return Error("{} did not answer like a model hub; is a proxy or a sign-in page in the way?",
                     options_.endpoint);
    };
    progress.step("Looking up " + id, 0);
    try {
        const Json about = parseJsonOrNull(downloader.text(routes + "revision/main"));
        HubSnapshot snapshot{.commit = about.at("sha")};
        for (const Json& tag : about.value("tags", Json::array()))
            if (tag.is_string() && tag.get<std::string>().starts_with("license:"))
                snapshot.licence = printable(tag.get<std::string>().substr(8));
        if (!isChecksum(snapshot.commit)) throw unexpected();
        for (const std::string& page : downloader.pages(routes + "tree/" + snapshot.commit)) {
            const Json entries = parseJsonOrNull(page);
            if (!entries.is_array()) throw unexpected();
            for (const Json& entry : entries) {
                if (entry.at("type") != "file") continue;
                const Json& content = entry.contains("lfs") ? entry["lfs"] : entry;
                const RemoteFile file{.size = content.at("size"), .checksum = content.at("oid")};
                // The hub hides the checksums from those who have no access.
                if (file.checksum.starts_with('*'))
                    throw ModelRefused(
                        "{0} is gated: accept its terms at {1}/{0}, and set HF_TOKEN to a token of that "
                        "account",
                        id, options_.endpoint);
                if (!isChecksum(file.checksum)) throw unexpected();
                snapshot.files[entry.at("path")] = file;
            }
        }
        return snapshot;
    } catch (const Json::exception&) {
        throw unexpected();
    }
}

HubSnapshot Hub::listCached(const std::string& id) const {
    HubSnapshot snapshot{.commit = firstWordOf(cacheFolderOf(id) / "refs/main")};
    if (!isChecksum(snapshot.commit)) return {};
    std::error_code absent;
    for (const auto& entry :
         fs::directory_iterator(cacheFolderOf(id) / "snapshots" / snapshot.commit, absent)) {
        if (!entry.is_regular_file()) continue;
        const std::string blob = fs::canonical(entry).filename().string();
        snapshot.files[entry.path().filename().string()] = {.size = entry.file_size(),
                                                            .checksum = isChecksum(blob) ? blob : ""};
    }
    return snapshot;
}

}  // namespace dragoman
