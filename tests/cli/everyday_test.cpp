#include <regex>

#include "engine/documents/package.h"
#include "engine/segmentation/layout.h"
#include "engine/text/unicode.h"
#include "tests/cli/command_line.h"

namespace dragoman::testing {
namespace {

/// Each case is a small file, with patterns that its translation by a published model must and must not have.
TEST_F(CommandLine, EverydayFilesComeThrough) {
    SKIP_WITHOUT_TEST_DATA();
    const fs::path folder = fs::path(environment({"DRAGOMAN_TEST_DATA"})) / "everyday";
    const std::string cases = contentOf(folder / "cases.jsonl");
    const auto wide = [](const std::string& text) {
        const std::u32string characters = charactersOf(text);
        return std::wstring(characters.begin(), characters.end());
    };
    for (const TextSpan& line : splitLines(cases)) {
        const JsonFile each(folder, Json::parse(line.in(cases)));
        const auto field = [&](const char* key) { return each.get<std::string>(key); };
        const Result result = run(fmt::format("translate -m '{}' --from {} --to {} --no-store -o - '{}'",
                                              modelFile(field("model")).string(), field("from"), field("to"),
                                              (folder / field("file")).string()));
        ASSERT_EQ(result.status, 0) << result.errors;
        const std::string text =
            each.has("part") ? Package(result.output).read(field("part")) : result.output;
        for (const char* key : {"must", "must_not"})
            for (const std::string& pattern : each.get<std::vector<std::string>>(key))
                EXPECT_EQ(std::regex_search(wide(text), std::wregex(wide(pattern))),
                          key == std::string("must"))
                    << field("kind") << ": " << pattern << "\n"
                    << text;
    }
}

}  // namespace
}  // namespace dragoman::testing
