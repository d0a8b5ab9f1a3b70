#pragma once

#include "app/server/gate.h"
#include "app/server/http_server.h"
#include "app/server/text_service.h"

namespace dragoman::server {

struct Dialect;

struct ServerOptions {
    HttpOptions http;
    Gate gate;
    /// How many requests may be translated or waiting at once.
    int maxRequests = 128;
    bool isGuest = false;  // as in ModelHost
    /// What OpenNMT's routes start with, with no slash at its end. Without it, they are not served.
    std::optional<std::string> openNmtRoot;
};

/// The local API on one engine. It answers from the moment that it is made.
class Server {
public:
    /// Throws if it cannot listen, or if other computers could call it without a key.
    Server(const ServerOptions& options, Engine& engine, const Folders& folders,
           const std::vector<ServedModel>& models);
    /// Drops the requests that are under way. To finish them, close http() first.
    ~Server() { host_.stopLoading(); }

    ModelHost& host() { return host_; }
    HttpServer& http() { return *http_; }

private:
    /// With the route inside it.
    std::pair<const Dialect&, std::string_view> dialectOf(const HttpRequest& request) const;
    HttpResponse answer(const HttpRequest& request);
    HttpResponse refuse(const HttpRequest& request, const Refusal& refusal) const;
    HttpResponse responseOf(const HttpRequest& request, Status status, const Record& body) const;

    Gate gate_;
    std::optional<std::string> openNmtRoot_;
    ModelHost host_;
    TextService service_;
    std::unique_ptr<HttpServer> http_;
};

}  // namespace dragoman::server
