#include <random>

#include "tests/server/server_fixture.h"

namespace dragoman::testing {
namespace {

using namespace std::chrono_literals;

TEST_F(Served, OnlyOurOwnHostNamesAreAnswered) {
    options.gate.allowedHosts = {"translator.test"};
    start();
    for (const std::string host :
         {"localhost:1", "LOCALHOST.", "127.0.0.1", "[::1]:5000", "translator.test:80"})
        EXPECT_EQ(get("/health", "Host: " + host + "\r\n").status, 200) << host;
    for (const std::string host :
         {"example.org", "localhost.example.org", "127.0.0.1.example.org", "192.0.2.1"})
        EXPECT_TRUE(isRefused(get("/health", "Host: " + host + "\r\n"), 403, host));
    EXPECT_TRUE(isRefused(ask("GET /health HTTP/1.1\r\n\r\n"), 400, "Host"));
}

TEST_F(Served, OnlyAllowedPagesAndExtensionsAreAnswered) {
    options.gate.allowedOrigins = {server::originMeant("HTTPS://Example.org:443/")};
    start();
    for (const std::string origin : {"https://example.org", "moz-extension://0a1b-2c"})
        EXPECT_EQ(get("/health", "Origin: " + origin + "\r\n").headers["access-control-allow-origin"],
                  origin);
    for (const std::string origin :
         {"null", "http://example.org", "https://example.org.test", "http://localhost:3000"}) {
        const Answer answer = post("/models/en-de/load", {}, "Origin: " + origin + "\r\n");
        EXPECT_TRUE(isRefused(answer, 403, origin));
        EXPECT_FALSE(answer.headers.contains("access-control-allow-origin"));
    }
    EXPECT_TRUE(engine.loadedFolders().empty());
    EXPECT_EQ(get("/health", "Sec-Fetch-Site: cross-site\r\n").status, 403);
    Answer preflight =
        ask(httpRequest("OPTIONS /translate", {},
                        "Origin: https://example.org\r\nAccess-Control-Request-Headers: content-type\r\n"));
    EXPECT_EQ(preflight.status, 204);
    EXPECT_EQ(preflight.headers["access-control-allow-headers"], "content-type");
}

TEST_F(Served, AnotherAddressNeedsAKey) {
    options.http.address = "192.0.2.1";
    EXPECT_TRUE(failsSaying([&] { start(); }, {"192.0.2.1", "API key"}));
}

TEST_F(Served, EachDialectAsksForTheKeyInItsOwnWay) {
    options.gate.apiKey = "secret";
    start();
    EXPECT_TRUE(isRefused(post("/translate", intoGerman("Hi.")), 400,
                          "Please contact the server operator to obtain an API key"));
    EXPECT_TRUE(isRefused(post("/detect", {{"q", "Hi."}, {"api_key", "secre"}}), 403, "Invalid API key"));
    EXPECT_TRUE(isRefused(post("/translate?api-version=3.0&to=de", Json::array()), 401, "401000"));
    EXPECT_TRUE(isRefused(post("/models/en-de/load", {}), 401, "missing"));
    EXPECT_TRUE(isRefused(get("/models", "Authorization: Bearer secrets\r\n"), 401, "wrong"));
    EXPECT_TRUE(engine.loadedFolders().empty());
    EXPECT_EQ(post("/translate", intoGerman("Hi.", {{"api_key", "secret"}})).status, 200);
    EXPECT_EQ(post("/translate?api-version=3.0&to=de", Json::array(), "Ocp-Apim-Subscription-Key: secret\r\n")
                  .status,
              200);
    EXPECT_EQ(get("/models", "Authorization: Bearer secret\r\n").status, 200);
    EXPECT_EQ(get("/frontend/settings").json()["keyRequired"], true);
}

TEST_F(Served, APortThatIsTakenIsReported) {
    start();
    options.http.port = std::stoi(url().substr(url().rfind(':') + 1));
    EXPECT_TRUE(failsSaying([&] { server::Server(options, engine, folders, models); }, {"another program"}));
}

TEST_F(Served, ALargeRequestIsRefusedHoweverItIsSent) {
    options.http.maxBodyBytes = 1000;
    start();
    const std::string head = "POST /detect HTTP/1.1\r\nHost: localhost\r\n";
    EXPECT_EQ(ask(httpRequest("POST /detect", "q=" + std::string(998, 'a'))).status, 200);
    EXPECT_TRUE(isRefused(ask(httpRequest("POST /detect", std::string(3'000'000, 'a'))), 413, "limit of 1"));
    EXPECT_TRUE(
        isRefused(ask(head + "Content-Length: 99999999999\r\nExpect: 100-continue\r\n\r\n"), 413, "limit"));
    EXPECT_TRUE(isRefused(ask(head + "Transfer-Encoding: chunked\r\n\r\n3e9\r\n" + std::string(1001, 'a')),
                          413, "limit"));
    EXPECT_TRUE(isRefused(get("/health?q=" + std::string(70'000, 'a')), 413, "headers"));
    EXPECT_TRUE(
        isRefused(ask(httpRequest("POST /detect?api-version=3.0", std::string(1001, 'a'))), 413, "413000"));
    EXPECT_TRUE(
        isRefused(ask(httpRequest("POST /detect", "x", "Content-Encoding: gzip\r\n")), 415, "compressed"));
}

TEST_F(Served, OneConnectionTakesManyKindsOfRequest) {
    start();
    HttpClient client(url());
    client.send(httpRequest("GET /languages", "api_key=") + httpRequest("GET /health"));
    EXPECT_TRUE(client.receive().json().is_array());
    EXPECT_EQ(client.receive().json()["status"], "ok");
    EXPECT_EQ(client
                  .ask("POST /detect HTTP/1.1\r\nHost: localhost\r\nExpect: "
                       "100-continue\r\nTransfer-Encoding: chunked\r\n\r\n")
                  .status,
              100);
    EXPECT_EQ(client.ask("2\r\nq=\r\n2\r\nHi\r\n0\r\n\r\n").status, 200);
    EXPECT_TRUE(isRefused(client.ask("\x16\x03\x01 hello\r\n\r\n"), 400, "not valid HTTP"));
    EXPECT_EQ(client.receive().status, 0);
}

TEST_F(Served, ASlowClientIsToldAndAnIdleOneIsClosed) {
    options.http.patience = 200ms;
    start();
    EXPECT_TRUE(isRefused(ask("POST /detect HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nq="), 408,
                          "to arrive"));
    EXPECT_EQ(HttpClient(url()).receive().status, 0);
}

TEST_F(Served, IdleConnectionsMakeRoomForANewOne) {
    options.http.maxConnections = 2;
    start();
    HttpClient first(url());
    HttpClient second(url());
    EXPECT_EQ(get("/health").status, 200);
    EXPECT_EQ(first.receive().status, 0);
    EXPECT_EQ(second.ask(httpRequest("GET /health")).status, 200);
}

TEST_F(Served, DamagedRequestsAreNeverTheServersFault) {
    options.http.patience = 20ms;
    start();
    const std::vector<std::string> sound{
        "{\"q\": [\"<b>Hi</b> you.\"], \"source\": \"auto\", \"target\": \"de\", \"format\": \"html\", "
        "\"alternatives\": 1}",
        "q=Hi+%C3%A9&source=en&target=de&model=en-de", "[{\"text\": \"Hi.\"}]",
        "--b\r\nContent-Disposition: form-data; name=\"q\"\r\n\r\nHi\r\n--b--"};
    std::mt19937 random(7);
    const auto damaged = [&](std::string text) {
        for (auto changes = random() % 3; changes-- > 0;)
            text.replace(random() % text.size(), random() % 3, 1, static_cast<char>(random()));
        return text;
    };
    int answered = 0;
    for (int i = 0; i < 600; ++i) {
        const std::string request = httpRequest(
            i % 4 == 2 ? "POST /translate?api-version=3.0&to=de" : "POST /translate", damaged(sound[i % 4]),
            i % 4 == 3 ? "Content-Type: multipart/form-data; boundary=b\r\n" : "");
        const Answer answer = ask(i % 3 == 0 ? damaged(request) : request);
        ASSERT_LT(answer.status, 500) << request << answer.body;
        answered += answer.status == 200 ? 1 : 0;
    }
    EXPECT_GT(answered, 50);
}

}  // namespace
}  // namespace dragoman::testing
