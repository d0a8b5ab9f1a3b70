#include "engine/text/replacing.h"
#include "tests/documents/document_fixture.h"

namespace dragoman::testing {
namespace {

std::string run(const std::string& text, const std::string& properties = {}) {
    return "<w:r>" + (properties.empty() ? "" : "<w:rPr>" + properties + "</w:rPr>") + "<w:t>" + text +
           "</w:t></w:r>";
}

std::string field(const std::string& instruction, const std::string& result) {
    const auto sign = [](const std::string& type) {
        return "<w:r><w:fldChar w:fldCharType=\"" + type + "\"/></w:r>";
    };
    return sign("begin") + "<w:r><w:instrText>" + instruction + "</w:instrText></w:r>" + sign("separate") +
           result + sign("end");
}

std::string partOf(const std::string& package, const std::string& name) {
    return replaced(Package(package).read(name), " xml:space=\"preserve\"", "");
}

/// The content of one paragraph, translated.
std::string word(const std::string& content, const SentenceRule& rule = backwards,
                 const MadeUpOptions& options = {}) {
    const std::string part = partOf(
        translated("a.docx", wordFile("<w:p>" + content + "</w:p>"), rule, options), "word/document.xml");
    return std::string(TextSpan{part.find("<w:p>") + 5, part.rfind("</w:p>")}.in(part));
}

TEST(Word, RunsThatLookTheSameAreOne) {
    EXPECT_EQ(word(run("On") +
                   "<w:proofErr w:type=\"spellStart\"/><w:r w:rsidR=\"1\"><w:rPr><w:noProof/></w:rPr><w:t>e "
                   "</w:t></w:r>" +
                   run("two", "<w:b/>") + run(" six.")),
              run("six ") + run("two", "<w:b/>") + run(" One."));
}

TEST(Word, FieldsKeepTheirCodesAndMoveWithTheirWords) {
    const std::string page = field("PAGEREF here", run("7"));
    EXPECT_EQ(
        word(run("See ") + field("HYPERLINK \"a b\"", run("this one")) + run(" on ") + page + run(" now.")),
        run("now ") + page + run(" on ") + field("HYPERLINK \"a b\"", run("one this")) + run(" See."));
}

TEST(Word, NotesAndCommentsStayWithTheirWordsAndDeletionsUntranslated) {
    const std::string note = "<w:r><w:footnoteReference w:id=\"2\"/></w:r>";
    const std::string deleted = "<w:del w:id=\"3\"><w:r><w:delText>old words</w:delText></w:r></w:del>";
    const std::string start = "<w:commentRangeStart w:id=\"1\"/>";
    const std::string end = "<w:commentRangeEnd w:id=\"1\"/>";
    EXPECT_EQ(
        word(run("One") + note + run(" ") + start + run("two six") + end + run(" ten") + deleted +
             run(" red.")),
        run("red ten") + deleted + run(" ") + start + run("six two") + end + run(" One") + note + run("."));
}

TEST(Word, ABookmarkAtTheStartOfASentenceKeepsAllItsWords) {
    const std::string start = "<w:bookmarkStart w:id=\"1\"/>";
    const std::string end = "<w:bookmarkEnd w:id=\"1\"/>";
    const SentenceRule french = [](const std::string&) {
        return MadeUpSentence{"voiture rouge ici",
                              {{{4, 7}, {0, 7}}, {{0, 3}, {8, 13}}, {{8, 12}, {14, 17}}}};
    };
    EXPECT_EQ(word(start + run("red car") + end + run(" here"), french),
              start + run("voiture rouge") + end + run(" ici"));
}

TEST(Word, ATextBoxIsTranslatedAndCodeIsNot) {
    const auto box = [](const std::string& text) {
        return "<w:r><w:pict><w:txbxContent><w:p>" + run(text) + "</w:p></w:txbxContent></w:pict></w:r>";
    };
    const std::string code = run("make all", "<w:rStyle w:val=\"VerbatimChar\"/>");
    EXPECT_EQ(word(box("inner") + run("run ") + code, inCapitals), box("INNER") + run("RUN ") + code);
}

TEST(Word, SetsTheLanguageAndTheDirectionInTheOrderOfTheSchema) {
    const std::string source =
        "<w:pPr><w:keepNext/><w:jc w:val=\"center\"/></w:pPr>" + run("go", "<w:b/><w:lang w:val=\"en-US\"/>");
    EXPECT_THAT(word(source, inCapitals, into("de")),
                HasSubstr(run("GO", "<w:b/><w:lang w:val=\"de-DE\"/>")));
    EXPECT_EQ(word(source, always("לך"), into("he")),
              "<w:pPr><w:keepNext/><w:bidi/><w:jc w:val=\"center\"/></w:pPr>" +
                  run("לך", "<w:b/><w:bCs/><w:rtl/><w:lang w:val=\"en-US\" w:bidi=\"he-IL\"/>"));
    EXPECT_EQ(word("<w:pPr><w:bidi/></w:pPr>" + run("go", "<w:rtl/>"), inCapitals, {{"ar", "en"}}),
              "<w:pPr></w:pPr><w:r><w:rPr></w:rPr><w:t>GO</w:t></w:r>");
}

TEST(Word, ABilingualParagraphHasItsNoteOnceAndItsPowerTwice) {
    const std::string power = run("2", "<w:vertAlign w:val=\"superscript\"/>");
    EXPECT_EQ(word(run("mc") + power, inCapitals, {.isBilingual = true}),
              run("mc") + power + "<w:r><w:br/></w:r>" + run("MC") + power);
    const std::string note = "<w:r><w:footnoteReference w:id=\"2\"/></w:r>";
    EXPECT_EQ(word(run("go") + note, inCapitals, {.isBilingual = true}),
              run("go") + "<w:r><w:br/></w:r>" + run("GO") + note);
}

TEST(Word, ThePrefixOfItsNamespaceDoesNotMatter) {
    const auto part = [](const std::string& text) {
        return R"(<n:document xmlns:n="http://purl.oclc.org/ooxml/wordprocessingml/main"><n:p><n:r><n:t>)" +
               text + "</n:t></n:r></n:p></n:document>";
    };
    EXPECT_EQ(partOf(translated("a.docx", Package::of({{"[Content_Types].xml", "<a/>"},
                                                       {"word/document.xml", part("go")}})),
                     "word/document.xml"),
              part("GO"));
}

TEST(Slides, TranslatesNotesChartsAndDescriptionsButNoPrompts) {
    const auto part = [](const std::string& content) {
        return R"(<p:x xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart">)" +
               content + "</p:x>";
    };
    const auto shape = [](const std::string& type, const std::string& text) {
        return "<p:sp><p:ph type=\"" + type + "\"/><a:p><a:r><a:t>" + text + "</a:t></a:r></a:p></p:sp>";
    };
    const std::string file = Package::of(
        {{"[Content_Types].xml", "<a/>"},
         {"ppt/presentation.xml", "<a/>"},
         {"ppt/slides/slide10.xml", part(shape("title", "Tenth"))},
         {"ppt/slides/slide2.xml", part(R"(<p:cNvPr name="Picture" descr="A cat"/>)")},
         {"ppt/notesSlides/notesSlide1.xml", part(shape("body", "Say this"))},
         {"ppt/charts/chart1.xml", part("<c:f>Sheet1!A1</c:f><c:strCache><c:v>Sales</c:v></c:strCache>")},
         {"ppt/slideMasters/slideMaster1.xml", part(shape("title", "Click here") + shape("ftr", "Footer"))}});
    EXPECT_THAT(textsOf(Document(file, "a.pptx")),
                ::testing::ElementsAre("A cat", "Tenth", "Sales", "Say this", "Footer"));
}

std::string sheetPart(const std::string& content) {
    return R"(<x xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">)" + content + "</x>";
}

