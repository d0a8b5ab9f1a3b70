#include "engine/text/encodings.h"
#include "tests/documents/document_fixture.h"

namespace dragoman::testing {
namespace {

TEST(Html, TranslatesWhatAReaderSeesAndLeavesTheRest) {
    EXPECT_EQ(
        translated("a.html",
                   "<title>A page</title><meta name=description content='Some words'><style>p { color: red "
                   "}</style>\n"
                   "<script>if (a<b) say('<p>hello')</script><p title=Hint>Run <code>make all</code> in "
                   "<span translate=no>Old Town</span>\n"
                   "<p class='x notranslate'>Stays <b translate=yes>goes</b><pre>int a = 1;</pre><img "
                   "alt=\"A &quot;cat&quot;\" src=a.png>"
                   "<ul><li>One<li>Two &amp; caf&eacute;&nbsp;!</ul><select><option>Red</select>"),
        "<title>A PAGE</title><meta name=description content=\"SOME WORDS\"><style>p { color: red }</style>\n"
        "<script>if (a<b) say('<p>hello')</script><p title=\"HINT\">RUN <code>make all</code> IN <span "
        "translate=no>Old Town</span>\n"
        "<p class='x notranslate'>Stays <b translate=yes>GOES</b><pre>int a = 1;</pre><img alt=\"A "
        "&quot;CAT&quot;\" src=a.png>"
        "<ul><li>ONE<li>TWO &amp; CAFÉ&nbsp;!</ul><select><option value=\"Red\">RED</select>");
}

TEST(Html, KeepsTagsThatDoNotMatch) {
    EXPECT_EQ(translated("a.html", "<p><b>one <i>two</b> three</i> four <u>five</p></div>"),
              "<p><b>ONE <i>TWO</b> THREE</i> FOUR <u>FIVE</p></div>");
}

TEST(Html, ARowOfLinksOrBadgesIsNoSentence) {
    EXPECT_EQ(translated("a.html",
                         "<nav><a>My home</a> <a>About us</a></nav><span>Very new</span><span>Free "
                         "post</span> <i class=material-icons>delete</i>",
                         inCapitals),
              "<nav><a>MY HOME</a> <a>ABOUT US</a></nav><span>VERY NEW</span><span>FREE POST</span> <i "
              "class=material-icons>delete</i>");
    EXPECT_THAT(textsOf(Document("<nav><a>Home</a> <a>About</a></nav><b>New</b><i>Free</i>", "a.html")),
                ::testing::ElementsAre("Home \nAbout", "New\nFree"));
}

TEST(Html, ATranslationIsNeverMarkup) {
    EXPECT_EQ(translated("a.html", "<p title=Word>Word</p>", always("\"><script>&\1")),
              "<p title=\"&quot;&gt;&lt;script&gt;&amp;\uFFFD\">\"&gt;&lt;script&gt;&amp;\uFFFD</p>");
}

TEST(Html, SetsTheLanguageAndTheDirection) {
    EXPECT_EQ(translated("a.html", "<html lang=en><p lang=en-GB dir=ltr>Go <i lang=fr>1</i>", inCapitals,
                         into("ar")),
              "<html lang=\"ar\" dir=\"rtl\"><p lang=\"ar\" dir=\"rtl\">GO <i lang=fr>1</i>");
    EXPECT_EQ(translated("a.html", "<html dir=rtl><p>Go", inCapitals, {{"he", "en"}}),
              "<html dir=\"ltr\" lang=\"en\"><p>GO");
}

TEST(Html, ABilingualResultHasEachIdAndPictureOnce) {
    EXPECT_EQ(translated("a.html", "<h1>See <a id=x><b>this</b></a> <img src=a></h1>", inCapitals,
                         {.isBilingual = true}),
              "<h1>See <b>this</b> <br/>SEE <a id=x><b>THIS</b></a> <img src=a></h1>");
}

TEST(Markdown, KeepsItsSyntax) {
    const std::string source =
        "---\ntitle: a word\nlayout: post\n---\n\n# one *two*\n\n> - [ ] three **four\n>   five** `six` "
        "[seven](a_(b) \"eight\") ![nine](c.png)\n\n"
        "```\nten\n```\n\n    eleven\n\n| a b | c \\| d |\n|---|---|\n| ~~ee~~ | <https://f.org> "
        "|\n\n[label] and [g][label]  \nnext \\* &copy; $x y$ cost $5[^1]\n\n"
        "[label]: http://h.org\n\n[^1]: note\n\n::: box\ninside <kbd>key</kbd>\n:::\n\n$$\nalpha\n$$\n\n<div "
        "title=tip>\nraw\n</div>\n";
    EXPECT_EQ(translated("a.md", source),
              "---\ntitle: A WORD\nlayout: post\n---\n\n# ONE *TWO*\n\n> - [ ] THREE **FOUR FIVE** `six` "
              "[SEVEN](a_(b) \"EIGHT\") ![NINE](c.png)\n\n"
              "```\nten\n```\n\n    eleven\n\n| A B | C \\| D |\n|---|---|\n| ~~EE~~ | <https://f.org> "
              "|\n\n[LABEL][label] AND [G][label]  \nNEXT \\* &copy; $x y$ COST $5[^1]\n\n"
              "[label]: http://h.org\n\n[^1]: NOTE\n\n::: box\nINSIDE "
              "<kbd>key</kbd>\n:::\n\n$$\nalpha\n$$\n\n<div title=\"TIP\">\nRAW\n</div>\n");
}

TEST(Markdown, KeepsAdmonitionsAndDefinitions) {
    EXPECT_EQ(translated("a.md",
                         "!!! warning \"take care\"\n    hot\n\n!!! note\n\n    body\n\nterm\n: "
                         "meaning\n\ntitle\n===\n\n[a]: b.md \"guide\"\n"),
              "!!! warning \"TAKE CARE\"\n    HOT\n\n!!! note\n\n    BODY\n\nTERM\n: "
              "MEANING\n\nTITLE\n===\n\n[a]: b.md \"GUIDE\"\n");
}

TEST(Markdown, ATranslationIsNeverMarkup) {
    EXPECT_EQ(translated("a.md", "May the first", always("1. Mai *so* [a] <b>")),
              "1\\. Mai \\*so\\* \\[a\\] \\<b>");
    EXPECT_EQ(translated("a.md", "Word", always("# eins")), "\\# eins");
    EXPECT_EQ(translated("a.md", "---\ntitle: Word\n---\n", always("a: \"b\"")),
              "---\ntitle: \"a: \\\"b\\\"\"\n---\n");
}

TEST(Markdown, BracketsAfterALabelAreText) {
    EXPECT_EQ(translated("a.md", "[a](see there) [b]( c.md 'tip')\n\n[a]: d\n"),
              "[A][a](SEE THERE) [B]( c.md 'TIP')\n\n[a]: d\n");
}

TEST(Markdown, UsesTagsWhereEmphasisWouldNotRender) {
    EXPECT_EQ(translated("a.md", "We _like_ cats", always("我爱猫")), "我<em>爱</em>猫");
    EXPECT_EQ(translated("a.md", "We **like** cats", always("我爱猫")), "我**爱**猫");
}

TEST(Markdown, LinksFollowAHeadingsNewName) {
    EXPECT_EQ(translated("a.md", "[Go](#first-steps)\n\n## First steps\n", backwards),
              "[Go](#steps-first)\n\n## steps First\n");
}

TEST(Encodings, AreKeptWithTheirLineEnds) {
    for (const char* encoding : {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"})
        EXPECT_EQ(translated("a.txt", *encodedIn(encoding, "\uFEFFcafé.\r\n\r\nzoë\r\n")),
                  *encodedIn(encoding, "\uFEFFCAFÉ.\r\n\r\nZOË\r\n"))
            << encoding;
    EXPECT_EQ(translated("a.txt", *encodedIn("UTF-16LE", "no mark\n")), *encodedIn("UTF-16LE", "NO MARK\n"));
    EXPECT_EQ(translated("a.txt", "caf\xE9.\rtwo.\r"), "CAF\xC9.\rTWO.\r");
    EXPECT_EQ(translated("a.txt", "one.\r\ntwo.\n"), "ONE.\r\nTWO.\n");
}

TEST(Encodings, LegacyOnesAreDetected) {
    const Parts samples{
        {"windows-1251", "Мост был закрыт после сильной бури, и никто не мог проехать в город."},
        {"KOI8-R", "Мост был закрыт после сильной бури, и никто не мог проехать в город."},
        {"Shift_JIS", "嵐のあとで橋が閉鎖されたので、だれも町へ行くことができませんでした。"},
        {"windows-1250",
         "Most został zamknięty po burzy i nikt nie mógł dojechać do miasta przez cały tydzień."},
        {"windows-1252", "That’s all. I’m glad."},
        {"windows-1252", "The naïve gap is 5 µm."},
        {"windows-1252", "Die Brücke wurde nach dem Sturm gesperrt – „für immer“, heißt es größtenteils."}};
    for (const auto& [encoding, text] : samples)
        EXPECT_EQ(textsOf(Document(*encodedIn(encoding, text), "a.txt")), std::vector{text}) << encoding;
    EXPECT_THAT(translatedBy(inCapitals, Document("caf\xE9", "a.txt")).notices,
                Contains(HasSubstr("was read as")));
}

TEST(Encodings, AMixOfUtf8AndAnotherIsRefusedInEitherOrder) {
    EXPECT_TRUE(
        failsSaying([] { Document("Voc\xEA \xE9 bom.\nNão está.\n", "a.txt"); }, {"not UTF-8 on line 1"}));
    EXPECT_TRUE(
        failsSaying([] { Document("Não está.\nVoc\xEA \xE9 bom.\n", "a.txt"); }, {"not UTF-8 on line 2"}));
}

TEST(Encodings, OneThatCannotHoldTheResultGivesWayToUtf8) {
    const std::string page = "<meta charset=iso-8859-1><p>caf\xE9";
    EXPECT_EQ(translated("a.html", page), "<meta charset=iso-8859-1><p>CAF\xC9");
    EXPECT_EQ(translated("a.html", page, always("кафе")), "<meta charset=UTF-8><p>кафе");
    EXPECT_EQ(translated("a.html", "<head></head><p>Cafe", always("Café")),
              "<head><meta charset=\"utf-8\"/></head><p>Café");
    EXPECT_THAT(
        translated("a.xlf",
                   "<?xml version='1.0' "
                   "encoding='ISO-8859-1'?><xliff><file><body><trans-unit><source>caf\xE9</source></"
                   "trans-unit></body></file></xliff>",
                   always("кафе")),
        ::testing::AllOf(HasSubstr("encoding='UTF-8'"), HasSubstr("<source>café"), HasSubstr(">кафе<")));
}

TEST(Subtitles, ASentenceOverCuesIsTranslatedWholeAndSharedBack) {
    EXPECT_EQ(translated("a.srt",
                         "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}One <i>two six</i>\n\n2\n00:00:02,000 --> "
                         "00:00:03,000\nten red cat.\n\n"
                         "3\n00:00:03,000 --> 00:00:04,000\n- Go on\n-Not me\n",
                         backwards),
              "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}cat red ten\n\n2\n00:00:02,000 --> "
              "00:00:03,000\n<i>six two</i> One.\n\n"
              "3\n00:00:03,000 --> 00:00:04,000\n- on Go\n-me Not\n");
}

TEST(Subtitles, ATitleWithNoStopIsNotJoinedToTheNextSentence) {
    std::string cues;
    for (const char* text : {"London, 1984", "Where is my coat, Mr.", "Brown", "JOHN: Here"})
        cues += fmt::format("0:00:01,000 --> 0:00:02,000\n{}\n\n", text);
    EXPECT_THAT(textsOf(Document(cues, "a.srt")),
                ::testing::ElementsAre("London, 1984", "Where is my coat, Mr. Brown", "\n\nHere"));
}

TEST(Subtitles, NoCueIsLeftEmptyAndTagsCloseInEach) {
    const std::string cues =
        "1\n0:00:01,000 --> 0:00:02,000\n<i>Thank\nyou</i>\n\n2\n0:00:02,000 --> 0:00:03,000\n<i>very "
        "much.</i>\n";
    EXPECT_EQ(
        translated("a.srt", cues, always("Danke.")),
        "1\n0:00:01,000 --> 0:00:02,000\n<i>Danke.</i>\n\n2\n0:00:02,000 --> 0:00:03,000\n<i>Danke.</i>\n");
    EXPECT_THAT(translated("a.srt", cues, inCapitals, {.isBilingual = true}),
                HasSubstr("\n<i>very much.</i>\n<i>VERY MUCH.</i>\n"));
}

TEST(Subtitles, WebVttMayHaveNoCues) {
    EXPECT_EQ(translated("a.vtt", "WEBVTT\nlang: en\n", inCapitals, into("de")), "WEBVTT\nlang: de\n");
}

TEST(Subtitles, WebVttKeepsItsExtrasAndTheOrderOfItsTimestamps) {
    EXPECT_EQ(translated("a.vtt",
                         "WEBVTT\nLanguage: en\n\nNOTE stays here\n\nfirst cue\n00:01.000 --> 00:03.000 "
                         "line:0\n<v Ann Lee>One <00:01.500>&amp; two <00:02.000>six ten\n",
                         backwards, into("de")),
              "WEBVTT\nLanguage: de\n\nNOTE stays here\n\nfirst cue\n00:01.000 --> 00:03.000 line:0\n<v Ann "
              "Lee>ten <00:01.500>six <00:02.000>two &amp; One\n");
}

TEST(Markdown, StatementsAndComponentsOfMdxKeepTheirLines) {
    const std::string code =
        "import {\n  a, b\n} from 'c'\n\nexport const meta = {\n  title: 'one',\n\n  x: [1]\n}\n\n{/* "
        "a\nnote */}\n\n";
    EXPECT_EQ(translated("a.mdx", code + "export more goods\n\n<Steps>\n  <Step\n    title=\"first\" on={a > "
                                         "b}>\n    fill it in\n\n    - a name\n\n    ```\n    code\n    "
                                         "```\n  </Step>\n  <Tip>one</Tip>\n  <Tip>two</Tip>\n</Steps>\n"),
              code +
                  "EXPORT MORE GOODS\n\n<Steps>\n  <Step\n    title=\"FIRST\" on={a > b}>\n    FILL IT "
                  "IN\n\n    - A NAME\n\n    ```\n    code\n    ```\n  </Step>\n  <Tip>ONE</Tip>\n  "
                  "<Tip>TWO</Tip>\n</Steps>\n");
    EXPECT_EQ(translated("a.mdx", "see <Icon name={a.b} /> here\n", backwards),
              "here <Icon name={a.b} /> see\n");
    EXPECT_EQ(translated("a.md", "text\n\n    <Steps>\n    code\n"), "TEXT\n\n    <Steps>\n    code\n");
}

TEST(Markdown, TitlesOfCalloutsAndAdmonitionsStayOnTheirLines) {
    EXPECT_EQ(translated("a.md",
                         "> [!tip]- cold nights\n> cover the\n> plants\n\n:::note[read me]\none\n:::\n\n::: "
                         "tip a hint\ntwo\n:::\n\n::: code-group\n:::\n"),
              "> [!tip]- COLD NIGHTS\n> COVER THE PLANTS\n\n:::note[READ ME]\nONE\n:::\n\n::: tip A "
              "HINT\nTWO\n:::\n\n::: code-group\n:::\n");
}

TEST(Markdown, HighlightsFollowTheirWordsAndTagsStay) {
    EXPECT_EQ(translated("a.md", "take ==the *blue* one== now\n", backwards),
              "now ==one *blue* the== take\n");
    EXPECT_EQ(translated("a.md", "if a == b buy #garden/tools #to-do :+1: %%private%% ^id-1\n"),
              "IF A == B BUY #garden/tools #to-do :+1: %%private%% ^id-1\n");
}

TEST(Html, WordsThatAreMarkedWithAThirdLanguageStay) {
    const MadeUpDocument result = translatedBy(
        inCapitals,
        Document(
            R"(<html lang="en"><p>The word <i lang="fr">pain</i> means <b lang="en-GB">bread</b> over there.<p lang="la">sic</p>)",
            "a.html"),
        into("de"));
    EXPECT_EQ(
        result.bytes,
        R"(<html lang="de"><p>THE WORD <i lang="fr">pain</i> MEANS <b lang="de">BREAD</b> OVER THERE.<p lang="la">sic</p>)");
    EXPECT_THAT(result.notices, Contains(HasSubstr("marked as French")));
    EXPECT_EQ(translated("a.html", R"(<div lang="de"><p>The template was made for another language.</div>)"),
              R"(<div lang="de"><p>THE TEMPLATE WAS MADE FOR ANOTHER LANGUAGE.</div>)");
}

TEST(Typography, SpacedLettersAndFixedHyphensAreReadAsWordsAndComeBack) {
    EXPECT_THAT(textsOf(Document("A N N U A L   R E P O R T\n\nA B C D\n\nan e\u2011mail", "a.txt")),
                ::testing::ElementsAre("ANNUAL REPORT", "A B C D", "an e-mail"));
    EXPECT_EQ(translated("a.txt", "N E W   Y E A R\n", always("ANO NOVO")), "A N O   N O V O\n");
    EXPECT_EQ(translated("a.txt", "an e\u2011mail, well-made\n"), "AN E\u2011MAIL, WELL-MADE\n");
    EXPECT_EQ(translated("a.txt", "an e\u2011mail, well-made", always("э-почта, кто-то")),
              "э\u2011почта, кто-то");
}

TEST(Markdown, ObsidiansFieldsLinksAndCommentsKeepTheirKeys) {
    EXPECT_EQ(
        translated(
            "a.md",
            "status:: open\ndue:: soon\n\nsee [[Plan|next steps]] [owner:: me]\n\n%%\nhidden\n\ntoo\n%%\n"),
        "status:: OPEN\ndue:: SOON\n\nSEE [[Plan|NEXT STEPS]] [owner:: ME]\n\n%%\nhidden\n\ntoo\n%%\n");
}

}  // namespace
}  // namespace dragoman::testing
