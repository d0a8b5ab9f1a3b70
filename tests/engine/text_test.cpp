#include "engine/language/languages.h"
#include "engine/metrics/chrf.h"
#include "engine/segmentation/layout.h"
#include "engine/text/unicode.h"
#include "tests/support/fixtures.h"

namespace dragoman::testing {
namespace {

using Strings = std::vector<std::string>;

Strings partsOf(std::string_view text, const std::vector<TextSpan>& spans) {
    Strings parts;
    for (const TextSpan& span : spans) parts.emplace_back(span.in(text));
    return parts;
}

TEST(Lines, KeepEmptyOnesAndDropTheirEndings) {
    const std::string text = "a\r\n\nb";
    EXPECT_EQ(partsOf(text, splitLines(text)), (Strings{"a", "", "b"}));
}

TEST(Utf8, ErrorsNameTheLineAndTheByte) {
    EXPECT_TRUE(
        failsSaying([] { requireUtf8("ok\nca\xE9!", "a.txt", 10); }, {"a.txt, line 11", "byte 3", "0xE9"}));
    for (const char* bad : {"\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"})
        EXPECT_TRUE(failsSaying([&] { requireUtf8(bad, "a.txt"); }, {"UTF-8"}));
    EXPECT_TRUE(failsSaying([] { requireUtf8(std::string_view("h\0i\0", 4), "a.txt"); }, {"UTF-16"}));
}

TEST(Languages, CodesAreMadeCanonicalAndRegionsAreServed) {
    EXPECT_EQ(canonicalLanguage("deu"), "de");
    EXPECT_EQ(canonicalLanguage("pt_br"), "pt-BR");
    EXPECT_EQ(languageName("ro"), "Romanian");
}

TEST(Chrf, EqualsSacreBleu) {
    EXPECT_NEAR(chrf(Strings{"Das Haus ist schön.", "Ja"}, Strings{"Das Haus ist wunderbar.", "Ja, gern"}),
                39.7069, 1e-4);
}

}  // namespace
}  // namespace dragoman::testing
