#include "tests/cli/command_line.h"

namespace dragoman::testing {
namespace {

class ModelCommands : public CommandLine {
protected:
    static constexpr const char* trace = "ASAN_OPTIONS=detect_leaks=0 strace -f -qq -o trace";

    bool canTrace() const { return shell("strace -o trace true").status == 0; }
};

TEST_F(ModelCommands, ImportExportVerifyMoveAndRemove) {
    const Result result = shell(
        R"(set -e; $cli models import acme/tiny --name one; $cli models export one; $cli models remove one
        $cli models folder elsewhere; $cli models import one.tar; $cli models verify; $cli models list --json)");
    ASSERT_TRUE(ends(result, 0, "removed one"));
    EXPECT_NE(result.output.find("one: every file is whole"), std::string::npos);
    const Json listed = Json::parse(result.output.substr(result.output.find("{\"name\"")));
    EXPECT_EQ(listed["path"], fs::canonical(scratch / "elsewhere/one").string());
    EXPECT_TRUE(ends(run("models export one"), 1, "--force"));
    replaceIn(scratch / "elsewhere/one/vocab.json", "<pad>", "<pod>");
    EXPECT_TRUE(ends(run("models verify one"), 1, "checksum is wrong; import the model again"));
    EXPECT_TRUE(ends(run("translate", "Go.\n"), 1, "checksum is wrong"));
}

TEST_F(ModelCommands, SearchRecommendsAndAMissingPairIsOffered) {
    const std::string lines = run("models search --from th --to id --json").output;
    const Json first = Json::parse(lines.substr(0, lines.find('\n')));
    EXPECT_TRUE(first["recommended"] == true && first["guess"] == false &&
                first["id"] == "facebook/m2m100_418M");
    EXPECT_NE(run("models search nllb").output.find("non-commercial"), std::string::npos);
    EXPECT_TRUE(ends(run("translate --from ru --to en"), 1, "models install opus-mt-ru-en' (307 MB"));
    EXPECT_TRUE(hub.requests().empty());
    EXPECT_TRUE(ends(run("models install --from th --to id"), 1,
                     "instead, get one with 'dragoman-cli models install m2m100_418M'"));
}

TEST_F(ModelCommands, APivotIsToldOfAndADirectModelReplacesIt) {
    writeModel(scratch / "th-en", {.from = "th", .to = "en"});
    writeModel(scratch / "many", {Family::M2m});
    const std::string translate = "translate --from th --to de --raw --stats";
    EXPECT_TRUE(
        ends(shell("$cli models import th-en && $cli models import acme/tiny && $cli " + translate, "a\n"), 0,
             "th-de goes through English, with th-en + tiny"));
    EXPECT_TRUE(ends(shell("$cli models import many && $cli " + translate, "a\n"), 0, "many th-de, CPU"));
}

TEST_F(ModelCommands, TheLibraryIsWholeAfterAKillAtAnyChangeToTheDisk) {
    if (!canTrace()) GTEST_SKIP() << "strace cannot run here";
    // Each round starts from the same library, and is killed at its next call of one kind.
    const Result result = shell(fmt::format(R"sh(
        $cli models import acme/tiny --name kept >/dev/null 2>&1 && cp -a home start || exit 1
        for work in 'install acme/tiny' 'import acme/tiny' 'remove kept' 'folder moved'; do
            for calls in /^rename /^link /^unlinkat; do
                for n in $(seq 100); do
                    rm -rf home moved; cp -a start home
                    {} -e trace=$calls -e inject=$calls:signal=KILL:when=$n $cli models $work >/dev/null 2>&1 && break
                    echo killed
                    $cli models verify >verdict || exit 2
                    grep -q kept verdict || [ "$work" = 'remove kept' ] || exit 3
                    $cli models $work >/dev/null || ! grep -q kept verdict || exit 4
                    $cli models verify >/dev/null || exit 5
                done
            done
        done)sh",
                                            trace));
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_GT(std::ranges::count(result.output, '\n'), 30);
}

TEST_F(ModelCommands, ProcessesAtOnceEachGetAWholeModelOrAReason) {
    const Result result = shell(
        R"(for n in 1 2 3; do $cli models install acme/tiny & $cli models import acme/tiny --name copy$n & done >/dev/null
        wait; $cli models verify)");
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_EQ(std::ranges::count(result.output, '\n'), 4) << result.errors;
}

#ifdef WINDOW_PATH
TEST_F(ModelCommands, NeitherTheWindowNorTranslatingOpensANetworkSocket) {
    if (!canTrace()) GTEST_SKIP() << "strace cannot run here";
    const auto socketsOf = [&](const std::string& command) {
        shell(fmt::format("{} -e trace=socket,openat {}", trace, command), "Go.\n");
        return contentOf(scratch / "trace");
    };
    EXPECT_NE(socketsOf("$cli models install acme/tiny").find("AF_INET"), std::string::npos);
    writeFile(scratch / "text.txt", "The bridge was closed.");
    for (const std::string command : {"$cli translate", "$cli models search en de",
                                      "timeout 3 " WINDOW_PATH " -platform offscreen text.txt"}) {
        const std::string calls = socketsOf(command);
        EXPECT_NE(calls.find("dragoman-model.json"), std::string::npos) << command;
        EXPECT_EQ(calls.find("AF_INET"), std::string::npos) << command;
        EXPECT_EQ(calls.find("libcurl.so"), std::string::npos) << command;
    }
}
#endif

}  // namespace

}  // namespace dragoman::testing
