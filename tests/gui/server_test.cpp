#include <QCheckBox>
#include <QLineEdit>

#include "app/server/server.h"
#include "engine/bitext/glossary_files.h"
#include "tests/gui/window_fixture.h"
#include "tests/support/http_client.h"

namespace dragoman::testing {
namespace {

TEST_F(Window, ServesItsOwnModelsWhileTheSwitchIsOn) {
    writeModel(scratch / "hub/acme/tiny");
    Installer(folders, Hub(hub.options())).install("acme/tiny", {});
    std::optional<server::HttpServer> squatter(std::in_place, server::HttpOptions(), server::HttpHandlers());
    const std::string url = squatter->url();
    Settings{.search = SearchMode::Greedy, .serverPort = std::stoi(url.substr(url.rfind(':') + 1))}.save(
        folders);
    open();
    paste("Good morning.");
    const std::string typed = translation();

    press("Settings");
    press("Server");
    auto& serve = find<QCheckBox>("local server");
    EXPECT_FALSE(serve.isChecked());
    serve.click();
    EXPECT_TRUE(labelComesToSay("serverState", "another program is using it"));
    squatter.reset();
    auto& origins = find<QLineEdit>("allowed web pages");
    QTest::keyClicks(&origins, "https://example.org");
    QTest::keyClick(&origins, Qt::Key_Return);
    ASSERT_TRUE(labelComesToSay("serverState", url.c_str()));

    window->loadedModels().engine().retireIdle(Engine::Clock::now() + std::chrono::hours(1));
    const Answer answer = HttpClient(url).ask(httpRequest(
        "POST /translate", "q=Good+morning.&source=en&target=de", "Origin: https://example.org\r\n"));
    EXPECT_EQ(answer.json()["translatedText"], typed);
    EXPECT_EQ(window->loadedModels().engine().loadedFolders().size(), 1);

    serve.click();
    EXPECT_TRUE(labelComesToSay("serverState", "For browser extensions"));
    EXPECT_THROW(HttpClient{url}, Error);
}

TEST_F(Window, TheCommandLineAndTheServerGiveWhatItGives) {
    const Installer installer(folders, Hub(hub.options()));
    installer.import({writeModel(scratch / "there", {.from = "fr", .to = "en"})}, {});
    installer.import({writeModel(scratch / "onward", {Family::T5})}, {});
    saveTerms(folders, {"fr", "de"}, {{"chat", "Kater"}});
    Settings{.direction = {"", "de"}}.save(folders);
    const std::string text =
        "Le chat dort sur le canapé depuis ce matin. Il pèse 4,5 kg.\n\n- Voir www.example.org/a";
    open();
    paste(text.c_str());
    ASSERT_TRUE(labelComesToSay("pivot", "Through English"));
    ASSERT_TRUE(eventually(
        [&] { return target().text().contains("Kater") && target().sheet().tally().untranslated == 0; }));
    const std::string typed = target().text().toStdString();

    writeFile(scratch / "text", text);
    const std::string command = fmt::format(
        "DRAGOMAN_HOME='{0}/home' '{1}' translate --to de --saved-glossary --device cpu <'{0}/text' "
        ">'{0}/out' 2>/dev/null",
        scratch.path().string(), CLI_PATH);
    ASSERT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor): the test wrote it
    EXPECT_EQ(contentOf(scratch / "out"), typed);

    Engine engine;
    server::Server served({}, engine, folders, {});
    served.host().serveLibrary({.request = {.cacheFolder = folders.cache}, .usesSavedGlossary = true});
    const Json request{{"q", text}, {"source", "auto"}, {"target", "de"}};
    EXPECT_EQ(
        HttpClient(served.http().url()).ask(jsonRequest("/translate", request)).json()["translatedText"],
        typed);
}

}  // namespace
}  // namespace dragoman::testing
