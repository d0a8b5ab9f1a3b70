#pragma once

#include <map>

#include "engine/install/downloader.h"

namespace dragoman {

/// Throws unless `id` has the form owner/name, with nothing that could leave a folder or a URL.
void requireHubId(const std::string& id);

/// A repository's top-level files at one commit.
struct HubSnapshot {
    std::string commit;
    std::string licence;
    std::map<std::string, RemoteFile> files;
};

struct HubOptions {
    std::string endpoint;
    std::string token;
    std::filesystem::path cache;  // of the hub's own client; it is only read
    bool offline = false;
    std::chrono::milliseconds firstRetryDelay{500};
    std::string tokenOrigin = "HF_TOKEN";  // a variable or a file

    static HubOptions fromEnvironment();
};

/// The Hugging Face hub, and the copies of its files that are already on this machine.
class Hub {
public:
    explicit Hub(HubOptions options = HubOptions::fromEnvironment()) : options_(std::move(options)) {}

    const HubOptions& options() const { return options_; }

    /// Leaves exactly the files that Dragoman reads in `folder`, each checked. It goes on from what an
    /// earlier call left there. Where the small files describe the model, `vet` is called before the weights
    /// are fetched, with the bytes that are still to come.
    HubSnapshot download(const std::string& id, const fs::path& folder,
                         const std::function<void(std::uint64_t)>& vet, const Progress& progress) const;

private:
    HubSnapshot list(const std::string& id, const Progress& progress) const;
    HubSnapshot listOnline(const std::string& id, const Progress& progress) const;
    HubSnapshot listCached(const std::string& id) const;
    fs::path cacheFolderOf(const std::string& id) const;
    Downloader downloaderFor(const std::string& id, const Progress& progress) const;
    void fetch(const std::string& id, const HubSnapshot& snapshot, const fs::path& target,
               const Progress& progress) const;

    HubOptions options_;
};

}  // namespace dragoman