std::string strings(const std::vector<std::string>& texts) {
    std::string items;
    for (const std::string& text : texts) items += "<si><t>" + escapedContent(text) + "</t></si>";
    return sheetPart(items);
}

Document workbook(const std::vector<std::string>& texts, const std::string& sheet,
                  const std::string& table = {}) {
    return {Package::of({{"[Content_Types].xml", "<a/>"},
                         {"xl/workbook.xml", sheetPart("")},
                         {"xl/tables/table1.xml", sheetPart(table)},
                         {"xl/sharedStrings.xml", strings(texts)},
                         {"xl/worksheets/sheet1.xml", sheetPart(sheet)}}),
            "a.xlsx"};
}

TEST(Workbook, TextsThatFormulasNameStay) {
    const MadeUpDocument result = translatedBy(
        inCapitals,
        workbook(
            {"yes", "Unit price", "red apple", "high", "free text"},
            R"(<c><f>COUNTIF(A:A,"Yes")+SUM(T[Unit price])+COUNTIF(B:B,"*apple")</f></c><dataValidation><formula1>"low,high"</formula1></dataValidation>)"));
    EXPECT_EQ(partOf(result.bytes, "xl/sharedStrings.xml"),
              strings({"yes", "Unit price", "red apple", "high", "FREE TEXT"}));
    EXPECT_THAT(result.notices, Contains(HasSubstr("4 texts, such as \"yes\", stay untranslated")));
}

