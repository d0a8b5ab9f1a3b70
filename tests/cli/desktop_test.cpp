#include <gmock/gmock.h>

#include "engine/storage/history.h"
#include "tests/cli/command_line.h"

namespace dragoman::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

TEST_F(CommandLine, CompletesCommandsFlagsAndValues) {
    run("models install acme/tiny");
    EXPECT_EQ(run("--complete tr").output, "translate\n");
    EXPECT_EQ(run("--complete models remove ''").output, "tiny\n");
    EXPECT_EQ(run("--complete translate a.txt --pdf").output, "--pdf-as\n");
    EXPECT_EQ(run("--complete translate --pdf-as h").output, "html\n");
    EXPECT_EQ(run("--complete translate --to ''").output, "de\n");
    EXPECT_EQ(run("--complete translate --strict ''").output, "");
    EXPECT_THAT(run("--man-page").output,
                AllOf(HasSubstr(".SS \\&models install"), HasSubstr("\\-\\-allow\\-origin")));
}

TEST_F(CommandLine, ListsAndClearsTheHistory) {
    const History history(Folders::under(home));
    history.add({{"en", "de"}, "One\ttwo", "Eins\nzwei"});
    history.add({{"en", "fr"}, "Three", "Trois"});
    EXPECT_EQ(run("history list ZWEI").output, "1970-01-01T00:00:00Z\ten\tde\tOne two\tEins zwei\n");
    EXPECT_EQ(Json::parse(run("history list --json three").output)["text"], "Trois");
    EXPECT_EQ(shell("$cli history clear && $cli history off && $cli history list").output, "");
    EXPECT_THAT(contentOf(home / "settings.json"), HasSubstr("\"keep_history\": false"));
}

}  // namespace
}  // namespace dragoman::testing
