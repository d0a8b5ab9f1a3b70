#include <gmock/gmock.h>

#include "engine/bitext/parallel_text.h"
#include "tests/support/fixtures.h"

namespace dragoman::testing {
namespace {

using Strings = std::vector<std::string>;

class References : public ::testing::Test {
protected:
    ParallelText read(const std::string& name, const std::string& content,
                      const Direction& direction = {"en", "de"}) const {
        writeFile(scratch / name, content);
        return readReferences(scratch / name, direction);
    }

    ScratchFolder scratch;
};

TEST_F(References, AsLinesKeepTheirEmptyOnes) {
    EXPECT_EQ(read("de.txt", "\xEF\xBB\xBFSchön.\r\n\r\nJa.").references, (Strings{"Schön.", "", "Ja."}));
    EXPECT_EQ(aligned(read("de.txt", "a\rb\r \r\r"), "de.txt", {"x", "y"}, "en.txt").references,
              (Strings{"a", "b"}));
    EXPECT_EQ(read("de.txt", "Sch\xF6n.\n").references, Strings{"Schön."});
    EXPECT_TRUE(failsSaying([&] { read("de.txt", "\n\n"); }, {"de.txt", "no references"}));
    EXPECT_TRUE(failsSaying(
        [&] {
            aligned(read("de.txt", "a\nb\n"), "de.txt", {"a", "b", "c"}, "en.txt");
        },
        {"en.txt", "de.txt", "3 and 2"}));
}

TEST_F(References, AsTsvKeepQuotesAndFollowTheirHeader) {
    const ParallelText corpus =
        read("a.tsv", "\"Stop,\t\"Halt,\nhe said.\"\tsagte er.\"\n\n\"Go.\"\t\"Geh.\"\n");
    EXPECT_EQ(corpus.sources, (Strings{"\"Stop,", "he said.\"", "\"Go.\""}));
    EXPECT_EQ(read("a.TSV", "\"Say \"\"hi\"\", please\"\tBitte\r\n").sources, Strings{"Say \"hi\", please"});
    const ParallelText headed = read("a.tsv", "Our test set\nid\tGerman\tEnglish\n1\tJa\tYes\n");
    EXPECT_EQ(std::tie(headed.sources, headed.references), std::tuple(Strings{"Yes"}, Strings{"Ja"}));
    EXPECT_EQ(read("a.tsv", "fr\ten\nOui\tYes\n", {}).direction, (Direction{"fr", "en"}));
    EXPECT_TRUE(failsSaying([&] { read("a.tsv", "a\tb\nc\n"); }, {"a.tsv", "line 2", "no tab"}));
    EXPECT_TRUE(failsSaying([&] { read("a.tsv", "1\ta\tb\n"); }, {"3 columns"}));
    EXPECT_TRUE(failsSaying([&] { read("a.tsv", "en\tde\n\"a\tb\"\tc\n"); }, {"line 2", "the header 2"}));
    EXPECT_TRUE(failsSaying([&] { read("a.tsv", "en\tfr\nYes\tOui\n"); }, {"no column for German"}));
    EXPECT_TRUE(failsSaying([&] { aligned(headed, "a.tsv", {"No"}, "en.txt"); }, {"line 1", "a.tsv"}));
}

TEST_F(References, AsTmxLoseTheirCodesAndNameTheirLanguages) {
    const std::string memory = R"(<?xml version="1.0"?><tmx version="1.4"><header srclang="en-US"/><body>
        <tu><tuv xml:lang="DE-de"><seg>Ein <bpt i="1">&lt;b&gt;</bpt>großes<ept i="1">&lt;/b&gt;</ept> <hi>Haus</hi> &amp;
            Hof</seg></tuv><tuv xml:lang="en-US"><seg><![CDATA[A <big> house]]></seg></tuv></tu>
        <tu><tuv xml:lang="en-US"><seg>Alone</seg></tuv></tu></body></tmx>)";
    const ParallelText text = read("a.tmx", memory, {});
    EXPECT_EQ(text.direction, (Direction{"en", "de"}));
    EXPECT_EQ(std::tie(text.sources, text.references),
              std::tuple(Strings{"A <big> house"}, Strings{"Ein großes Haus & Hof"}));
    EXPECT_EQ(read("a.tmx", memory, {"de", "en"}).references, text.sources);
    EXPECT_TRUE(failsSaying([&] { read("a.tmx", memory, {"en", "fr"}); }, {"English into French", "de, en"}));
    EXPECT_TRUE(failsSaying([&] { read("a.tmx", memory.substr(0, 200)); }, {"a.tmx", "not well-formed"}));
    EXPECT_TRUE(failsSaying([&] { read("a.tmx", "<html/>"); }, {"not TMX"}));
}

TEST(ComparedRows, RaiseDoubtsAboutLikelyMistakes) {
    const Strings english{"The weather was very fine all through the week.",
                          "We went to the market together every morning."};
    const auto doubtsOf = [&](const Strings& references) {
        return ParallelText{{"en", "de"}, english, references}.doubts();
    };
    const std::string german = "Das Wetter war die ganze Woche über sehr schön.";
    EXPECT_EQ(doubtsOf({german, "Wir gingen jeden Morgen zusammen auf den Markt."}), Strings{});
    EXPECT_EQ(doubtsOf({"Il a fait très beau pendant toute la semaine.",
                        "Nous allions ensemble au marché tous les matins."}),
              Strings{"The reference looks like French, not German."});
    EXPECT_EQ(doubtsOf({german, " "}), Strings{"The reference is empty in 1 of the rows."});
    EXPECT_THAT(doubtsOf({"a\tb", "c\td"}).at(0), ::testing::HasSubstr(".tsv"));
}

TEST(ComparedRows, AreSentencesOnOneLineAndWithinTheLimits) {
    EXPECT_EQ(sentencesOf("It is a long sentence that an inter-\nnational mail program has wrapped at\nthe "
                          "margin. Here is one more.\n\n12\n",
                          {"en", "de"}),
              (Strings{"It is a long sentence that an international mail program has wrapped at the margin.",
                       "Here is one more."}));
    EXPECT_TRUE(failsSaying([] { ParallelText{{}, {"12", ""}}.requireUsable(); }, {"no words"}));
    EXPECT_TRUE(failsSaying(
        [] {
            ParallelText{{}, Strings(maxComparedRows + 1, "a")}.requireUsable();
        },
        {"100001 rows"}));
    EXPECT_TRUE(failsSaying(
        [] {
            ParallelText{{}, {"a", std::string(maxComparedRowLength + 1, 'a')}}.requireUsable();
        },
        {"line 2"}));
}

}  // namespace

}  // namespace dragoman::testing
