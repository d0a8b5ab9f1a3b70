#pragma once

#include "app/server/gate.h"
#include "app/server/text_service.h"
#include "engine/support/json_file.h"

namespace dragoman::server {

/// One request, and what it is answered with.
struct Call {
    const HttpRequest& request;
    const Gate& gate;
    TextService& service;
    ModelHost& host;
    std::string_view route;  // the path, without the dialect's root
    double engineSeconds = 0;

    /// Throws Refusal if the body is not JSON.
    Json json() const { return jsonOf(request.body); }
    static Json jsonOf(std::string_view body) {
        try {
            return parseJson(body, "the request's body");
        } catch (const FileError& error) {
            std::string sentence = error.what();
            throw Refusal(BadRequest, "{}", sentence.erase(sentence.find(':'), 1));
        }
    }
};

struct Endpoint {
    std::string_view method;
    /// A star stands for a name.
    std::string_view path;
    Record (*answer)(Call& call);
};

/// The routes of one API, and how it words an error.
struct Dialect {
    std::vector<Endpoint> endpoints;
    Record (*errorOf)(const Refusal& refusal);
};

const Dialect& libreTranslate();
const Dialect& microsoftTranslator();
/// That of OpenNMT-py's REST server.
const Dialect& openNmt();
/// Our own, under /models.
const Dialect& modelRoutes();

}  // namespace dragoman::server
