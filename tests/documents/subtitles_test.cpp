#include "engine/text/replacing.h"
#include "engine/text/unicode.h"
#include "tests/documents/document_fixture.h"

namespace dragoman::testing {
namespace {

using ::testing::ElementsAre;

/// Each cue starts `gap` seconds after the last has ended.
std::string subRip(const std::vector<std::string>& cues, int gap = 0) {
    std::string file;
    for (int i = 0; i < std::ssize(cues); ++i)
        file += fmt::format("{}\n00:00:{:02},000 --> 00:00:{:02},000\n{}\n\n", i + 1, i * (2 + gap),
                            i * (2 + gap) + 2, cues[i]);
    return file;
}

std::vector<std::string> read(const std::vector<std::string>& cues, int gap = 0) {
    return textsOf(Document(subRip(cues, gap), "a.srt"));
}

std::string subStation(const std::vector<std::string>& texts) {
    std::string file =
        "[Script Info]\nTitle: A film\n\n[Events]\nFormat: Start, End, Style, Name, Text\nComment: "
        "0:00:00.00,0:00:01.00,A,,a note\n";
    for (std::size_t i = 0; i < texts.size(); ++i)
        file += fmt::format("Dialogue: 0:00:{:02}.00,0:00:{:02}.90,Main,Ann,{}\n", i, i, texts[i]);
    return file;
}

TEST(Cues, BreaksDashesAndLabelsAreNoWords) {
    EXPECT_THAT(read({"Close the window\\Nbefore you go."}), ElementsAre("Close the window before you go."));
    EXPECT_THAT(read({"Who did it? -My son."}), ElementsAre("Who did it?\nMy son."));
    EXPECT_THAT(read({"MAN: Hold on\nWOMAN 2 (off): I am"}),
                ElementsAre("MAN\nHold on\nWOMAN 2 (off)\nI am"));
    EXPECT_THAT(read({"I said it to\nJohn: he knows."}), ElementsAre("I said it to John: he knows."));
    const std::vector<std::string> cues{"It is late.\\NGo home. - Why?", "Ann: -5 is cold\nBob: it is"};
    EXPECT_EQ(translated("a.srt", subRip(cues)), subRip({upperCase(cues[0]), "Ann: -5 IS COLD\nBob: IT IS"}));
}

TEST(Cues, ARoleIsTranslatedAndANameIsNot) {
    EXPECT_EQ(translated("a.srt", subRip({"ROSE (softly): Hello.", "MAN: Come."}), always("x")),
              subRip({"ROSE x: x", "x: x"}));
    EXPECT_THAT(textsOf(Document(subRip({"MULHER: Venha."}), "a.srt", {.language = "pt"})),
                ElementsAre("MULHER\nVenha."));
    EXPECT_THAT(read({"<font color=red>I never did</font>\n<font color=blue>nor did I</font>"}),
                ElementsAre("I never did\nnor did I"));
}

TEST(Cues, DotsThatCarryASentenceOverStayWithTheirCues) {
    const std::vector<std::string> cues{"<i>If you go there...</i>", "…you will see."};
    EXPECT_THAT(read(cues), ElementsAre("If you go there you will see."));
    EXPECT_EQ(translated("a.srt", subRip(cues), always("Wenn du gehst, siehst du.")),
              subRip({"<i>Wenn du gehst...</i>", "…siehst du."}));
    EXPECT_THAT(read({"Well...", "No."}), ElementsAre("Well...", "No."));
}

TEST(Cues, ALongPauseEndsASentence) {
    EXPECT_THAT(read({"I have to go", "the bus is here"}, 1), ElementsAre("I have to go the bus is here"));
    EXPECT_THAT(read({"I have to go", "the bus is here"}, 20),
                ElementsAre("I have to go", "the bus is here"));
}

TEST(Cues, TextAfterABlankLineIsTranslatedOrReported) {
    EXPECT_THAT(read({"\nFirst.", "Second.\n\nThird."}), ElementsAre("First. Second. Third."));
    const auto noticesOf = [](const std::string& rest) {
        return translatedBy(inCapitals,
                            Document("WEBVTT\n\n00:01.000 --> 00:02.000\nOne.\n\n" + rest, "a.vtt"))
            .notices;
    };
    EXPECT_THAT(noticesOf("Stray.\n"), Contains(HasSubstr("outside its cues")));
    EXPECT_THAT(noticesOf("NOTE\nA note.\n\nname\n00:03.000 --> 00:04.000\nTwo.\n"), ::testing::IsEmpty());
}

TEST(Cues, ARollingLineIsTranslatedOnce) {
    const std::vector<std::string> cues{"a b", "a b\nc d", "c d\ne f", "e f"};
    EXPECT_THAT(read(cues), ElementsAre("a b", "c d", "e f"));
    EXPECT_EQ(translated("a.srt", subRip(cues), backwards), subRip({"b a", "b a\nd c", "d c\nf e", "f e"}));
}

TEST(Cues, LinesStayWithinTheSourcesLongestOrTheUsualWidth) {
    const std::string text = "one two three four five six seven eight nine ten";
    EXPECT_EQ(translated("a.srt", subRip({"<i>Count.</i>"}), always(text)),
              subRip({"<i>one two three four five\nsix seven eight nine ten</i>"}));
    EXPECT_EQ(translated("a.srt", subRip({text + " more."}), always(text)), subRip({text}));
    EXPECT_EQ(translated("a.srt", subRip({"Who? -Me."}), always("a long answer of some words.")),
              subRip({"a long answer of some words.\n-a long answer of some words."}));
    std::mt19937 random(3);
    for (int round = 0; round < 200; ++round) {
        std::string words;
        for (auto count = 2 + random() % 25; count > 0; --count)
            words += std::string(1 + random() % 14, 'x') + " ";
        const std::string result =
            translated("a.srt", subRip({"- First line\nand second."}), always(std::string(trimmed(words))));
        for (const TextSpan& line : splitLines(result)) ASSERT_LE(line.size(), 42) << result;
        ASSERT_EQ(std::ranges::count(result, 'x'), std::ranges::count(words, 'x'));
    }
}

TEST(SubStation, OnlyTheTextOfDialoguesChanges) {
    EXPECT_EQ(translated("a.ssa", subStation({R"({\an8}Well, {\i1}run{\i0} now!{a note})",
                                              R"({\p1}m 0 0 l 9 9)", R"(Go\Nhome\hnow.)"})),
              subStation(
                  {R"({\an8}WELL, {\i1}RUN{\i0} NOW!{a note})", R"({\p1}m 0 0 l 9 9)", R"(GO\NHOME\hNOW.)"}));
    EXPECT_EQ(translated("a.ass", subStation({"Hi."}), always("{x}")), subStation({"(x)"}));
    EXPECT_THAT(textsOf(Document(subStation({"We go", "to town", R"({\pos(1,2)}exit)"}), "nameless")),
                ElementsAre("We go to town", "exit"));
    EXPECT_TRUE(failsSaying([] { Document("[Events]\nDialogue: 0,1", "a.ass"); }, {"line 2"}));
    EXPECT_TRUE(failsSaying([] { Document("Hello", "a.ass"); }, {"[Events]"}));
}

}  // namespace
}  // namespace dragoman::testing
