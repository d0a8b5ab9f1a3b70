#include "engine/documents/markup/markup_tree.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"
#include "tests/documents/document_fixture.h"

namespace dragoman::testing {
namespace {

std::string html(const std::string& markup, const SentenceRule& rule = backwards) {
    return translated("a.html", markup, rule);
}

/// Links are given as pairs of words.
SentenceRule giving(const std::string& text, const std::vector<std::pair<std::string, std::string>>& pairs) {
    return [=](const std::string& source) {
        MadeUpSentence sentence{text};
        for (const auto& [from, to] : pairs)
            sentence.links.push_back({TextSpan{0, from.size()}.shifted(source.find(from)),
                                      TextSpan{0, to.size()}.shifted(text.find(to))});
        return sentence;
    };
}

TEST(OutputConstraint, MarksFollowTheirWords) {
    EXPECT_EQ(html("One <b>two three</b> four <i>five</i>."), "<i>five</i> four <b>three two</b> One.");
    EXPECT_EQ(html("<b>One <i>two</i></b> three."), "three <b><i>two</i> One</b>.");
    EXPECT_EQ(html("<b>One two. Three</b> four."), "<b>two One. </b>four <b>Three</b>.");
}

TEST(OutputConstraint, ALinkStaysInOnePieceAndBoldMayPart) {
    const SentenceRule parted =
        giving("Er schaltet das Licht aus.",
               {{"He", "Er"}, {"turns", "schaltet"}, {"the", "das"}, {"light", "Licht"}, {"off", "aus"}});
    EXPECT_EQ(html("He <b>turns off</b> the light.", parted), "Er <b>schaltet</b> das Licht <b>aus</b>.");
    EXPECT_EQ(html("He <a>turns off</a> the light.", parted), "Er <a>schaltet</a> das Licht aus.");
    EXPECT_EQ(html("One <a>two. Three</a> four."), "<a>two One. four Three</a>.");
}

TEST(OutputConstraint, ACopiedNameOrNumberOutweighsAWrongLink) {
    const SentenceRule astray =
        giving("Gestern traf die Ada 12 Leute.",
               {{"met", "traf"}, {"Ada", "die"}, {"people", "Ada"}, {"yesterday", "Gestern"}});
    EXPECT_EQ(html("<b>Ada</b> met <i>12</i> people yesterday.", astray),
              "Gestern traf die <b>Ada</b> <i>12</i> Leute.");
}

TEST(OutputConstraint, AWordThatWentIntoACompoundKeepsItsLink) {
    EXPECT_EQ(html("Open the help <a>page</a> now.",
                   giving("Hilfeseite jetzt öffnen.",
                          {{"help", "Hilfes"}, {"page", "eite"}, {"now", "jetzt"}, {"Open", "öffnen"}})),
              "<a>Hilfeseite</a> jetzt öffnen.");
}

TEST(OutputConstraint, WithNoLinksTheOrderIsTakenToStay) {
    EXPECT_EQ(html("We <b>like</b> cats.", always("Wir mögen Katzen.")), "Wir <b>mögen</b> Katzen.");
}

TEST(OutputConstraint, MarksWithinAWordStayOnTheirLetters) {
    EXPECT_EQ(html("Less CO<sub>2</sub> now."), "now CO<sub>2</sub> Less.");
    EXPECT_EQ(html("<big>T</big>here we go.",
                   giving("Da gehen wir.", {{"There", "Da"}, {"go", "gehen"}, {"we", "wir"}})),
              "<big>D</big>a gehen wir.");
}

TEST(OutputConstraint, ObjectsAreThereOnceWhateverTheModelDoes) {
    const std::string source = "Use <code>a</code> or <code>b</code> here.";
    EXPECT_EQ(html(source), "here <code>b</code> or <code>a</code> Use.");
    EXPECT_EQ(html(source, always("Nimm {2} und {2} ")), "Nimm <code>b</code> und  <code>a</code>");
    EXPECT_EQ(html("Fill {1} with <code>x</code> now."), "now <code>x</code> with {1} Fill.");
}

TEST(OutputConstraint, ANoteStaysAfterItsWordAndABreakInItsPlace) {
    EXPECT_EQ(html("One two<sup>1</sup> three four.<sup>2</sup>"),
              "four three two<sup>1</sup> One.<sup>2</sup>");
    EXPECT_EQ(html("One two<br>six ten."), "ten six<br>two One.");
    EXPECT_EQ(html("One two<br>Six ten."), "two One<br>ten Six.");
    EXPECT_EQ(html("One <sup>1</sup> two", inCapitals), "ONE <sup>1</sup> TWO");
}

TEST(OutputConstraint, ScriptsWithoutSpacesTakeMarksByLetter) {
    const SentenceRule chinese = giving("我喜欢猫。", {{"We", "我"}, {"like", "喜欢"}, {"cats", "猫"}});
    EXPECT_EQ(html("We <b>like</b> cats.", chinese), "我<b>喜欢</b>猫。");
}

std::string randomMarkup(std::mt19937& random, int depth, int& links) {
    const std::vector<std::string> words{"alpha", "Beta",  "gamma,",         "delta.",       "Go!",     "12",
                                         "(so)",  "<br/>", "<code>c</code>", "<sup>1</sup>", "<!--c-->"};
    std::string markup;
    for (auto count = 1 + random() % 5; count > 0; --count) {
        const auto kind = depth > 2 ? 9 : random() % 9;
        if (kind == 0) {
            const std::string tag = "<q id=\"" + std::to_string(++links) + "\">";
            markup += tag + randomMarkup(random, depth + 1, links) + "</q>";
        } else {
            markup += kind == 1 ? "<b>" + randomMarkup(random, depth + 1, links) + "</b>"
                                : words[random() % words.size()];
        }
        markup += random() % 5 > 0 ? " " : "";
    }
    return markup;
}

/// Words in any order, some lost and some doubled, with links that may be wrong.
MadeUpSentence garbled(const std::string& source, std::mt19937& random) {
    std::vector<TextSpan> words = wordsOf(source);
    std::ranges::shuffle(words, random);
    MadeUpSentence sentence;
    for (const TextSpan& word : words) {
        for (auto copies = random() % 3; copies > 0; --copies) {
            const bool isObject = characterBefore(source, word.begin) == '{';
            const std::size_t begin = sentence.text.size();
            sentence.text += isObject ? TextSpan{word.begin - 1, word.end + 1}.in(source) : word.in(source);
            if (random() % 4 > 0)
                sentence.links.push_back(
                    {random() % 4 > 0 ? word : words.front(), {begin, sentence.text.size()}});
            sentence.text += random() % 6 > 0 ? " " : ", ";
        }
    }
    return sentence;
}

std::size_t occurrences(const std::string& text, const std::string& part) {
    return (text.size() - replaced(text, part, "").size()) / part.size();
}

TEST(OutputConstraint, AnyTranslationIsWellNestedAndHasEachLinkAndInsetOnce) {
    std::mt19937 random(5);
    for (int round = 0; round < 3000; ++round) {
        int links = 0;
        const std::string source = "<p>" + randomMarkup(random, 0, links) + "</p>";
        const std::string result =
            html(source, [&](const std::string& sentence) { return garbled(sentence, random); });
        SCOPED_TRACE(source);
        SCOPED_TRACE(result);
        ASSERT_NO_THROW(readXml(result));
        for (int link = 1; link <= links; ++link)
            ASSERT_EQ(occurrences(result, "id=\"" + std::to_string(link) + "\""), 1);
        for (const char* inlineObject : {"<br/>", "<code>", "<sup>", "<!--c-->"})
            ASSERT_EQ(occurrences(result, inlineObject), occurrences(source, inlineObject));
    }
}

}  // namespace
}  // namespace dragoman::testing