TEST(Workbook, CellsThatAFormulaReadsAsMoreThanWordsStay) {
    const std::vector<std::string> texts{"apple", "<>house",   "yyyy",  "May 5, 2024", "true",
                                         "pear",  "red apple", "house", "free"};
    std::string cells;
    for (int i = 0; i < 6; ++i) cells += fmt::format(R"(<c r="D{}" t="s"><v>{}</v></c>)", i + 1, i);
    for (const char* formula :
         {R"(SUMIF(A2:A8,"*"&amp;D1,B2:B8))", "COUNTIF(A:A,$D$2)", "TEXT(45000,'My sheet'!D3)", "E1+D4",
          "IF(D5,1,0)", "VLOOKUP(D6,D1:E9,2,0)", R"(D6&amp;" ")"})
        cells += fmt::format("<c><f>{}</f></c>", formula);
    EXPECT_EQ(
        partOf(translatedBy(inCapitals, workbook(texts, cells)).bytes, "xl/sharedStrings.xml"),
        strings({"apple", "<>house", "yyyy", "May 5, 2024", "true", "PEAR", "red apple", "house", "FREE"}));
}

TEST(Workbook, KeysThatDifferedStillDoAndTablesFollowTheirHeadings) {
    const std::string result =
        translatedBy(always("Preis"),
                     workbook({"Price", "Prize", "price"}, "<c><f>VLOOKUP(A1,B:C,2,0)</f></c>",
                              R"(<tableColumn name="Price"/><tableColumn name="Prize"/>)"))
            .bytes;
    EXPECT_EQ(partOf(result, "xl/sharedStrings.xml"), strings({"Preis", "Preis (Prize)", "Preis"}));
    EXPECT_EQ(partOf(result, "xl/tables/table1.xml"),
              sheetPart(R"x(<tableColumn name="Preis"/><tableColumn name="Preis (Prize)"/>)x"));
}

TEST(Workbook, AColumnOfCodesStaysAndOneOfAnswersDoesNot) {
    std::string cells;
    for (const auto& [index, place] : {std::pair{0, "A1"}, {1, "A2"}, {2, "A3"}, {3, "B2"}, {4, "B3"}})
        cells += fmt::format(R"(<c r="{}" t="s"><v>{}</v></c>)", place, index);
    EXPECT_EQ(partOf(translatedBy(always("x"), workbook({"Country", "IT", "BE", "ON", "OFF"}, cells)).bytes,
                     "xl/sharedStrings.xml"),
              strings({"x", "IT", "BE", "x", "x"}));
}

