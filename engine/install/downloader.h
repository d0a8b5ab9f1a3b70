#pragma once

#include "engine/http/http.h"
#include "platform/files.h"

namespace dragoman {

/// This model cannot be had or does not work, though another might.
class ModelUnusable : public Error {
    using Error::Error;
};

/// The server does not have it, or does not give it out. What was downloaded stays, since that may pass.
class ModelRefused : public ModelUnusable {
    using ModelUnusable::ModelUnusable;
};

struct RemoteFile {
    std::string url;
    std::string name;
    std::uint64_t size = 0;  // 0 if it is not known
    std::string checksum;    // of what is downloaded; blank if it is not known
    std::string unpackedChecksum;
};

/// Gets the files of one model or catalogue. It tries again after a passing failure.
class Downloader {
public:
    struct Options {
        std::string subject;  // what is being got, for messages
        std::string server;   // how they name the server; by default, its host
        std::string token;
        std::chrono::milliseconds firstRetryDelay{500};
        std::string tokenOrigin;  // for messages: a variable or a file
    };

    Downloader(Options options, const Progress& progress)
        : options_(std::move(options)), progress_(progress) {}

    std::string text(const std::string& url) const;
    /// Each page of a listing that comes in several.
    std::vector<std::string> pages(std::string url) const;
    /// Goes on from what is in `partial`, and renames that to `target` once it is whole.
    void fetch(const RemoteFile& file, const fs::path& partial, const fs::path& target) const;

private:
    void transfer(const RemoteFile& file, File& output) const;
    std::pair<std::string, HttpResponse> page(const std::string& url) const;
    /// Returns a success, or a refusal of the range.
    HttpResponse get(const std::function<HttpRequest()>& nextRequest) const;
    /// A server refuses even public files to a token that has expired, so that is tried without.
    HttpResponse ask(HttpRequest request) const;
    [[noreturn]] void refuse(const HttpResponse& response, const std::string& server) const;
    void wait(std::chrono::milliseconds time) const;

    Options options_;
    const Progress& progress_;
    mutable bool isTokenRefused_ = false;
};

/// Whether the file at `path` has the size and the checksum of `file`, as far as those are known.
bool isWhole(const fs::path& path, const RemoteFile& file, const Progress& progress);

}  // namespace dragoman
