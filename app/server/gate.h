#pragma once

#include "app/server/http_message.h"

namespace dragoman::server {

/// Who may call the server.
struct Gate {
    std::string apiKey;  // blank if none is needed
    /// Such as "https://example.org", or "*" for every page.
    std::vector<std::string> allowedOrigins;
    /// Names of this computer, besides localhost and addresses.
    std::vector<std::string> allowedHosts;

    /// Throws Refusal for a host that is not ours, and for a web page that is not allowed.
    void admit(const HttpRequest& request) const;
    /// For a GET that changes something, which any page can have a browser send. Throws Refusal if one may
    /// have.
    void refuseWebPages(const HttpRequest& request) const;
    /// What lets an admitted page or extension read the answer.
    Fields headersFor(const HttpRequest& request) const;

    enum class Key { Fine, Missing, Wrong };
    /// `given` is from a dialect's own field. The headers and the query are looked at too.
    Key judgeKey(const HttpRequest& request, const std::string& given = {}) const;
    /// Throws Refusal with 401.
    void requireKey(const HttpRequest& request) const;

private:
    bool allows(const std::string& origin) const;
};

/// As a browser would send it. Throws if it is neither an origin nor "*".
std::string originMeant(const std::string& text);

}  // namespace dragoman::server