TEST(Workbook, ANumberThatIsTextStaysIfAFormulaReckonsWithIt) {
    const std::string cells = R"(<c r="A1" t="s"><v>0</v></c><c r="A2" t="s"><v>1</v></c><c><f>A1*2</f></c>)";
    const Document document = workbook({"1,250.50", "88.25"}, cells);
    EXPECT_EQ(textsOf(document), std::vector<std::string>{"88.25"});
}

TEST(Workbook, ATranslationNeverBecomesAFormula) {
    EXPECT_EQ(partOf(translatedBy(always("=SUM(A1)"), workbook({"Total"}, "")).bytes, "xl/sharedStrings.xml"),
              strings({" =SUM(A1)"}));
}

TEST(Workbook, HeadersKeepTheirCodes) {
    const std::string result =
        translatedBy(
            inCapitals,
            workbook(
                {},
                R"(<c t="inlineStr"><is><t>own</t></is></c><oddFooter>&amp;L&amp;"Arial,Bold"you &amp;&amp; me&amp;Rpage &amp;P</oddFooter>)"))
            .bytes;
    EXPECT_EQ(
        partOf(result, "xl/worksheets/sheet1.xml"),
        sheetPart(
            R"(<c t="inlineStr"><is><t>OWN</t></is></c><oddFooter>&amp;L&amp;"Arial,Bold"YOU &amp;&amp; ME&amp;RPAGE &amp;P</oddFooter>)"));
}

std::string openDocument(const std::string& kind, const std::string& content, const SentenceRule& rule,
                         const MadeUpOptions& options = {}) {
    std::string start = "<office:document-content";
    for (const char* space : {"office", "text", "table", "style"})
        start += fmt::format(" xmlns:{0}=\"urn:oasis:names:tc:opendocument:xmlns:{0}:1.0\"", space);
    start += " xmlns:fo=\"fo\" xmlns:ooo=\"ooo\">";
    const std::string end = "</office:document-content>";
    const std::string file = Package::of(
        {{"mimetype", "application/vnd.oasis.opendocument." + kind}, {"content.xml", start + content + end}});
    const std::string part = partOf(translated("a", file, rule, options), "content.xml");
    return part.substr(start.size(), part.size() - start.size() - end.size());
}

TEST(OpenDocument, MergesRevisionSpansAndTranslatesNotes) {
    const auto styles = [](const std::string& language, const std::string& country) {
        return R"(<office:automatic-styles><style:style style:name="T1"><style:text-properties ooo:rsid="1" fo:language=")" +
               language + "\" fo:country=\"" + country + "\"/></style:style></office:automatic-styles>";
    };
    const auto note = [](const std::string& text) {
        return "<text:note><text:note-citation>a</text:note-citation><text:note-body><text:p>" + text +
               "</text:p></text:note-body></text:note>";
    };
    const std::string deleted = "<text:tracked-changes><text:p>old words</text:p></text:tracked-changes>";
    EXPECT_EQ(
        openDocument(
            "text",
            styles("en", "US") + deleted +
                R"(<text:p>On<text:span text:style-name="T1">e</text:span> <text:span text:style-name="Strong">two</text:span>)" +
                note("A note") + " six.</text:p>",
            backwards, into("fr")),
        styles("fr", "FR") + deleted + R"(<text:p>six <text:span text:style-name="Strong">two</text:span>)" +
            note("note A") + " One.</text:p>");
}

TEST(OpenDocument, OnlyCellsOfTextThatNoFormulaNamesAreTranslated) {
    const auto sheet = [](const std::string& text) {
        return R"x(<office:spreadsheet><table:table-cell office:value-type="string"><text:p>)x" + text +
               R"x(</text:p></table:table-cell>)x"
               R"x(<table:table-cell office:value-type="string"><text:p>yes</text:p></table:table-cell><table:table-cell office:value-type="date"><text:p>May 1</text:p></table:table-cell>)x"
               R"x(<table:table-cell table:formula="of:=IF([.B1]=&quot;yes&quot;;[.A1])" office:value-type="string"><text:p>)x" +
               text + "</text:p></table:table-cell></office:spreadsheet>";
    };
    EXPECT_EQ(openDocument("spreadsheet", sheet("free"), inCapitals), sheet("FREE"));
}

