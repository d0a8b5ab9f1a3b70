#include "app/server/gate.h"

#include <openssl/crypto.h>
#include <re2/re2.h>
#include <algorithm>

#include "app/server/http_server.h"
#include "engine/text/unicode.h"

namespace dragoman::server {
namespace {

/// Without its port and brackets.
std::string hostOf(const HttpRequest& request) {
    static const RE2 pattern(R"(\[([0-9a-fA-F:.]+)\](?::\d*)?|([^:]+?)\.?(?::\d*)?)");
    std::string address;
    std::string name;
    if (request.headers.count("host") != 1 ||
        !RE2::FullMatch(valueOf(request.headers, "host"), pattern, &address, &name))
        throw Refusal(BadRequest, "the request needs one Host header");
    return lowerCase(address + name);
}

}  // namespace

bool Gate::allows(const std::string& origin) const {
    // An extension is no web page: its user installed it.
    static const RE2 extension("(chrome|moz|safari-web)-extension://[A-Za-z0-9-]+");
    return RE2::FullMatch(origin, extension) || std::ranges::count(allowedOrigins, "*") > 0 ||
           std::ranges::count(allowedOrigins, origin) > 0;
}

void Gate::admit(const HttpRequest& request) const {
    // A page can point a name of its own at this computer, and would then count as the same origin.
    const std::string host = hostOf(request);
    const bool isOurs =
        host == "localhost" || host == "0.0.0.0" || (apiKey.empty() ? isLoopback(host) : isAddress(host));
    if (!isOurs && std::ranges::count(allowedHosts, host) == 0)
        throw Refusal(Forbidden, "the host \"{}\" is not allowed; use localhost, or add it to allowed_hosts",
                      printable(host));
    const std::string origin = valueOf(request.headers, "origin");
    if (request.headers.contains("origin") && !allows(origin))
        throw Refusal(Forbidden, "the origin \"{}\" is not among the allowed origins", printable(origin));
    // Images, scripts and links name no origin.
    const std::string site = valueOf(request.headers, "sec-fetch-site");
    if (origin.empty() && (site == "cross-site" || site == "same-site"))
        throw Refusal(Forbidden, "a web page must name its origin");
}

void Gate::refuseWebPages(const HttpRequest& request) const {
    if (allows(valueOf(request.headers, "origin")) && request.headers.contains("origin")) return;
    // A browser says "none" of what its user typed, but says nothing to an address that it does not trust.
    const std::string agent = valueOf(request.headers, "user-agent");
    const bool isBrowser = request.headers.contains("referer") ||
                           request.headers.contains("sec-fetch-site") ||
                           (agent.starts_with("Mozilla/") && agent.find("PowerShell") == std::string::npos);
    if (isBrowser && valueOf(request.headers, "sec-fetch-site") != "none")
        throw Refusal(Forbidden, "a web page must name its origin");
}

Fields Gate::headersFor(const HttpRequest& request) const {
    const std::string origin = valueOf(request.headers, "origin");
    if (origin.empty() || !allows(origin)) return {};
    Fields headers{{"Access-Control-Allow-Origin", origin}, {"Vary", "Origin"}};
    if (request.method == "OPTIONS")
        headers.insert(
            {{"Access-Control-Allow-Methods", "GET, POST"},
             {"Access-Control-Allow-Headers", valueOf(request.headers, "access-control-request-headers")},
             {"Access-Control-Allow-Private-Network", "true"},
             {"Access-Control-Max-Age", "600"}});
    return headers;
}

Gate::Key Gate::judgeKey(const HttpRequest& request, const std::string& given) const {
    if (apiKey.empty()) return Key::Fine;
    std::string bearer;
    RE2::FullMatch(valueOf(request.headers, "authorization"), "(?i)bearer +(.+)", &bearer);
    Key verdict = Key::Missing;
    for (const std::string& key :
         {given, bearer, valueOf(request.headers, "ocp-apim-subscription-key"),
          valueOf(request.query, "Subscription-Key"), valueOf(request.query, "api_key")}) {
        if (key.size() == apiKey.size() && CRYPTO_memcmp(key.data(), apiKey.data(), key.size()) == 0)
            return Key::Fine;
        if (!key.empty()) verdict = Key::Wrong;
    }
    return verdict;
}

void Gate::requireKey(const HttpRequest& request) const {
    if (const Key key = judgeKey(request); key != Key::Fine)
        throw Refusal(Unauthorized, "the API key is {}", key == Key::Missing ? "missing" : "wrong");
}

std::string originMeant(const std::string& text) {
    static const RE2 pattern(R"(([a-z][a-z0-9+.-]*)(://(?:[a-z0-9._-]+|\[[0-9a-f:]+\]))(:\d{1,5})?/?)");
    std::string scheme;
    std::string host;
    std::string port;
    if (text == "*") return text;
    if (!RE2::FullMatch(lowerCase(text), pattern, &scheme, &host, &port))
        throw Error("\"{}\" is not an origin, such as https://example.org or http://localhost:3000",
                    printable(text));
    const bool isUsual = (scheme == "http" && port == ":80") || (scheme == "https" && port == ":443");
    return scheme + host + (isUsual ? "" : port);
}

}  // namespace dragoman::server
