#include "tests/server/server_fixture.h"
#include "tests/support/toolkit_files.h"

namespace dragoman::testing {
namespace {

class OpenNmtServer : public Served {
protected:
    void read(const char* more = "{}") {
        Json entry{{"id", 100}, {"model", file.filename()}, {"opt", {{"beam_size", 1}, {"max_length", 6}}}};
        entry.update(Json::parse(more), true);
        writeFile(scratch / "conf.json",
                  Json{{"models_root", file.parent_path()}, {"models", {entry}}}.dump());
        const server::ServerConfig config = server::readServerConfig(scratch / "conf.json", usual, folders);
        options.openNmtRoot = config.options.openNmtRoot;
        models = config.models;
    }

    Json translated(const std::string& text, const Json& more = Json::object()) {
        Json item{{"id", 100}, {"src", text}};
        item.update(more);
        return post("/translator/translate", Json::array({item})).json();
    }

    bool isLoaded() { return get("/translator/models").json().at(0).at("loaded"); }

    fs::path file = writeOpenNmt(scratch / "available");
};

TEST_F(OpenNmtServer, AnswersByRankAndInputWithItsOwnErrors) {
    read(R"({"opt": {"beam_size": "3", "n_best": 2, "min_length": 6, "tgt_file_prefix": false}})");
    start();
    const Json ranks =
        post("/translator/translate",
             Json::parse(R"([{"id": 100, "src": " th@@ e\n", "ref": "w200 is"}, {"src": ""}])"))
            .json();
    ASSERT_EQ(ranks.size(), 2);
    EXPECT_THAT(ranks[0][0]["tgt"].get<std::string>(), ::testing::MatchesRegex(" w200 is( [^ ]+){4}\n"));
    EXPECT_GT(ranks[0][0]["pred_score"], ranks[1][0]["pred_score"]);
    EXPECT_EQ(ranks[1][1], Json::parse(R"({"n_best": 2, "pred_score": 0, "src": "", "tgt": ""})"));
    EXPECT_EQ(translated("a", {{"id", 7}}),
              Json::parse(R"({"status": "error", "error": "No such model '7'"})"));
    EXPECT_THAT(translated(std::string(200'000, 'a'))["error"].get<std::string>(),
                ::testing::HasSubstr("longer than"));
    EXPECT_TRUE(isRefused(post("/translator/translate", {{"src", "a"}}), 400, "must be a list"));
    EXPECT_EQ(get("/languages").status, 200);
}

TEST_F(OpenNmtServer, ReplacesTheUnknownTokenWithAWordOfTheSource) {
    Training unsure = openNmtTraining();
    unsure.tensors["generator.bias"].values[0] = 100;
    writeOpenNmt(file.parent_path(), unsure);
    read(R"({"opt": {"replace_unk": true, "max_length": 2}})");
    start();
    EXPECT_EQ(translated("Zürich")[0][0]["tgt"], "Zürich Zürich");
}

TEST_F(OpenNmtServer, WorksAgainAfterEachWayOfUnloading) {
    read(R"({"timeout": 600, "on_timeout": "unload"})");
    start();
    EXPECT_FALSE(isLoaded());
    const Json first = translated("the");
    engine.retireIdle(Engine::Clock::now() + std::chrono::seconds(601));
    EXPECT_FALSE(isLoaded());
    for (const std::string route : {"unload_model", "to_cpu", "to_gpu"}) {
        EXPECT_EQ(translated("the"), first);
        EXPECT_EQ(get("/translator/" + route + "/100").json(),
                  Json::parse(R"({"model_id": 100, "status": "ok"})"));
        EXPECT_EQ(isLoaded(), route != "unload_model");
    }
}

TEST_F(OpenNmtServer, LetsNoWebPageOrStrangerUnloadAModel) {
    read();
    options.gate.apiKey = "secret";
    options.openNmtRoot = server::urlRootMeant("/");
    start();
    const std::string unload = "/unload_model/100?api_key=secret";
    for (const char* headers : {"Sec-Fetch-Site: cross-site\r\n", "Origin: https://example.org\r\n",
                                "User-Agent: Mozilla/5.0\r\n", "Referer: http://example.org/\r\n"})
        EXPECT_TRUE(isRefused(get(unload, headers), 403, "origin")) << headers;
    EXPECT_TRUE(isRefused(get("/unload_model/100"), 401, "key"));
    EXPECT_EQ(get(unload, "User-Agent: Mozilla/5.0\r\nSec-Fetch-Site: none\r\n").status, 200);
    EXPECT_EQ(get("/health").json()["status"], "ok");
}

TEST_F(OpenNmtServer, RefusesAtTheStartWhatItCannotHonour) {
    for (const auto& [more, message] :
         {std::pair{R"({"preprocess": ["my.clean"]})", "Python"},
          {R"({"tokeniser": {"type": "sentencepiece"}})", "tokeniser"},
          {R"({"opt": {"min_length": 10, "max_length": 6}})", "min_length"},
          {R"({"models": ["a.pt", "b.pt"]})", "ensembles"},
          {R"({"opt": {"report_align": false}})", "report_align"},
          {R"({"opt": {"block_ngram_repeat": 3}})", "block_ngram_repeat"},
          {R"({"opt": {"n_best": 2}})", "beam_size"},
          {R"({"ct2_translate_batch_args": {"beam_size": 4}})", "differs"},
          {R"({"tokenizer": {"type": "sentencepiece", "model": "absent.model"}})", "absent.model"},
          {R"({"tokenizer": {"type": "pyonmttok", "mode": "space", "params": {"case_feature": true}}})",
           "case_feature"}})
        EXPECT_TRUE(failsSaying([&, given = more] { read(given); }, {"models[0]", message}));
    usual.request.device = {DeviceChoice::Kind::Auto};
    read(
        R"({"opt": {"block_ngram_repeat": 0, "batch_size": 8, "gpu": 1}, "preprocess": [], "device": "passed over"})");
    EXPECT_EQ(models.at(0).request.device.text(), "cuda:1");
}

}  // namespace
}  // namespace dragoman::testing