TEST(OpenDocument, ACellThatIsSearchedForStays) {
    const auto sheet = [](const std::string& text) {
        const std::string cell = R"(<table:table-cell office:value-type="string"><text:p>)";
        return R"(<office:spreadsheet><table:table><table:table-row table:number-rows-repeated="2"/><table:table-row><table:table-cell table:number-columns-repeated="2"/>)" +
               cell + "pear</text:p></table:table-cell>" + cell + text +
               R"x(</text:p></table:table-cell><table:table-cell table:formula="of:=SEARCH([.C3];[.D1:.D9])"/>)x"
               "</table:table-row></table:table></office:spreadsheet>";
    };
    EXPECT_EQ(openDocument("spreadsheet", sheet("free"), inCapitals), sheet("FREE"));
}

TEST(Epub, TranslatesItsPagesContentsAndTitle) {
    const std::string file = Package::of(
        {{"mimetype", "application/epub+zip"},
         {"META-INF/container.xml", R"(<container><rootfile full-path="b/book.opf"/></container>)"},
         {"b/book.opf",
          R"(<package version="3.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>Title</dc:title><dc:creator>Ada Lee</dc:creator><dc:language>en</dc:language>)"
          R"(<item id="n" href="toc.ncx" media-type="application/x-dtbncx+xml"/><item id="p" href="../a%20b.xhtml" media-type="application/xhtml+xml"/><spine><itemref idref="p"/></spine></package>)"},
         {"b/toc.ncx", "<ncx><navLabel><text>Start</text></navLabel></ncx>"},
         {"a b.xhtml", "<html><title/><p>One<a id='x'/> two</p></html>"}});
    EXPECT_THAT(textsOf(Document(file, "a.epub")), ::testing::ElementsAre("Title", "One two", "Start"));
    const std::string result = translated("a.epub", file, inCapitals, into("ar"));
    EXPECT_EQ(partOf(result, "a b.xhtml"),
              "<html xml:lang=\"ar\" dir=\"rtl\"><title/><p>ONE<a id='x'/> TWO</p></html>");
    EXPECT_THAT(
        partOf(result, "b/book.opf"),
        ::testing::AllOf(HasSubstr(">ar</dc:language>"), HasSubstr("page-progression-direction=\"rtl\"")));
}

TEST(Word, OnlyRightToLeftStretchesSayThatTheyAre) {
    const std::string rtl = "<w:rtl/>";
    const std::string code = run("(a)", "<w:rStyle w:val=\"VerbatimChar\"/>");
    EXPECT_EQ(word(run("go ") + code, always("לך New York מהר {1}."), into("he")),
              "<w:pPr><w:bidi/></w:pPr>" + run("לך ", rtl) + run("New York") + run(" מהר ", rtl) + code +
                  run(".", rtl));
    const std::string listing = "<w:pPr><w:pStyle w:val=\"SourceCode\"/></w:pPr>" + run("make all");
    EXPECT_EQ(word(listing, inCapitals, into("he")), listing);
    const std::string ligatures =
        R"(<x:ligatures xmlns:x="http://schemas.microsoft.com/office/word/2010/wordml"/>)";
    EXPECT_THAT(word(run("go", ligatures), always("לך"), into("he")), HasSubstr(rtl + ligatures));
}

