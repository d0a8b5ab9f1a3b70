#include "engine/install/downloader.h"

#include <thread>
#include <utility>

#include "engine/library/checksum.h"

namespace dragoman {
namespace {

constexpr int maxAttempts = 4;
constexpr std::size_t maxPages = 50;
constexpr std::size_t maxTextBytes = 16'000'000;
constexpr std::chrono::seconds maxWait{30};

std::string hostOf(const std::string& url) {
    const auto begin = url.find("://") + 3;
    return printable(url.substr(begin, url.find('/', begin) - begin));
}

}  // namespace

bool isWhole(const fs::path& path, const RemoteFile& file, const Progress& progress) {
    std::error_code absent;
    const std::uint64_t size = fs::file_size(path, absent);
    return !absent && (file.size == 0 || size == file.size) &&
           (file.checksum.empty() || matchesChecksum(path, file.checksum, progress));
}

std::pair<std::string, HttpResponse> Downloader::page(const std::string& url) const {
    std::string text;
    const auto onBody = [&](const HttpBody& body) {
        text += body.bytes;
        if (text.size() > maxTextBytes) throw Error("the listing of {} is too long", options_.subject);
    };
    HttpResponse response = get([&] {
        text.clear();
        return HttpRequest{.url = url, .onBody = onBody};
    });
    return {std::move(text), std::move(response)};
}

std::string Downloader::text(const std::string& url) const {
    return page(url).first;
}

std::vector<std::string> Downloader::pages(std::string url) const {
    // The token goes to no other server.
    const std::string origin = url.substr(0, url.find('/', url.find("://") + 3) + 1);
    std::vector<std::string> texts;
    while (!url.empty()) {
        if (texts.size() == maxPages || !url.starts_with(origin))
            throw Error("the listing of {} is too long, or goes on at another server", options_.subject);
        auto [text, response] = page(url);
        texts.push_back(std::move(text));
        url = response.nextPage.starts_with('/') ? origin + response.nextPage.substr(1) : response.nextPage;
    }
    return texts;
}

void Downloader::fetch(const RemoteFile& file, const fs::path& partial, const fs::path& target) const {
    File output = File::forAppending(partial);
    if (file.size == 0 || output.size() < file.size) transfer(file, output);
    output.flushToDisk();
    if (!isWhole(partial, file, progress_)) {
        fs::remove(partial);
        throw Error("{} of {} arrived damaged: its checksum is wrong. Try again", file.name,
                    options_.subject);
    }
    fs::rename(partial, target);
}

void Downloader::transfer(const RemoteFile& file, File& output) const {
    std::uint64_t size = file.size;
    bool atStart = true;
    const auto onBody = [&](const HttpBody& body) {
        if (std::exchange(atStart, false)) {
            if (body.status == 200) output.clear();  // the server ignored the range
            if (file.size == 0 && body.length > 0) {
                size = output.size() + body.length;
                requireSpace(output.path().parent_path(), body.length);
            }
        }
        if (size > 0 && output.size() + body.bytes.size() > size) {
            output.clear();
            throw Error("more of {} of {} arrived than was listed. Try again", file.name, options_.subject);
        }
        output.append(std::as_bytes(std::span(body.bytes)));
        progress_.step(fmt::format("Downloading {} of {}{}", file.name, options_.subject,
                                   size > 0 ? " (" + formatBytes(size) + ")" : ""),
                       size > 0 ? static_cast<double>(output.size()) / static_cast<double>(size) : 0);
    };
    const auto nextRequest = [&] {
        atStart = true;
        return HttpRequest{.url = file.url, .firstByte = output.size(), .onBody = onBody};
    };
    if (get(nextRequest).status != 416) return;
    output.clear();
    get(nextRequest);
}

HttpResponse Downloader::ask(HttpRequest request) const {
    request.token = isTokenRefused_ ? "" : options_.token;
    request.stop = progress_.stop;
    HttpResponse response = httpGet(request);
    if (response.status != 401 || request.token.empty()) return response;
    isTokenRefused_ = true;
    return ask(std::move(request));
}

void Downloader::refuse(const HttpResponse& response, const std::string& server) const {
    const int status = response.status;
    if (status == 401 || status == 403)
        throw ModelRefused(
            "{} refused {} (HTTP {}): it does not exist, or it needs permission{}", server, options_.subject,
            status,
            isTokenRefused_
                ? fmt::format(". The token from {} did not help, and may have expired", options_.tokenOrigin)
                : "");
    if (status == 404) throw ModelRefused("{} does not have {} (HTTP 404)", server, options_.subject);
    if (status == 429)
        throw Error("{} has had too many requests (HTTP 429); try again {}", server,
                    response.retryAfter.count() > 0
                        ? fmt::format("in {} seconds", response.retryAfter.count())
                        : "later");
    throw Error("{} answered HTTP {} for {}: {}", server, status, options_.subject, response.explanation);
}

HttpResponse Downloader::get(const std::function<HttpRequest()>& nextRequest) const {
    std::uint64_t furthest = 0;
    for (int attempt = 1;; ++attempt) {
        const HttpRequest request = nextRequest();
        // A long download over a poor connection may break many times, as long as it gets on.
        if (request.firstByte > furthest) attempt = 1;
        furthest = std::max(furthest, request.firstByte);
        const std::string server = options_.server.empty() ? hostOf(request.url) : options_.server;
        auto delay = options_.firstRetryDelay * (1 << (attempt - 1));
        try {
            HttpResponse response = ask(request);
            const int status = response.status;
            if (status == 200 || status == 206 || (status == 416 && request.firstByte > 0)) return response;
            const bool mayPass =
                status == 408 || status >= 500 || (status == 429 && response.retryAfter <= maxWait);
            if (!mayPass || attempt == maxAttempts) refuse(response, server);
            delay = std::max<std::chrono::milliseconds>(delay, std::min(response.retryAfter, maxWait));
        } catch (const NetworkError& error) {
            if (attempt == maxAttempts)
                throw NetworkError("cannot reach {} ({}). Check the network connection and try again",
                                   hostOf(request.url), error.what());
        }
        wait(delay);
    }
}

void Downloader::wait(std::chrono::milliseconds time) const {
    constexpr std::chrono::milliseconds slice{50};
    for (; time.count() > 0; time -= slice) {
        std::this_thread::sleep_for(std::min(time, slice));
        if (progress_.stop.stop_requested()) throw Cancelled();
    }
}

}  // namespace dragoman
