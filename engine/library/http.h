#pragma once

#include <span>

#include "engine/support/progress.h"

namespace dragoman {

/// The connection failed; the server said nothing.
class NetworkError : public Error {
    using Error::Error;
};

struct HttpRequest {
    std::string url;
    std::string token;  // never sent on to another host
    std::uint64_t firstByte = 0;
    /// Gets the body of a 200 or 206 answer. It may throw.
    std::function<void(int status, std::span<const std::byte> bytes)> onBody;
    std::stop_token stop;
};

struct HttpResponse {
    int status = 0;
    std::string explanation;  // the start of what a refusal said
};

/// Follows redirects, and honours the proxy variables.
HttpResponse httpGet(const HttpRequest& request);

}  // namespace dragoman