TEST(Word, ADropCapIsReadWithItsParagraphAndGetsTheNewInitial) {
    const auto page = [](const std::string& initial, const std::string& rest) {
        return "<w:pPr><w:framePr w:dropCap=\"drop\"/></w:pPr>" + run(initial) + "</w:p><w:p>" + run(rest);
    };
    EXPECT_EQ(word(page("C", "old winter")), page("w", "inter Cold"));
    EXPECT_EQ(word(page("C", "old"), always("“Frio”")), page("“F", "rio”"));
    EXPECT_EQ(word(page("C", "old"), inCapitals, {.isBilingual = true}),
              page("C", "old") + "<w:r><w:br/></w:r>" + run("COLD"));
}

TEST(Word, KeepsThirdLanguagesFixedHyphensAndItsLimits) {
    const std::string french = run("pain", "<w:lang w:val=\"fr-FR\"/>");
    EXPECT_EQ(word(run("The word for bread is ") + french, inCapitals, into("de")),
              run("THE WORD FOR BREAD IS ") + french);
    EXPECT_EQ(word("<w:r><w:t>e</w:t><w:noBreakHyphen/><w:t>mail</w:t></w:r>", inCapitals),
              "<w:r><w:t>E</w:t><w:noBreakHyphen/><w:t>MAIL</w:t></w:r>");
    EXPECT_THAT(word("<w:hyperlink w:tooltip=\"tip\"/>", always(std::string(261, 'a'))),
                HasSubstr("\"tip\""));
    EXPECT_THAT(word("<w:hyperlink w:tooltip=\"tip\"/>", always(std::string(260, 'a'))),
                Not(HasSubstr("\"tip\"")));
}

std::string slidePart(const std::string& content) {
    return R"(<p:x xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">)" +
           content + "</p:x>";
}

/// A title that takes its size from its layout: 100 by 30 points, in type of 20.
MadeUpDocument titled(const std::string& fit, const std::string& translation,
                      const std::string& language = "de") {
    const std::string file = Package::of(
        {{"[Content_Types].xml", "<a/>"},
         {"ppt/presentation.xml", "<a/>"},
         {"ppt/slides/_rels/slide1.xml.rels", R"(<Relationship Id="r" Target="../slideLayouts/a.xml"/>)"},
         {"ppt/slideLayouts/a.xml",
          slidePart(
              R"(<p:sp><p:ph type="title"/><a:xfrm><a:ext cx="1452880" cy="472440"/></a:xfrm><a:lstStyle><a:lvl1pPr><a:defRPr sz="2000"/></a:lvl1pPr></a:lstStyle></p:sp>)")},
         {"ppt/slides/slide1.xml",
          slidePart(R"(<p:sp><a:nvSpPr/><p:ph type="title"/><p:txBody><a:bodyPr>)" + fit +
                    "</a:bodyPr><a:p><a:r><a:t>Plan</a:t></a:r></a:p></p:txBody></p:sp>")}});
    MadeUpDocument result = translatedBy(always(translation), Document(file, "a.pptx"), into(language));
    result.bytes = partOf(result.bytes, "ppt/slides/slide1.xml");
    return result;
}

TEST(Slides, TextShrinksOnlyWhereItWouldOverflow) {
    EXPECT_THAT(titled("", "Zeitplan").bytes, Not(HasSubstr("normAutofit")));
    EXPECT_THAT(titled("<a:noAutofit/>", "Der Zeitplan").bytes,
                HasSubstr(R"(<a:bodyPr><a:normAutofit fontScale="80000"/></a:bodyPr>)"));
    EXPECT_THAT(titled("<a:spAutoFit/>", "Der Zeitplan").bytes, Not(HasSubstr("normAutofit")));
    EXPECT_THAT(titled("", std::string(200, 'a')).notices, Contains(HasSubstr("still fits")));
    EXPECT_THAT(titled("", "תוכנית", "he").bytes, HasSubstr("<a:nvSpPr/>"));
}

