#include "engine/documents/filters/messages/gettext_file.h"
#include "tests/documents/document_fixture.h"

namespace dragoman::testing {
namespace {

const std::string blankHeader =
    "msgid \"\"\nmsgstr \"\"\n\"Language: \\n\"\n\"Content-Type: text/plain; "
    "charset=CHARSET\\n\"\n\"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\\n\"\n\n";

TEST(Gettext, FillsOnlyEmptyMessagesAndMarksThem) {
    EXPECT_EQ(
        translated("a.po",
                   "#: a.c:1\n#| msgid \"old\"\nmsgctxt \"menu\"\nmsgid \"Save &as \\\"x\\\"\\n\"\nmsgstr "
                   "\"\"\n\nmsgid \"Done\"\nmsgstr \"Fertig\"\n\n"
                   "#, c-format\nmsgid \"_Open %s\"\nmsgstr \"\"\n\n#~ msgid \"Gone\"\n#~ msgstr \"\"\n"),
        "#: a.c:1\n#, fuzzy\n#| msgid \"old\"\nmsgctxt \"menu\"\nmsgid \"Save &as \\\"x\\\"\\n\"\nmsgstr "
        "\"SAVE &AS \\\"X\\\"\\n\"\n\nmsgid \"Done\"\nmsgstr \"Fertig\"\n\n"
        "#, fuzzy, c-format\nmsgid \"_Open %s\"\nmsgstr \"_OPEN %s\"\n\n#~ msgid \"Gone\"\n#~ msgstr \"\"\n");
}

TEST(Gettext, PlaceholdersThatChangePlacesAreNumberedOrLeftAlone) {
    const std::string message = "msgid \"Copy %s onto %-3d now\"\nmsgstr \"\"\n";
    EXPECT_THAT(translated("a.po", "#, c-format\n" + message, backwards),
                HasSubstr("msgstr \"now %2$-3d onto %1$s Copy\""));
    const MadeUpDocument python = translatedBy(backwards, Document("#, python-format\n" + message, "a.po"));
    EXPECT_EQ(python.bytes, "#, python-format\n" + message);
    EXPECT_THAT(python.notices, Contains(HasSubstr("1 of its messages stay empty")));
    EXPECT_THAT(translated("a.po", "#, c-format\nmsgid \"Half of %s\"\nmsgstr \"\"\n", always("50 % von %s")),
                HasSubstr("msgstr \"\"\n"));
}

TEST(Gettext, ChoicesAndTagsKeepTheirSyntax) {
    EXPECT_THAT(translated("a.po",
                           "msgid \"{n, plural, =0 {none} one {# car} other {# cars of {who}}} and <a "
                           "href='%(url)s'>here</a>\"\nmsgstr \"\"\n"),
                HasSubstr("msgstr \"{n, plural, =0 {NONE} one {# CAR} other {# CARS OF {who}}} AND <a "
                          "href='%(url)s'>HERE</a>\""));
    EXPECT_THAT(
        translated("a.po", "msgid \"car\"\nmsgid_plural \"cars\"\nmsgstr[0] \"Auto\"\nmsgstr[1] \"\"\n"),
        HasSubstr("msgstr[0] \"Auto\"\nmsgstr[1] \"CARS\""));
}

TEST(Gettext, EachLanguageGetsPluralsThatGettextAccepts) {
    const ScratchFolder scratch;
    const std::string source =
        blankHeader +
        "#, c-format\nmsgid \"one file\"\nmsgid_plural \"%d files\"\nmsgstr[0] \"\"\nmsgstr[1] \"\"\n";
    for (const char* language :
         {"de", "fr", "ja", "ru", "cs", "pl", "ro", "lt", "lv", "is", "sl", "ga", "ar", "pt-BR"}) {
        writeFile(scratch / "a.po", translated("a.pot", source, inCapitals, into(language)));
        EXPECT_NO_THROW(runIn(scratch.path(), "msgfmt -c --use-fuzzy a.po 2>/dev/null")) << language;
    }
    EXPECT_THAT(contentOf(scratch / "a.po"),
                HasSubstr("\"Language: pt_BR\\n\"\n\"Content-Type: text/plain; charset=UTF-8"));
    EXPECT_THAT(translated("a.po", source, inCapitals, into("de")),
                HasSubstr("msgstr[0] \"ONE FILE\"\nmsgstr[1] \"%d FILES\"\n"));
    EXPECT_THAT(translated("a.po", source, inCapitals, into("ru")),
                HasSubstr("msgstr[0] \"%d FILES\"\nmsgstr[1] \"%d FILES\"\nmsgstr[2]"));
}

TEST(Gettext, SaysWhenItsTranslationsAreInAnotherLanguage) {
    const Document document(
        "msgid \"\"\nmsgstr \"Language: fr\\n\"\n\nmsgid \"Yes\"\nmsgstr \"Oui\"\n\nmsgid \"No\"\nmsgstr "
        "\"\"\n",
        "a.po");
    EXPECT_EQ(document.declared().to, "fr");
    EXPECT_THAT(translatedBy(inCapitals, document, into("de")).notices, Contains(HasSubstr("in French")));
}

std::string version1(const std::string& units, const std::string& target = {}) {
    return R"(<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file source-language="en")" +
           target + "><body>" + units + "</body></file></xliff>";
}

const std::string review = R"( state="needs-review-translation" state-qualifier="mt-suggestion")";

TEST(Xliff, FillsOnlyEmptyTargetsWithTheirCodes) {
    const std::string kept =
        R"(<trans-unit translate="no"><source>Name</source></trans-unit><trans-unit><source>Yes</source><target>Ja</target></trans-unit>)";
    const std::string source =
        R"(<source>One <g id="1">two</g> <x id="2"/> <bpt id="3">{\b</bpt>six ten<ept id="3">}</ept> end.</source>)";
    EXPECT_EQ(
        translated("a.xlf", version1(kept + "<trans-unit>\n " + source + "<note>Stays</note></trans-unit>"),
                   backwards, into("de")),
        version1(
            kept + "<trans-unit>\n " + source + "\n <target" + review +
                R"(>end <bpt id="3">{\b</bpt>ten six<ept id="3">}</ept> <x id="2"/> <g id="1">two</g> One.</target><note>Stays</note></trans-unit>)",
            R"( target-language="de")"));
}

TEST(Xliff, FillsTheEmptySegmentsOfAUnit) {
    const std::string source =
        R"(<trans-unit><source/><seg-source><mrk mtype="seg" mid="1">Yes</mrk><mrk mtype="seg" mid="2">No</mrk></seg-source>)";
    EXPECT_EQ(
        translated(
            "a.xlf",
            version1(
                source +
                R"(<target><mrk mtype="seg" mid="1">Ja</mrk><mrk mtype="seg" mid="2"/></target></trans-unit>)")),
        version1(
            source +
            R"(<target state="needs-review-translation"><mrk mtype="seg" mid="1">Ja</mrk><mrk mtype="seg" mid="2">NO</mrk></target></trans-unit>)"));
}

TEST(Xliff, AChoiceMayHoldCodesAndTags) {
    EXPECT_THAT(translated("a.xlf", version1("<trans-unit><source>{N, plural, one {<x id='1'/> car} other "
                                             "{&lt;b>cars&lt;/b>}}</source></trans-unit>")),
                HasSubstr(">{N, plural, one {<x id='1'/> CAR} other {&lt;b&gt;CARS&lt;/b&gt;}}</target>"));
}

TEST(Xliff, Version2MarksItsSegments) {
    const std::string source =
        R"(<source>One <pc id="1">two</pc> <mrk id="m" translate="no">Ada</mrk> goes</source>)";
    EXPECT_EQ(
        translated("a.xlf",
                   R"(<xliff version="2.0" srcLang="en"><file><unit><segment>)" + source +
                       "<target/></segment></unit></file></xliff>",
                   backwards, into("fr")),
        R"(<xliff version="2.0" srcLang="en" trgLang="fr"><file><unit><segment state="translated" subState="dragoman:needs-review">)" +
            source +
            R"(<target>goes <mrk id="m" translate="no">Ada</mrk> <pc id="1">two</pc> One</target></segment></unit></file></xliff>)");
}

/// The translations of a PO file of these messages.
std::vector<std::string> filled(const std::vector<std::string>& messages,
                                const SentenceRule& rule = inCapitals) {
    std::string file;
    for (const std::string& message : messages) file += "msgid \"" + message + "\"\nmsgstr \"\"\n\n";
    std::vector<std::string> texts;
    for (const GettextEntry& entry : readGettext(translated("a.po", file, rule)))
        texts.push_back(entry.translations.at(0).text);
    return texts;
}

TEST(Gettext, AnUnderscoreIsAnAccessKeyUnlessItIsInAName) {
    using ::testing::ElementsAre;
    EXPECT_THAT(filled({"E_xit", "Bad file_name", "Set max_depth", "MAX_SIZE"}),
                ElementsAre("_EXIT", "BAD file_name", "SET max_depth", "MAX_SIZE"));
    EXPECT_THAT(filled({"_Open", "Zoom o_ut", "Bad user_id"}),
                ElementsAre("_OPEN", "_ZOOM OUT", "BAD user_id"));
    EXPECT_THAT(filled({"&Open"}, always("開く...")), ElementsAre("開く(&O)..."));
}

TEST(Gettext, PatternsOfDatesAreCopied) {
    const std::vector<std::string> patterns{"MMM d, yyyy", "h:mm AP", "EEEE 'at' HH:mm",
                                            "yyyyMMdd",    "F j, Y",  "%b %e, %Y"};
    EXPECT_EQ(filled(patterns, always("spoilt")), patterns);
    EXPECT_THAT(filled({"Do", "My day", "Use dd/mm/yyyy"}),
                ::testing::ElementsAre("DO", "MY DAY", "USE dd/mm/yyyy"));
}

TEST(Gettext, TheMarksOfPo4aStayAroundTheirWords) {
    EXPECT_THAT(filled({"use B<--all> on I<old files> now"}, backwards),
                ::testing::ElementsAre("now I<files old> on B<--all> use"));
    EXPECT_THAT(filled({"see B<ls>(1), C<< a->b >> and E<lt>xE<gt>"}),
                ::testing::ElementsAre("SEE B<ls>(1), C<< a->b >> AND E<lt>XE<gt>"));
}

TEST(Gettext, AStringMayFollowOnTheNextLine) {
    EXPECT_EQ(translated("a.po", "msgid\n\"a \" \"b\" # note\nmsgstr\n\"\"\n"),
              "#, fuzzy\nmsgid\n\"a \" \"b\" # note\nmsgstr \"A B\"\n");
    EXPECT_TRUE(failsSaying([] { Document("msgid\nmsgstr \"\"\n", "a.po"); }, {"line 2"}));
}

MadeUpDocument unitOf(const std::string& content, const SentenceRule& rule) {
    return translatedBy(rule, Document("<xliff version='1.2'><file><body><trans-unit>" + content +
                                           "</trans-unit></body></file></xliff>",
                                       "a.xlf"));
}

TEST(Xliff, ACopyOfTheSourceIsFilledOnlyIfItIsMarkedAsNew) {
    EXPECT_THAT(unitOf("<source>a b c</source><target state='new'>a b c</target>", inCapitals).bytes,
                HasSubstr(">A B C</target>"));
    for (const char* target : {"<target state='new'>mine</target>", "<target state='final'>a b c</target>"})
        EXPECT_THAT(unitOf(std::string("<source>a b c</source>") + target, inCapitals).bytes,
                    HasSubstr(target));
    EXPECT_THAT(unitOf("<source>a b c</source><target>a b c</target>", inCapitals).notices,
                Contains(HasSubstr("only copy")));
}

TEST(Xliff, AngularsPairsAndApplesPlaceholdersSurvive) {
    EXPECT_THAT(
        unitOf("<source>read <x id='START_LINK_1'/>our terms<x id='CLOSE_LINK'/> first</source>", backwards)
            .bytes,
        HasSubstr(">first <x id='START_LINK_1'/>terms our<x id='CLOSE_LINK'/> read</target>"));
    EXPECT_THAT(unitOf("<source>%#@items@ in ^[%lld box](inflect: true)</source>", inCapitals).bytes,
                HasSubstr(">%#@items@ IN ^[%lld BOX](inflect: true)</target>"));
    EXPECT_THAT(unitOf("<source>%#@a@ of %#@b@</source>", backwards).bytes,
                HasSubstr(">%2$#@b@ of %1$#@a@</target>"));
}

TEST(Gettext, MarkdownAndDoubledAmpersandsSurvive) {
    EXPECT_THAT(filled({"read **new rules** and [our terms]({{url}}) now"}, backwards),
                ::testing::ElementsAre("now [terms our]({{url}}) and **rules new** read"));
    EXPECT_THAT(filled({"Find && &Replace", "2*a*b"}), ::testing::ElementsAre("&FIND && REPLACE", "2*A*B"));
}

}  // namespace
}  // namespace dragoman::testing
