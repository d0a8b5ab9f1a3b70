#include "engine/segmentation/segments.h"

#include "engine/api/translation.h"
#include "engine/text/protected_spans.h"
#include "engine/text/unicode.h"
#include "tests/support/fixtures.h"

namespace dragoman::testing {
namespace {

/// The text with each segment in ‹ ›, joined as a translation would be.
std::string marked(std::string_view text, const SplitOptions& options = {{"en", "de"}}) {
    const std::vector<Segment> segments = splitSegments(text, options);
    std::vector<SharedTranslation> sentences;
    sentences.reserve(segments.size());
    for (const Segment& segment : segments)
        sentences.push_back(
            std::make_shared<Translation>(Translation{fmt::format("‹{}›", segment.in(text))}));
    return assemble(text, segments, sentences);
}

/// `expected` is its own input, once the marks are gone.
void expectSplit(const std::string& expected, const std::string& language = "en") {
    std::string text;
    for (const char32_t each : charactersOf(expected)) text += isOneOf(each, U"‹›") ? "" : utf8Of(each);
    EXPECT_EQ(marked(text, {{language, joinsWithoutSpaces(language) ? language : "de"}}), expected);
}

TEST(Segments, LeaveLeadersAndPagesOut) {
    expectSplit(
        "‹Introduction› .................... 1\n‹Safety rules for the new building›......... 2.5\n‹Index› . "
        ". . . . xii\n");
    expectSplit("‹Soup› ........ ‹$4.50›\n‹Well....› ‹3 of us went.›");
}

TEST(Segments, HoldTheNumbersOfARowButNotOfALineOrAHeading) {
    expectSplit("‹Rent›\t‹1,250.50›\t12\n‹2.5› | ‹3.75›\n88.00\n3.2\t‹Results›");
    EXPECT_EQ(marked("88.00", {.direction = {"en", "de"}, .takesBareNumbers = true}), "‹88.00›");
}

TEST(Segments, OfDictationAreShortAndStartAtConjunctions) {
    const std::string clause = "and then we walked down to the old harbour to look at all the fishing boats";
    const std::string text = fmt::format("{0} {0} {0} {0} {0} {0}", clause);
    EXPECT_EQ(marked(text), fmt::format("‹{0} {0}› ‹{0} {0}› ‹{0} {0}›", clause));
    EXPECT_EQ(splitClauses(text, {"en", "de"}).size(), 6);
}

TEST(Segments, EndAtStopsButNotAtAbbreviations) {
    expectSplit("  ‹Mr. Smith paid 3.50.› ‹Did he?›\r\n\r\n‹Yes›\t‹no›\n12345\n");
    expectSplit(
        "‹J. R. Hill moved to the U.S. in 1998.› ‹See Fig. 3 on p. 20.› ‹It is in the U.K.› ‹The end.›");
    expectSplit("‹Bring fruit, e.g. Apples, etc. and go.› ‹Yahoo! said no... but why?›");
    expectSplit("‹ok.› ‹see you at 5.› ‹bye›\n‹summarize:› ‹It rains.›\n‹Sad :( It shut.› ‹Glad :)›");
    expectSplit("‹hello there.› ‹how are you?› ‹fine›");
    expectSplit("‹Am 3. Mai kam Dr. Roth, z. B. mit Nr. 5.› ‹Er blieb bis zum 9.› ‹Dann ging er.›", "de");
    expectSplit("‹M. Petit a dit : « Non. »› ‹Il est parti.›", "fr");
    expectSplit("‹Он жил на ул. Мира в 1990 г. и уехал.› ‹Всё.›", "ru");
}

TEST(Segments, KeepTheirQuotesBracketsAndLinks) {
    expectSplit("‹She said, \"It is old.\"› ‹Nobody cared.› ‹(It fell.)› ‹“Why?” she asked.›");
    expectSplit("‹The rule (see Annex One. Twice) holds.› ‹Open https://a.org/x?y.Z now.›");
    expectSplit("🎉 ‹It is ready.› 🎂 ‹Come 😀 soon!›👍🏽");
}

TEST(Segments, FollowOtherScripts) {
    expectSplit("‹今日は晴れ。›‹「行こう。」と彼は言った。›‹本当？›", "ja");
    expectSplit("‹他说：“走吧。”›‹“好。”›", "zh");
    expectSplit("‹هل أنت بخير؟› ‹نعم.› ‹شكرا›", "ar");
    expectSplit("‹मैं ठीक हूँ।› ‹आप कैसे हैं?›", "hi");
    expectSplit("‹สวัสดีครับ› ‹วันนี้อากาศดีมากและท้องฟ้าแจ่มใส› ‹เราจะไปตลาดเวลา 10 โมงเช้ากับเด็ก ๆ ทุกคน›", "th");
}

TEST(Segments, AreJoinedAsTheTargetLanguageJoinsThem) {
    EXPECT_EQ(marked("One. Two.\nThree.", {{"en", "zh-Hans"}}), "‹One.›‹Two.›\n‹Three.›");
    EXPECT_EQ(marked("One. Two.", {{"en", "ja"}}), "‹One.›‹Two.›");
    EXPECT_EQ(marked("晴れ。雨。", {{"ja", "en"}}), "‹晴れ。› ‹雨。›");
}

TEST(Segments, RejoinWrappedLines) {
    const std::string first = "The reading room will stay closed for a week while the";
    expectSplit("‹" + first + "\r\nheating is repaired.›\r\n\r\n‹Thanks›");
    expectSplit("> ‹" + first + "\n> Council repairs it.›\n‹why is that›");
    expectSplit("- ‹" + first + "\n  heating is repaired›\n- ‹another item›");
    expectSplit(
        "‹The new law was discussed for many weeks by the European\nParliament before it was signed.›");
    expectSplit("‹This paragraph was copied\nfrom a narrow column of a\nnewspaper.›");
    expectSplit("‹" + first + " room\n12.› ‹Members may still come.›");
    expectSplit("‹An inter-\nnational team›");
    EXPECT_EQ(marked(first + "\nheating is repaired, as the council decided on Monday.\nAsk us."),
              "‹" + first + "\nheating is repaired, as the council decided on Monday.› ‹Ask us.›");
    EXPECT_EQ(marked(first + "\nheating is repaired.", {{"en", "de"}, LineBreaks::Keep}),
              "‹" + first + "›\n‹heating is repaired.›");
}

TEST(Segments, LeaveListsTablesAndHeadingsAsTheyAre) {
    expectSplit("‹Buy:›\n  - ‹bread›\n    • ‹rye›\n  3) ‹socks›\n  b. ‹milk›\n- [x] ‹done›");
    expectSplit(
        "‹Why the council closed the old bridge last week›\n‹The council has given its reasons to us "
        "today.›");
    expectSplit("‹a long shopping item without any stop›\n‹another long shopping item like that one›");
    expectSplit("‹Select the folder you want to save to›\n‹The file could not be opened›\n‹Try again?›");
    expectSplit("‹Thank you very much for your help with the move,›\n‹Anna›\n‹Old house›|‹Tom›|1999");
    expectSplit("‹Dear Anna,›\n‹thank you.›\n‹Name›\t‹Age›\n| ‹Horse› | 14 |\n‹Left›     ‹Right›");
    expectSplit("‹Hello {{ user name | upper case }}, welcome.›\n‹Run `ls | wc` now› | ‹Then stop›");
}

TEST(Segments, OverlongOnesAreSplitAtClauses) {
    std::string text;
    for (int i = 0; i < 40; ++i) text += "and then the baker sold the red apples, ";
    const std::vector<Segment> segments = splitSegments(text, {});
    EXPECT_GT(segments.size(), 3);
    for (const Segment& segment : segments) EXPECT_TRUE(segment.in(text).ends_with("apples,"));
    EXPECT_EQ(splitClauses("If it rains on Monday or Tuesday, we stay at home all day, ok?", {}).size(), 2);
}

TEST(Segments, AndTheirGapsRebuildAnyText) {
    const auto fits = [](std::string_view part) { return countCharacters(part) <= 40; };
    std::mt19937 random(6);
    for (int round = 0; round < 1500; ++round) {
        const std::string text = awkwardText(random, round % 150);
        std::string rebuilt;
        for (const Segment& segment :
             splitSegments(text, {{round % 2 == 0 ? "en" : "th", "ja"}, LineBreaks::Rejoin, fits})) {
            ASSERT_LE(rebuilt.size(), segment.begin) << text;
            const std::string_view gap = TextSpan{rebuilt.size(), segment.begin}.in(text);
            // Only a list's marker has a letter, and only layout is ever dropped.
            for (const TextSpan& word : wordsOf(gap))
                ASSERT_TRUE(!hasLetter(word.in(gap)) || word.size() <= 4) << text;
            if (segment.joint != Joint::Copy) {
                ASSERT_EQ(skipLineBreak(gap, 0), gap.size()) << text;
            }
            ASSERT_TRUE(isUtf8(segment.in(text)) &&
                        (hasLetter(segment.in(text)) || hasAny(segment.in(text), isDigit)))
                << text;
            const auto isInSegment = [&](const TextSpan& span) { return span.overlaps(segment); };
            ASSERT_TRUE(fits(segment.in(text)) || std::ranges::any_of(findProtectedSpans(text), isInSegment))
                << segment.in(text);
            rebuilt.append(gap).append(segment.in(text));
        }
        ASSERT_FALSE(hasLetter(text.substr(rebuilt.size()))) << text;
        ASSERT_EQ(rebuilt + text.substr(rebuilt.size()), text);
    }
}

TEST(Segments, AMegabyteWithNoSpaceOrStopIsCutUp) {
    for (const char* unit : {"漢", "ก", "é", "word,"}) {
        std::string text;
        while (text.size() < 1'000'000) text += unit;
        const std::vector<Segment> segments = splitSegments(text, {});
        ASSERT_FALSE(segments.empty());
        // Such a run of ASCII is one protected span, which is copied.
        const bool isCode = !findProtectedSpans(text).empty();
        for (const Segment& segment : segments) ASSERT_TRUE(isCode || segment.size() < 1500) << unit;
        EXPECT_EQ(segments.back().end, text.size());
    }
}

std::vector<std::string> protectedIn(std::string_view text) {
    std::vector<std::string> found;
    for (const TextSpan& span : findProtectedSpans(text)) found.emplace_back(span.in(text));
    return found;
}

TEST(ProtectedSpans, AreFoundWithoutTheirSurroundings) {
    for (const std::string span : {"https://a.org/x_(y)?z=1#top",
                                   "www.a.net/open-hours",
                                   "example.com/shop",
                                   "first.last+tag@mail.co.uk",
                                   "jörg@müller.de",
                                   "/usr/share/doc",
                                   "~/My_Files/a.txt",
                                   "../up/one",
                                   "C:\\Program Files\\My App\\run.exe",
                                   "\\\\server\\share",
                                   "src/main.cpp",
                                   "report.pdf",
                                   ".gitignore",
                                   "load_settings()",
                                   "print(value)",
                                   "getUserName",
                                   "std::vector",
                                   "MAX_SIZE",
                                   "--dry-run",
                                   "-v",
                                   "key=value",
                                   "`git push origin`",
                                   "{0}",
                                   "{ name }",
                                   "{n, plural, one {# day} other {# days}}",
                                   "________",
                                   "{name}",
                                   "{{ user.name }}",
                                   "${HOME}",
                                   "$PATH",
                                   "%APPDATA%",
                                   "%s",
                                   "%1$d",
                                   "%.2f",
                                   "%(count)d",
                                   "%1",
                                   "<b>",
                                   "</s>",
                                   "<extra_id_0>",
                                   "<|endoftext|>",
                                   ">>fra<<",
                                   "[MASK]",
                                   "__en__",
                                   "&amp;",
                                   "@anna",
                                   "#MeToo",
                                   "👩‍👩‍👧",
                                   "🇩🇪",
                                   "👍🏽",
                                   "1️⃣",
                                   "10²",
                                   "m³",
                                   "½",
                                   "\x1B[31m",
                                   "40077712000938845516",
                                   "000731",
                                   "XR-2041/B",
                                   "3fa85f64",
                                   "v2.1",
                                   "10.0.19045",
                                   "192.168.0.1",
                                   "2024-05-06",
                                   "+49 30 1234 5678",
                                   "DE89 3704 0044 0532 0130 00",
                                   "#ff8800"}) {
        EXPECT_EQ(protectedIn("See " + span + "."), std::vector{span});
        EXPECT_EQ(protectedIn("It (\"" + span + "\"), too"), std::vector{span});
    }
    EXPECT_EQ(protectedIn("It is done.\\nThe end"), std::vector<std::string>{"\\n"});
    EXPECT_EQ(protectedIn("请访问https://a.org/x了解{n}件事。"),
              (std::vector<std::string>{"https://a.org/x", "{n}"}));
}

TEST(ProtectedSpans, LeaveProseAlone) {
    EXPECT_EQ(protectedIn("The 21-year-old's 1990s hit, e.g. at 10.30am, cost £3.5m or $40 (50% off) in the "
                          "U.S. and/or 1,204.50 "
                          "km/h; COVID-19, G20, iPhone, McDonald's, he/she, item(s), child(ren), York(USA), "
                          "3/4, 1.000.000, "
                          "2017-18, 5-year-olds -- a < b > c."),
              std::vector<std::string>());
}

TEST(Segments, NarrowAndUnevenLinesOfASentenceAreJoinedAndMessagesAreNot) {
    expectSplit("‹The\nold\nbridge\nin\nLondon\nwas\nclosed.›");
    expectSplit(
        "‹Notice›\n‹The board has agreed that all members who joined before the spring\nwill pay\nthe lower "
        "fee, as long as they have asked for it in writing\nby June.›");
    expectSplit("- ‹call the bank about the new card and ask\n  them for less›\n- ‹buy milk›");
    expectSplit("‹Shopping›\n‹milk›\n‹eggs›\n‹bread›");
    expectSplit("‹are you coming to the party with us›\n‹i can bring the wine if you like.›");
    expectSplit("‹Send me the file when you see it›\n‹and call me after lunch today please›");
    expectSplit("‹10:02 we talked about the rent and the›\n‹10:03 never mind, it is settled now.›");
    EXPECT_EQ(marked("one thing\nAnother\n\nlast", {{"en", "de"}, LineBreaks::JoinAll}),
              "‹one thing\nAnother›\n\n‹last›");
}

}  // namespace
}  // namespace dragoman::testing
