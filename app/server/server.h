#pragma once

#include "app/server/gate.h"
#include "app/server/http_server.h"
#include "app/server/text_service.h"

namespace dragoman::server {

struct ServerOptions {
    HttpOptions http;
    Gate gate;
    /// How many requests may be translated or waiting at once.
    int maxRequests = 128;
    bool isGuest = false;  // as in ModelHost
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
    HttpResponse answer(const HttpRequest& request);
    HttpResponse refuse(const HttpRequest& request, const Refusal& refusal) const;
    HttpResponse responseOf(const HttpRequest& request, Status status, const Record& body) const;

    Gate gate_;
    ModelHost host_;
    TextService service_;
    std::unique_ptr<HttpServer> http_;
};

}  // namespace dragoman::server