TEST(Word, TheRunsOfAFixedBoxShrink) {
    const auto box = [](const std::string& runs) {
        return R"(<w:r><v:shape xmlns:v="urn:schemas-microsoft-com:vml" style="width:114.4pt;height:37pt"><w:txbxContent><w:p>)" +
               runs + "</w:p></w:txbxContent></v:shape></w:r>";
    };
    EXPECT_EQ(word(box(run("Plan", "<w:sz w:val=\"40\"/><w:u/>")), always("Der Zeitplan")),
              box(run("Der Zeitplan", "<w:sz w:val=\"32\"/><w:szCs w:val=\"32\"/><w:u/>")));
}

TEST(OpenDocument, AFixedBoxGetsTheFormatsAutofit) {
    const std::string draw = R"( xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0")";
    const std::string frame =
        "<draw:frame" + draw +
        R"( draw:style-name="g" height="1cm"><draw:text-box><text:p>Plan</text:p></draw:text-box></draw:frame>)";
    const std::string styles =
        R"(<office:automatic-styles><style:style style:name="g"><style:graphic-properties)" + draw +
        "/></style:style></office:automatic-styles>";
    EXPECT_THAT(openDocument("presentation", styles + frame, always("Zeitplan")),
                HasSubstr(R"(style:shrink-to-fit="true")"));
    EXPECT_THAT(openDocument("presentation", styles + frame, inCapitals), Not(HasSubstr("shrink")));
    EXPECT_THAT(openDocument("text", "<office:text>" + frame + "</office:text>", always("Zeitplan")),
                HasSubstr(R"(fo:min-height="1cm")"));
}

TEST(Workbook, ALineBreakInACellPartsItemsButNoSentence) {
    EXPECT_THAT(
        textsOf(workbook({"red_x000d_\ngreen\nblue", "Total\nrevenue", "Send it to\nAnn Lee today."}, "")),
        ::testing::ElementsAre("red\ngreen\nblue", "Total revenue", "Send it to Ann Lee today."));
}

TEST(Workbook, AHeadingThatWouldPassExcelsLimitStays) {
    const MadeUpDocument result = translatedBy(
        always(std::string(256, 'a')), workbook({"Why?", "Yes"}, "", R"(<tableColumn name="Why?"/>)"));
    EXPECT_EQ(partOf(result.bytes, "xl/sharedStrings.xml"), strings({"Why?", std::string(256, 'a')}));
    EXPECT_THAT(partOf(result.bytes, "xl/tables/table1.xml"), HasSubstr("Why?"));
    EXPECT_THAT(result.notices, Contains(HasSubstr("Office allows no longer")));
}

TEST(Workbook, AReferenceCountsOnlyForItsOwnSheetAndAMentionFollowsItsName) {
    const std::string file = Package::of(
        {{"[Content_Types].xml", "<a/>"},
         {"xl/workbook.xml", sheetPart(R"(<sheet name="Form" id="a"/><sheet name="Ann's" id="b"/>)")},
         {"xl/_rels/workbook.xml.rels",
          R"(<r><Relationship Id="a" Target="worksheets/1.xml"/><Relationship Id="b" Target="/xl/worksheets/2.xml"/></r>)"},
         {"xl/sharedStrings.xml", strings({"free", "yyyy"})},
         {"xl/worksheets/1.xml",
          sheetPart(R"(<c r="A1" t="s"><v>0</v></c><c><f>TEXT(1,'Ann''s'!A1)</f></c>)")},
         {"xl/worksheets/2.xml", sheetPart(R"(<c r="A1" t="s"><v>1</v></c>)")},
         {"xl/threadedComments/threadedComment1.xml",
          sheetPart(
              R"(<threadedComment><text>@Ann Lee look here</text><mention startIndex="0" length="8"/></threadedComment>)")}});
    EXPECT_EQ(partOf(translated("a.xlsx", file), "xl/sharedStrings.xml"), strings({"FREE", "yyyy"}));
    EXPECT_THAT(partOf(translated("a.xlsx", file, backwards), "xl/threadedComments/threadedComment1.xml"),
                HasSubstr(R"(<text>here look @Ann Lee</text><mention startIndex="10" length="8"/>)"));
}

}  // namespace
}  // namespace dragoman::testing
