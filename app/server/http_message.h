#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <stop_token>
#include <vector>

#include "platform/error.h"

namespace dragoman::server {

using Fields = std::multimap<std::string, std::string>;
using Record = nlohmann::ordered_json;

enum Status {
    Ok = 200,
    NoContent = 204,
    BadRequest = 400,
    Unauthorized = 401,
    Forbidden = 403,
    NotFound = 404,
    WrongMethod = 405,
    TooSlow = 408,
    TooLarge = 413,
    WrongEncoding = 415,
    TooMany = 429,
    ServerError = 500,
    Unavailable = 503
};

/// A request is not carried out. Each dialect has its own way to say so.
class Refusal : public Error {
public:
    template <class... Arguments>
    Refusal(Status status, fmt::format_string<Arguments...> format, Arguments&&... arguments)
        : Error(format, std::forward<Arguments>(arguments)...), status_(status) {}

    Status status() const { return status_; }

private:
    Status status_;
};

/// The first of that name, or else blank.
inline std::string valueOf(const Fields& fields, const std::string& name) {
    const auto found = fields.lower_bound(name);
    return found != fields.end() && found->first == name ? found->second : "";
}

struct HttpRequest {
    std::string method;
    std::string path;  // decoded
    Fields query;
    Fields headers;  // their names in lower case
    std::string body;
    /// The client has gone.
    std::stop_token stop;
};

struct HttpResponse {
    Status status = Ok;
    std::string body;  // JSON, or nothing
    Fields headers;
};

}  // namespace dragoman::server
