#include <csignal>
#include <future>

#include "engine/text/replacing.h"
#include "tests/cli/command_line.h"
#include "tests/support/http_client.h"

namespace dragoman::testing {
namespace {

using namespace std::chrono_literals;

class Serve : public CommandLine {
protected:
    /// Returns the address, once the server says that it is ready.
    std::string start(const std::string& arguments) {
        writeFile(scratch / "log", "");
        ended = std::async(std::launch::async, [this, arguments] {
            return shell("$cli serve --port 0 " + arguments + " 2>log & echo $! >pid; wait $!");
        });
        while (!contains(log(), "listening on") && ended.wait_for(10ms) != std::future_status::ready)
            continue;
        const std::string line = log().substr(log().find("http://"));
        return line.substr(0, line.find('\n'));
    }

    Result stop() {
        kill(std::stoi(contentOf(scratch / "pid")), SIGTERM);
        return ended.get();
    }

    std::string log() const { return contentOf(scratch / "log"); }

    std::future<Result> ended;
};

TEST_F(Serve, AnswersAsTranslateDoesAndFinishesOnSigterm) {
    std::string text;
    for (int i = 0; i < 300; ++i) text += fmt::format("A confidential line, number {}.\n\n", i);
    const std::string right = run("translate -m acme/tiny --from en", text).output;
    writeFile(scratch / "server.json", R"({"models": [{"model": "acme/tiny"}]})");
    const std::string url = start("--config server.json");
    HttpClient client(url);
    client.send(jsonRequest("/translate", {{"q", text}, {"source", "en"}, {"target", "de"}}));
    ASSERT_TRUE(eventually(
        [&] { return HttpClient(url).ask(httpRequest("GET /models/tiny")).json()["state"] != "unloaded"; }));
    EXPECT_EQ(stop().status, 0);
    EXPECT_EQ(client.receive().json()["translatedText"], right);
    EXPECT_FALSE(contains(log(), "confidential"));
}

TEST_F(Serve, PreloadsAndThenUnloadsWhenIdle) {
    writeFile(scratch / "server.json",
              R"({"models": [{"model": "acme/tiny", "preload": true, "idle_seconds": 1}]})");
    HttpClient client(start("--config server.json"));
    const auto report = [&] { return client.ask(httpRequest("GET /models/tiny")).json(); };
    EXPECT_FALSE(fs::is_empty(home / "cache"));
    EXPECT_TRUE(eventually([&] { return report()["state"] == "unloaded"; }));
    EXPECT_EQ(client.ask(httpRequest("POST /translate", "q=Hi&source=en&target=de")).status, 200);
    EXPECT_EQ(stop().status, 0);
}

TEST_F(Serve, SaysWhyItCannotStart) {
    writeFile(scratch / "server.json", R"({"model": []})");
    EXPECT_TRUE(ends(run("serve --config server.json"), 1, "server.json: \"model\" is not a key"));
    EXPECT_TRUE(ends(run("serve --port 0 --host 192.0.2.1"), 1, "DRAGOMAN_API_KEY"));
    EXPECT_TRUE(ends(run("serve --port 0 -m absent"), 1, "absent"));
    EXPECT_TRUE(ends(run("serve --port 0 -m acme/tiny --device cuda"), 1, "GPU"));
    EXPECT_TRUE(ends(run("serve --port 0 --device cuda"), 1, "GPU"));
}

}  // namespace
}  // namespace dragoman::testing
