#pragma once

#include <chrono>
#include <memory>

#include "engine/support/progress.h"
#include "platform/error.h"

namespace dragoman {

/// The connection failed; the server said nothing.
class NetworkError : public Error {
    using Error::Error;
};

class NetworkTimeout : public NetworkError {
    using NetworkError::NetworkError;
};

/// The next bytes of an answer.
struct HttpBody {
    int status = 0;
    std::int64_t length = -1;  // of the whole answer, if the server said
    std::string_view bytes;
};

struct HttpRequest {
    std::string url;
    std::string token;  // never sent on to another host
    std::uint64_t firstByte = 0;
    /// Gets the body of a 200 or 206 answer. It may throw.
    std::function<void(const HttpBody& body)> onBody;
    std::stop_token stop;
};

struct HttpResponse {
    int status = 0;
    std::string explanation;  // the start of what a refusal said
    std::chrono::seconds retryAfter{};
    std::string nextPage;  // the address that a listing goes on at
};

/// Follows redirects, and honours the proxy variables.
HttpResponse httpGet(const HttpRequest& request);

/// Keeps its connection open between requests. What it posts goes to the named host and no other, so it takes
/// no proxy and follows no redirect. One thread at a time may use it.
class HttpConnection {
public:
    HttpConnection();

    HttpResponse postJson(const HttpRequest& request, std::string_view body, std::chrono::seconds timeout);

private:
    std::shared_ptr<void> connections_;
};

}  // namespace dragoman
