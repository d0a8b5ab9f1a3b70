#include <QCheckBox>
#include <QLineEdit>

#include "app/server/http_server.h"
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

    find<QPushButton>("Settings").click();
    auto& serve = find<QCheckBox>("local server");
    EXPECT_FALSE(serve.isChecked());
    serve.click();
    EXPECT_TRUE(labelComesToSay("serverState", "another program is using it"));
    squatter.reset();
    auto& origins = find<QLineEdit>("allowed web pages");
    QTest::keyClicks(&origins, "https://example.org");
    QTest::keyClick(&origins, Qt::Key_Return);
    ASSERT_TRUE(labelComesToSay("serverState", url.c_str()));

    window->loadedModels().pool().unloadIdleSince(ModelPool::Clock::now());
    const Answer answer = HttpClient(url).ask(httpRequest(
        "POST /translate", "q=Good+morning.&source=en&target=de", "Origin: https://example.org\r\n"));
    EXPECT_EQ(answer.json()["translatedText"], typed);
    EXPECT_EQ(window->loadedModels().pool().residents().size(), 1);

    serve.click();
    EXPECT_TRUE(labelComesToSay("serverState", "For browser extensions"));
    EXPECT_THROW(HttpClient{url}, Error);
}

}  // namespace
}  // namespace dragoman::testing
