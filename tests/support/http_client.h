#pragma once

#include <map>

#include "engine/support/json_file.h"

namespace dragoman::testing {

struct Answer {
    int status = 0;                              // 0 if the connection was closed first
    std::map<std::string, std::string> headers;  // their names in lower case
    std::string body;

    Json json() const { return Json::parse(body); }
};

/// One connection to a port of this computer, which sends exactly the bytes that it is given.
class HttpClient {
public:
    /// The port is what follows the last colon. Throws if nothing listens there.
    explicit HttpClient(const std::string& url);
    HttpClient(const HttpClient&) = delete;
    HttpClient& operator=(const HttpClient&) = delete;
    ~HttpClient();

    void send(std::string_view bytes) const;
    Answer receive();
    Answer ask(std::string_view bytes) {
        send(bytes);
        return receive();
    }

private:
    bool fill();

    int socket_;
    std::string buffer_;
};

/// `line` is a method and a target. Each of the headers ends in CRLF, and a Host is added if they have none.
std::string httpRequest(const std::string& line, const std::string& body = {},
                        const std::string& headers = {});
std::string jsonRequest(const std::string& target, const Json& body, const std::string& headers = {});

}  // namespace dragoman::testing
