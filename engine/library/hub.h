#pragma once

#include <chrono>
#include <filesystem>
#include <map>

#include "engine/library/http.h"

namespace dragoman {

/// This model cannot be had or does not work, though another might.
class ModelUnusable : public Error {
    using Error::Error;
};

/// Throws unless `id` has the form owner/name, with nothing that could leave a folder or a URL.
void requireHubId(const std::string& id);

struct HubFile {
    std::uint64_t size = 0;
    std::string checksum;  // empty only for a cached file whose checksum was not kept
};

/// A repository's top-level files at one commit.
struct HubSnapshot {
    std::string commit;
    std::map<std::string, HubFile> files;
};

struct HubOptions {
    std::string endpoint;
    std::string token;
    std::filesystem::path cache;  // of the hub's own client; it is only read
    bool offline = false;
    std::chrono::milliseconds firstRetryDelay{500};

    static HubOptions fromEnvironment();
};

/// The Hugging Face hub, and the copies of its files that are already on this machine.
class Hub {
public:
    explicit Hub(HubOptions options = HubOptions::fromEnvironment()) : options_(std::move(options)) {}

    /// Leaves exactly the files that Dragoman reads in `folder`, each checked. It goes on from what an
    /// earlier call left there.
    HubSnapshot download(const std::string& id, const std::filesystem::path& folder,
                         const Progress& progress) const;

private:
    HubSnapshot list(const std::string& id, const Progress& progress) const;
    HubSnapshot listOnline(const std::string& id, const Progress& progress) const;
    HubSnapshot listCached(const std::string& id) const;
    std::filesystem::path cacheFolderOf(const std::string& id) const;
    void fetch(const std::string& id, const HubSnapshot& snapshot, const std::filesystem::path& target,
               const Progress& progress) const;
    void transfer(const std::string& id, const std::string& url, const HubFile& file,
                  const std::filesystem::path& partial, const Progress& progress) const;
    void getWithRetries(const std::string& id, const std::function<HttpRequest()>& nextRequest,
                        const Progress& progress) const;

    HubOptions options_;
};

}  // namespace dragoman
