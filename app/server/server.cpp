#include "app/server/server.h"

#include "app/server/dialect.h"
#include "engine/support/json_file.h"
#include "platform/files.h"

namespace dragoman::server {
namespace {

// Where Microsoft's clients look on a server that is not Microsoft's own.
constexpr std::string_view microsoftPrefix = "/translator/text/v3.0";

bool matches(std::string_view pattern, std::string_view path) {
    const std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) return pattern == path;
    return path.starts_with(pattern.substr(0, star)) &&
           path.substr(std::min(path.find('/', star), path.size())) == pattern.substr(star + 1);
}

/// With the slips forgiven that come of joining a base address and a route.
std::string_view routeIn(std::string_view path) {
    while (path.starts_with("//")) path.remove_prefix(1);
    if (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
    return path;
}

/// A request may fail only because a model has been replaced since the library was last read.
Record answerWithNewestModels(const Endpoint& endpoint, Call& call) {
    try {
        return endpoint.answer(call);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        const auto* refusal = dynamic_cast<const Refusal*>(&error);
        if (refusal != nullptr && refusal->status() != BadRequest && refusal->status() != NotFound) throw;
        requireFreeDescriptor();
        if (!call.host.followLibrary()) throw;
    }
    return endpoint.answer(call);
}

}  // namespace

Server::Server(const ServerOptions& options, Engine& engine, const Folders& folders,
               const std::vector<ServedModel>& models)
    : gate_(options.gate),
      openNmtRoot_(options.openNmtRoot),
      host_(engine, folders, options.isGuest),
      service_(host_, options.maxRequests) {
    if (!isLoopback(options.http.address) && gate_.apiKey.empty())
        throw Error(
            "other computers could reach {}, so it needs an API key: set DRAGOMAN_API_KEY, or \"api_key\" in "
            "the config",
            options.http.address);
    host_.serve(models);
    http_ = std::make_unique<HttpServer>(options.http, HttpHandlers{std::bind_front(&Server::answer, this),
                                                                    std::bind_front(&Server::refuse, this)});
}

std::pair<const Dialect&, std::string_view> Server::dialectOf(const HttpRequest& request) const {
    const std::string_view path = routeIn(request.path);
    if (path.starts_with(microsoftPrefix))
        return {microsoftTranslator(), path.substr(microsoftPrefix.size())};
    const bool isForMicrosoft = request.query.contains("api-version");
    if (openNmtRoot_ && !isForMicrosoft && path.starts_with(*openNmtRoot_ + "/")) {
        const std::string_view route = path.substr(openNmtRoot_->size());
        // With no root of its own, it takes only its own routes from the others.
        const auto isOwn = [&](const Endpoint& endpoint) { return matches(endpoint.path, route); };
        if (!openNmtRoot_->empty() || std::ranges::any_of(openNmt().endpoints, isOwn))
            return {openNmt(), route};
    }
    if (request.path.starts_with("/models")) return {modelRoutes(), path};
    return {isForMicrosoft ? microsoftTranslator() : libreTranslate(), path};
}

HttpResponse Server::answer(const HttpRequest& request) {
    try {
        gate_.admit(request);
        if (request.method == "OPTIONS") return {NoContent, {}, gate_.headersFor(request)};
        std::string methods;
        const auto [dialect, route] = dialectOf(request);
        for (const Endpoint& endpoint : dialect.endpoints) {
            if (!matches(endpoint.path, route)) continue;
            methods.append(methods.empty() ? "" : ", ").append(endpoint.method);
            if (endpoint.method != (request.method == "HEAD" ? "GET" : request.method)) continue;
            Call call{request, gate_, service_, host_, route};
            HttpResponse response = responseOf(request, Ok, answerWithNewestModels(endpoint, call));
            if (call.engineSeconds > 0)
                response.headers.emplace("Server-Timing",
                                         fmt::format("engine;dur={:.3f}", 1000 * call.engineSeconds));
            return response;
        }
        if (methods.empty())
            throw Refusal(NotFound, "there is no route {}; see /spec", printable(request.path));
        HttpResponse response =
            refuse(request, {WrongMethod, "{} takes {}", printable(request.path), methods});
        response.headers.emplace("Allow", methods);
        return response;
    } catch (const Refusal& refusal) {
        return refuse(request, refusal);
    } catch (const NoRoute& error) {
        return refuse(request, {BadRequest, "{}", error.what()});
    } catch (const OutOfDescriptors& error) {
        return refuse(request, {Unavailable, "{}", error.what()});
    } catch (const Cancelled&) {
        return refuse(request, {Unavailable,
                                "the request was dropped, because its connection or the server is closing"});
    } catch (const std::exception& error) {
        return refuse(request, {ServerError, "{}", messageOf(error)});
    }
}

HttpResponse Server::refuse(const HttpRequest& request, const Refusal& refusal) const {
    HttpResponse response = responseOf(request, refusal.status(), dialectOf(request).first.errorOf(refusal));
    if (refusal.status() == TooMany || refusal.status() == Unavailable)
        response.headers.emplace("Retry-After", "1");
    if (refusal.status() == Unauthorized) response.headers.emplace("WWW-Authenticate", "Bearer");
    return response;
}

HttpResponse Server::responseOf(const HttpRequest& request, Status status, const Record& body) const {
    HttpResponse response{status, jsonText(body) + "\n", gate_.headersFor(request)};
    response.headers.insert({{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}});
    return response;
}

}  // namespace dragoman::server
