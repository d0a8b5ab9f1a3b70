#pragma once

#include <gmock/gmock.h>

#include "engine/segmentation/layout.h"
#include "engine/support/json_file.h"
#include "engine/text/unicode.h"
#include "tests/support/fixtures.h"

namespace dragoman::testing {

inline std::vector<Json> textCases() {
    const std::string lines = contentOf(fs::path(environment({"DRAGOMAN_TEST_DATA"})) / "text-cases.jsonl");
    std::vector<Json> cases;
    for (const TextSpan& line : splitLines(lines)) cases.push_back(Json::parse(line.in(lines)));
    return cases;
}

inline bool isDocumentCase(const Json& each) {
    return each["kind"] == "markdown" || each["kind"] == "html" || each["kind"] == "subtitles";
}

inline void expectToPass(const Json& each, const std::string& output) {
    const std::string input = each["input"];
    for (const std::string kept : each["keep"]) EXPECT_THAT(output, ::testing::HasSubstr(kept));
    EXPECT_EQ(std::ranges::count(output, '\n') + 1, each["lines"]);
    EXPECT_EQ(output == input, each["same"]);
    EXPECT_GE(countCharacters(output), each["min_ratio"].get<double>() * countCharacters(input));
    EXPECT_LE(countCharacters(output), each["max_ratio"].get<double>() * countCharacters(input));
}

}  // namespace dragoman::testing
