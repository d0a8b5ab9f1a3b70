#pragma once

#include <gmock/gmock.h>

#include "app/server/server_config.h"
#include "tests/support/fixtures.h"
#include "tests/support/http_client.h"
#include "tests/support/tiny_model.h"

namespace dragoman::testing {

/// A server of one tiny model, en-de, once start() is called.
class Served : public ::testing::Test {
protected:
    server::ServedModel modelFor(const std::string& from, const std::string& to) const {
        const fs::path folder = writeModel(scratch / (from + "-" + to), {.from = from, .to = to});
        return server::servedModelNamed(folder, usual, folders);
    }

    void start() { server.emplace(options, engine, folders, models); }
    std::string url() { return server->http().url(); }
    Answer ask(const std::string& bytes) { return HttpClient(url()).ask(bytes); }
    Answer get(const std::string& target, const std::string& headers = {}) {
        return ask(httpRequest("GET " + target, {}, headers));
    }
    Answer post(const std::string& target, const Json& body, const std::string& headers = {}) {
        return ask(jsonRequest(target, body, headers));
    }

    static Json intoGerman(const Json& text, const Json& more = Json::object()) {
        Json body{{"q", text}, {"source", "en"}, {"target", "de"}};
        body.update(more);
        return body;
    }

    /// What the translator gives with no server.
    std::string expected(const std::string& text, std::size_t model = 0) {
        const TranslatedText result =
            alone.load({models.at(model).request}).translate(text, {models.at(model).options});
        return assemble(text, result.spans, result.sentences);
    }

    static ::testing::AssertionResult isRefused(const Answer& answer, int status, const std::string& part) {
        if (answer.status == status && answer.json().at("error").dump().find(part) != std::string::npos)
            return ::testing::AssertionSuccess();
        return ::testing::AssertionFailure() << "status " << answer.status << ": " << answer.body;
    }

    ScratchFolder scratch;
    Folders folders = Folders::under(scratch / "home");
    server::ServedModel usual{.request = {.cacheFolder = folders.cache},
                              .options = {.search = SearchMode::Greedy}};
    std::vector<server::ServedModel> models{modelFor("en", "de")};
    server::ServerOptions options;
    std::atomic<int> poolChanges = 0;  // of what is loaded
    Engine engine{{.onLoadedModelsChanged = [this] { ++poolChanges; }}};
    Engine alone;
    std::optional<server::Server> server;
};

}  // namespace dragoman::testing
