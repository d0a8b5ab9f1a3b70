#include "tests/server/server_fixture.h"

namespace dragoman::testing {
namespace {

class Config : public Served {
protected:
    server::ServerConfig read(const std::string& text) const {
        writeFile(scratch / "server.json", text);
        return server::readServerConfig(scratch / "server.json", usual, folders);
    }
};

TEST_F(Config, EachKeyTakesEffect) {
    writeFile(scratch / "terms.csv", "river,Fluss\n");
    writeModel(scratch / "many", {.family = Family::M2m});
    usual.usesSavedGlossary = true;
    const server::ServerConfig config = read(
        R"({"version": 1, "host": "::1", "port": 81, "threads": 3, "memory_megabytes": 900, "api_key": "k",
        "allowed_origins": ["https://a.test/"], "allowed_hosts": ["Box"], "max_queue": 7, "max_request_bytes": 99, "models": [
        {"model": "en-de", "device": "cpu", "precision": "float32", "beam": 2, "exact": true, "lines": true, "preload": true,
         "idle_seconds": 5, "when_idle": "cpu"},
        {"model": "./many", "name": "legal", "from": "English", "to": "de", "search": "auto", "glossary": "terms.csv"}]})");
    const auto& [http, gate, maxRequests, isGuest, openNmtRoot] = config.options;
    EXPECT_EQ(std::tuple(http.address, http.port, http.maxBodyBytes, maxRequests, config.threads,
                         config.memoryMegabytes),
              std::tuple("::1", 81, 99, 7, 3, 900));
    EXPECT_EQ(std::tuple(gate.apiKey, gate.allowedOrigins.at(0), gate.allowedHosts.at(0)),
              std::tuple("k", "https://a.test", "box"));
    const server::ServedModel& first = config.models.at(0);
    EXPECT_EQ(first.options,
              (TranslationOptions{.search = SearchMode::Beam, .beam = 2, .lineBreaks = LineBreaks::Keep}));
    EXPECT_TRUE(first.request.exact && first.preloads && first.request.precision == Precision::Float32);
    EXPECT_TRUE(first.idleTime == std::chrono::seconds(5) &&
                first.whenIdle == server::ServedModel::WhenIdle::MoveToCpu);
    const server::ServedModel& second = config.models.at(1);
    EXPECT_EQ(std::tuple(second.model.name, second.model.languages.summary(), second.rank),
              std::tuple("legal", "en-de", 1));
    EXPECT_EQ(second.options.glossary->find("a river").size(), 1);
    EXPECT_TRUE(first.usesSavedGlossary && !second.usesSavedGlossary);
    EXPECT_FALSE(second.preloads);
}

TEST_F(Config, ABadKeyOrValueIsNamed) {
    writeModel(scratch / "many", {.family = Family::M2m});
    for (const std::string pair :
         {R"("prot": 1)", R"("port": 70000)", R"("port": "80")", R"("threads": 1.5)", R"("host": "a b")",
          R"("api_key": "")", R"("allowed_origins": ["a.test"])", R"("allowed_hosts": ["a:1"])",
          R"("models": {})", R"("models": [])", R"("max_queue": 0)", R"("api_key": null)"})
        EXPECT_TRUE(
            failsSaying([&] { read("{" + pair + "}"); }, {"server.json", pair.substr(0, pair.find(':'))}));
    for (const std::string pair :
         {R"("preloaded": true)", R"("preload": "yes")", R"("device": "tpu")", R"("precision": "int4")",
          R"("precision": "float16", "device": "cpu")", R"("search": "deep")", R"("beam": 0)",
          R"("beam": 2, "search": "greedy")", R"("glossary": "none.csv")", R"("idle_seconds": -1)",
          R"("when_idle": "sleep")", R"("to": "ja")", R"("from": "!")", R"("name": "a/b")"})
        EXPECT_TRUE(failsSaying([&] { read(R"({"models": [{"model": "en-de", )" + pair + "}]}"); },
                                {"server.json: models[0]", pair.substr(0, pair.find(':'))}));
    EXPECT_TRUE(failsSaying([&] { read(R"({"models": [{"model": "absent"}]})"); }, {"\"model\"", "absent"}));
    EXPECT_TRUE(failsSaying([&] { read(R"({"models": [{"model": "many", "glossary": "a.csv"}]})"); },
                            {"\"from\" and \"to\""}));
    EXPECT_TRUE(failsSaying([&] { read(R"({"models": [{"model": "en-de"}, {"model": "en-de"}]})"); },
                            {"models[1]", "\"name\""}));
    EXPECT_TRUE(failsSaying([&] { read(R"({"version": 2, "future": 1})"); }, {"newer"}));
}

}  // namespace
}  // namespace dragoman::testing
