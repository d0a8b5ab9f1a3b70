#include <sys/resource.h>

#include <thread>

#include "engine/install/installer.h"
#include "tests/server/server_fixture.h"

namespace dragoman::testing {
namespace {

using namespace std::chrono_literals;

class Lifetime : public Served {
protected:
    std::string state(const std::string& name = "en-de") { return get("/models/" + name).json()["state"]; }
    std::string translated(const std::string& text) {
        return post("/translate", intoGerman(text)).json().value("translatedText", "failed");
    }
    void passTime(std::chrono::seconds time) { engine.retireIdle(std::chrono::steady_clock::now() + time); }

    /// With a queue of one, returns once a request holds the place.
    std::unique_ptr<HttpClient> fillQueue() {
        engine.unload(models[0].request.folder);
        auto client = std::make_unique<HttpClient>(url());
        client->send(jsonRequest("/translate", intoGerman("Hello.")));
        EXPECT_TRUE(eventually([&] { return state() == "loaded"; }));
        return client;
    }
};

TEST_F(Lifetime, AModelComesBackAfterAnIdleUnload) {
    models[0].idleTime = 60s;
    start();
    EXPECT_EQ(state(), "unloaded");
    EXPECT_EQ(post("/models/en-de/load", {}).json()["device"], "cpu");
    EXPECT_EQ(translated("One."), expected("One."));
    passTime(30s);
    EXPECT_EQ(state(), "loaded");
    passTime(61s);
    EXPECT_EQ(state(), "unloaded");
    EXPECT_EQ(translated("Two."), expected("Two."));
    EXPECT_EQ(post("/models/en-de/unload", {}).json()["bytes"], 0);
    EXPECT_TRUE(isRefused(post("/models/other/load", {}), 404, "other"));
}

TEST_F(Lifetime, RequestsSucceedWhileTheModelIsUnloadedAgainAndAgain) {
    models[0].idleTime = 1ms;
    start();
    std::vector<std::string> texts;
    std::vector<std::string> right;
    right.reserve(60);
    for (int i = 0; i < 60; ++i)
        right.push_back(expected(texts.emplace_back(fmt::format("This is line {}. And more.", i))));
    const std::jthread unloader([&](const std::stop_token& stop) {
        for (int i = 0; !stop.stop_requested(); ++i) {
            EXPECT_EQ(post(i % 5 == 0 ? "/models/en-de/to-cpu" : "/models/en-de/unload", {}).status, 200);
            passTime(1s);
        }
    });
    std::vector<std::jthread> clients(6);
    for (std::size_t first = 0; first < clients.size(); ++first)
        clients[first] = std::jthread([&, first] {
            for (std::size_t i = first; i < texts.size(); i += 6) EXPECT_EQ(translated(texts[i]), right[i]);
        });
}

TEST_F(Lifetime, SharedWeightsStayForTheOtherName) {
    models.push_back(models[0]);
    models[1].model.name = "twin";
    start();
    post("/models/en-de/load", {});
    post("/models/twin/load", {});
    post("/models/en-de/unload", {});
    EXPECT_EQ(state("twin"), "loaded");
    post("/models/twin/unload", {});
    EXPECT_TRUE(engine.loadedFolders().empty());
}

TEST_F(Lifetime, AModelThatIsReplacedOrRemovedLeavesMemory) {
    start();
    translated("One.");
    server->host().serve(models);
    EXPECT_EQ(state(), "loaded");
    models[0].model.files["model.safetensors"].checksum = "other";
    server->host().serve(models);
    EXPECT_EQ(state(), "unloaded");
    translated("Two.");
    server->host().serve({});
    EXPECT_TRUE(engine.loadedFolders().empty());
}

TEST_F(Lifetime, PreferenceHoldsOnTheWayThroughEnglish) {
    models.push_back(modelFor("fr", "en"));
    models.push_back(models[0]);
    models[2].model.name = "twin";
    models[0].rank = 0;
    start();
    for (const int rank : {-1, 1}) {
        models[2].rank = rank;
        server->host().serve(models);
        EXPECT_EQ(server->host().lease({"fr", "de"}, "").name, rank < 0 ? "fr-en + twin" : "fr-en + en-de");
    }
}

TEST_F(Lifetime, TheBudgetHoldsButAPivotsModelsNeverEvictEachOther) {
    models.push_back(modelFor("fr", "en"));
    models.push_back(modelFor("en", "it"));
    engine.setMemoryBudget(1);
    start();
    const auto pivots = [&] {
        return post("/translate", intoGerman("Un chat.", {{"source", "fr"}})).status == 200;
    };
    EXPECT_TRUE(pivots());
    const int before = poolChanges;
    passTime(1s);
    EXPECT_TRUE(pivots());
    EXPECT_EQ(poolChanges, before);
    EXPECT_EQ(post("/translate", intoGerman("A cat.", {{"target", "it"}})).status, 200);
    EXPECT_TRUE(eventually([&] { return engine.loadedFolders() == std::vector{models[2].request.folder}; }));
}

TEST_F(Lifetime, AFullQueueIsAnsweredWith429UntilAClientLeaves) {
    options.maxRequests = 1;
    start();
    const Engine::Pause pause = engine.pause();
    auto waiting = fillQueue();
    Answer refused = post("/translate", intoGerman("🙂"));
    EXPECT_TRUE(isRefused(refused, 429, "queue is full"));
    EXPECT_EQ(refused.headers["retry-after"], "1");
    EXPECT_EQ(get("/health").status, 200);
    waiting.reset();
    EXPECT_TRUE(eventually([&] { return post("/translate", intoGerman("🙂")).status == 200; }));
}

TEST_F(Lifetime, ClosingFinishesWhatIsRunning) {
    start();
    Engine::Pause pause = engine.pause();
    const auto waiting = fillQueue();
    HttpClient idle(url());
    EXPECT_EQ(idle.ask(httpRequest("GET /health")).status, 200);
    server->http().close();
    EXPECT_EQ(idle.receive().status, 0);
    EXPECT_THROW(get("/health"), Error);
    EXPECT_FALSE(server->http().isFinished());
    pause.reset();
    EXPECT_EQ(waiting->receive().json()["translatedText"], expected("Hello."));
}

TEST_F(Lifetime, ADroppedServerWaitsForNoTranslation) {
    start();
    const Engine::Pause pause = engine.pause();
    const auto waiting = fillQueue();
    server.reset();
    EXPECT_EQ(waiting->receive().status, 0);
}

TEST_F(Lifetime, ADamagedModelFailsAlone) {
    models.push_back(modelFor("en", "fr"));
    writeFile(scratch / "en-fr/model.safetensors", "nonsense");
    start();
    EXPECT_TRUE(
        isRefused(post("/translate", intoGerman("Hi.", {{"target", "fr"}})), 500, "model.safetensors"));
    EXPECT_EQ(state("en-fr"), "unloaded");
    EXPECT_EQ(translated("Hi."), expected("Hi."));
}

TEST_F(Lifetime, AModelThatIsReplacedIsServedAtOnce) {
    const Installer installer(folders, Hub(), {});
    const auto replace = [&](const TinyModel& model) {
        if (Library(folders).find("mine")) Library(folders).remove("mine");
        fs::remove_all(scratch / "new");
        models[0].request.folder = installer.import({writeModel(scratch / "new", model), "mine"}, {}).folder;
    };
    replace({});
    start();
    server->host().serveLibrary(usual);
    const std::string old = translated("One.");
    replace({.width = 64});
    EXPECT_EQ(translated("One."), expected("One."));
    EXPECT_NE(translated("One."), old);
    replace({.to = "fr"});
    EXPECT_EQ(post("/translate", intoGerman("One.", {{"target", "fr"}})).status, 200);
}

TEST_F(Lifetime, WithNoDescriptorLeftItIsUnavailableAndThenRecovers) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "UBSan needs a pipe to check an object's type";
#endif
    start();
    HttpClient client(url());
    EXPECT_EQ(client.ask(httpRequest("GET /languages")).status, 200);
    rlimit usualLimit{};
    getrlimit(RLIMIT_NOFILE, &usualLimit);
    const rlimit none{0, usualLimit.rlim_max};
    setrlimit(RLIMIT_NOFILE, &none);
    const Answer answer = client.ask(jsonRequest("/translate", intoGerman("One.")));
    setrlimit(RLIMIT_NOFILE, &usualLimit);
    EXPECT_TRUE(isRefused(answer, 503, "too many files"));
    EXPECT_EQ(translated("One."), expected("One."));
}

}  // namespace
}  // namespace dragoman::testing
