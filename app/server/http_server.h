#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <utility>

#include "app/server/http_message.h"

namespace dragoman::server {

inline constexpr std::size_t maxHeaderBytes = 64'000;

struct HttpOptions {
    std::string address = "127.0.0.1";
    int port = 0;  // 0 takes a free one
    std::size_t maxBodyBytes = 1'000'000;
    /// Beyond it, the connection that has waited longest for a request is closed.
    std::size_t maxConnections = 512;
    /// For a request to begin, for it to arrive, and for its answer to be taken.
    std::chrono::milliseconds patience = std::chrono::seconds(30);
};

struct HttpHandlers {
    /// Each call has a thread to itself. It must not throw.
    std::function<HttpResponse(const HttpRequest&)> answer;
    /// For a request that could not be read whole. It must be quick.
    std::function<HttpResponse(const HttpRequest&, const Refusal&)> refuse;
};

/// HTTP/1.1 on one address. One thread does all the reading and writing, so a slow client holds nothing up.
class HttpServer {
public:
    /// Throws if it cannot listen.
    HttpServer(const HttpOptions& options, HttpHandlers handlers);
    /// Stops the requests that are being answered, and waits for them.
    ~HttpServer();

    /// Such as "http://127.0.0.1:5000".
    std::string url() const;

    /// Takes no more requests. Those that are being answered go on.
    void close();
    /// After close(): whether the last answer has been sent.
    bool isFinished() const;

private:
    class Listener;
    std::unique_ptr<Listener> listener_;
};

/// Whether it is an IPv4 or IPv6 address, and whether it is one that only this computer reaches.
bool isAddress(const std::string& text);
bool isLoopback(const std::string& address);

}  // namespace dragoman::server
