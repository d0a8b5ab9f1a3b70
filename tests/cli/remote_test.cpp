#include "tests/cli/command_line.h"
#include "tests/support/fake_triton.h"

namespace dragoman::testing {
namespace {

using RemoteCommands = CommandLine;

TEST_F(RemoteCommands, SendTextOnlyToAModelThatIsNamed) {
    const FakeTriton server(model);
    const std::string text = "The fox runs. It has 3 legs.\n";
    const std::string right = run("translate -m acme/tiny --json", text).output;
    EXPECT_TRUE(ends(run("models connect big " + server.url()), 0, "only when you choose it"));
    EXPECT_TRUE(ends(run("translate --to de", text), 1, "no model is installed"));
    EXPECT_EQ(server.calls, 0);
    EXPECT_EQ(run("translate -m big --json", text).output, right);
    EXPECT_EQ(run("translate --json -m " + server.url(), text).output, right);
    EXPECT_TRUE(
        ends(run("translate -m big --stats --precision float32", text), 0, "as its server is set up"));
    EXPECT_NE(run("compare -m big -m acme/tiny --singles 1", text).output.find("on " + server.host()),
              std::string::npos);
    EXPECT_EQ(Json::parse(run("models list --json").output)["addresses"][0], server.url());
    EXPECT_TRUE(ends(run("models export big"), 1, "no files"));
    EXPECT_TRUE(ends(run("models connect big " + server.url()), 1, "already"));
    EXPECT_TRUE(ends(run("models connect other gpu:8000"), 1, "triton://HOST:PORT/NAME"));
    EXPECT_TRUE(ends(shell("$cli models folder moved && $cli models rename big far && $cli models verify && "
                           "$cli models remove far"),
                     0, "removed far"));
}

TEST_F(RemoteCommands, ResumeADocumentOnAnotherServer) {
    FakeTriton first(model);
    const FakeTriton second(model);
    std::string page;
    for (int i = 0; i < 40; ++i) page += fmt::format("<p>The <b>fox</b> number {} runs.</p>\n", i);
    writeFile(scratch / "page.html", page);
    first.failsAfter = 2;
    EXPECT_TRUE(ends(run("translate page.html --batch 8 -m " + first.url()), 1, "out of order"));
    EXPECT_FALSE(fs::exists(scratch / "page.de.html"));
    EXPECT_TRUE(
        ends(run("translate page.html -m " + second.url()), 0, "16 of 40 sentences were translated earlier"));
    EXPECT_EQ(contentOf(scratch / "page.de.html"), run("translate page.html -m acme/tiny -o -").output);
}

TEST_F(RemoteCommands, ExportARepositoryAndAddVersions) {
    ASSERT_EQ(
        shell("$cli models import acme/tiny --name tiny && $cli models export tiny --triton repo").status, 0);
    EXPECT_TRUE(contentOf(scratch / "repo/tiny/config.pbtxt").starts_with("backend: \"dragoman\"\n"));
    writeFile(scratch / "repo/tiny/config.pbtxt", "edited");
    EXPECT_TRUE(ends(run("models export tiny --triton repo"), 1, "--force"));
    EXPECT_EQ(run("models export tiny --triton repo --force").output, "repo/tiny\n");
    EXPECT_EQ(contentOf(scratch / "repo/tiny/config.pbtxt"), "edited");
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch / "repo"), {}), 1);
    EXPECT_EQ(run("translate -m repo/tiny/2/tiny", "Hello.\n").output,
              run("translate -m tiny", "Hello.\n").output);
}

}  // namespace
}  // namespace dragoman::testing
