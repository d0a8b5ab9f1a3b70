#include <re2/re2.h>

#include <pugixml.hpp>

#include "engine/documents/package.h"
#include "engine/documents/pdf/scans/picture_header.h"
#include "engine/documents/pdf/tools.h"
#include "engine/text/unicode.h"
#include "tests/support/fixtures.h"
#include "tests/support/made_up_pdf.h"
#include "tests/support/made_up_translation.h"

// Poppler and qpdf's own program read the results.
namespace dragoman::testing {
namespace {

using namespace std::string_literals;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::map<std::string, pdf::Box>;

std::string outputOf(std::vector<std::string> command, const std::string& input) {
    const ChildResult result = pdf::runTool(std::move(command), "for tests", input, {});
    EXPECT_EQ(result.end, ChildResult::End::Succeeded) << result.complaints;
    return result.output;
}

std::string shownText(const std::string& file) {
    std::string text = outputOf({"pdftotext", "-raw", "-", "-"}, file);
    RE2::GlobalReplace(&text, R"(\s+)", " ");
    return std::string(trimmed(text));
}

/// The last place of each.
Words wordsIn(const std::string& file, const char* page = "1") {
    pugi::xml_document boxes;
    boxes.load_string(outputOf({"pdftotext", "-bbox", "-f", page, "-l", page, "-", "-"}, file).c_str());
    Words words;
    for (const pugi::xpath_node& each : boxes.select_nodes("//word")) {
        const auto at = [&](const char* name) { return each.node().attribute(name).as_double(); };
        words[each.node().child_value()] = {at("xMin"), at("yMin"), at("xMax"), at("yMax")};
    }
    return words;
}

std::string objectsOf(const std::string& file) {
    std::string text = outputOf({"qpdf", "--qdf", "/dev/stdin", "-"}, file);
    RE2::GlobalReplace(&text, RE2(R"(\s+)", RE2::Latin1), " ");
    return text;
}

MadeUpDocument laidOutBy(const SentenceRule& rule, const std::string& file,
                         const MadeUpOptions& options = {{"en", "de"}}) {
    MadeUpDocument result = translatedBy(rule, Document(file, "a", {.pdfResult = "pdf"}), options);
    outputOf({"qpdf", "--check", "/dev/stdin"}, result.bytes);
    return result;
}

SentenceRule replacing(std::map<std::string, std::string> texts) {
    return [own = std::move(texts)](const std::string& source) {
        return MadeUpSentence{own.contains(source) ? own.at(source) : source};
    };
}

std::string wordsAfter(std::string start, int count) {
    for (int i = 0; i < count; ++i) start += " Wort";
    return start + " Ende.";
}

const std::vector<std::string> ferryLines{"The ferry leaves the harbour at seven in the",
                                          "morning and calls at each of the islands on", "its way north."};
const std::string ferrySentence = ferryLines[0] + " " + ferryLines[1] + " " + ferryLines[2];

TEST(PdfInLayout, TakesTheTextOutAndLeavesAllElseInPlace) {
    const std::string line = "BT /F 10 Tf 2 Tw 0.1 Tc 50 700 Td [(Good ) -20 (morning.) -30000 (2024)] TJ ET";
    const std::string source =
        pdfOf({"1 0 0 rg 50 100 80 80 re f 0 g /Span << /ActualText (Morning) >> BDC " + line + " EMC /X Do",
               "/X Do"},
              {.form = linesAt(50, 400, {"In a form."})});
    const std::string result =
        laidOutBy(replacing({{"Good morning.", "Guten Tag."}, {"In a form.", "Im Objekt."}}), source).bytes;
    EXPECT_EQ(shownText(result), "2024 Guten Tag. Im Objekt. Im Objekt.");
    EXPECT_THAT(objectsOf(result), ::testing::AllOf(Not(HasSubstr("orning")), Not(HasSubstr("In a form"))));
    EXPECT_NEAR(wordsIn(result).at("2024").left, wordsIn(pdfOf({line})).at("2024").left, 0.01);
    EXPECT_NEAR(wordsIn(result).at("Guten").left, 50, 0.01);
    const pdf::Rendering square{{1, 0, 600, 200, 200}, 72};
    EXPECT_EQ(pdf::rendered(result, square, {}), pdf::rendered(source, square, {}));
}

TEST(PdfInLayout, KeepsLooksOnTheMatchingWords) {
    const std::string source =
        pdfOf({"1 1 0 rg 81 697 36 15 re f 0 g BT 50 700 Td /T 14 Tf (Meet ) Tj /B 14 Tf 1 0 0 rg (Anna) Tj "
               "0 g /T 14 Tf ( here today.) Tj ET"});
    const Document result(laidOutBy(backwards, source).bytes, "a");
    const PdfText text = readPdf(result.bytes(), PdfReading::Layout);
    const std::vector<PdfRun>& runs = text.paragraphs.at(0).runs;
    EXPECT_EQ(result.paragraphs().at(0).text, "today here Anna Meet.");
    ASSERT_EQ(runs.size(), 3);
    EXPECT_EQ(trimmed(runs[1].text), "Anna");
    EXPECT_TRUE(runs[1].isBold && !runs[1].look.isSerif && !runs[0].isBold && runs[0].look.isSerif);
    EXPECT_EQ(runs[1].look.colour, 0xFF0000);
    EXPECT_EQ(runs[1].look.highlight, 0xFFFF00);
    EXPECT_EQ(runs[0].look.highlight, pdf::noColour);
}

TEST(PdfInLayout, MovesFormulasCodeMarksAndLinksWithTheirWords) {
    const std::string source = pdfOf({"BT 50 700 Td /F 10 Tf (Link) Tj /F 6 Tf 4 Ts (7) Tj 0 Ts /F 10 Tf ( "
                                      "calls ) Tj /C 10 Tf (exit) Tj /F 10 Tf ( when ) Tj "
                                      "/S 10 Tf (a) Tj /F 10 Tf ( = 1 holds.) Tj ET 50 698.5 18 0.5 re f " +
                                      linesAt(50, 200, {"return the value;"}, "/C 10")},
                                     {.page = "/Annots [<< /Subtype /Link /Rect [49 697 68 709] /A << /S "
                                              "/URI /URI (https://example.org) >> >>]"});
    const std::string result = laidOutBy(backwards, source).bytes;
    const Words words = wordsIn(result);
    std::vector<std::string> order;
    for (const auto& [word, box] : words)
        if (box.top < 150) order.push_back(word);
    std::ranges::sort(order, {}, [&](const std::string& each) { return words.at(each).left; });
    EXPECT_THAT(order, ElementsAre("holds", "α", "=", "1", "when", "exit", "calls", "Link", "7", "."));
    EXPECT_THAT(shownText(result), HasSubstr("return the value;"));
    double left = 0;
    ASSERT_TRUE(RE2::PartialMatch(objectsOf(result), RE2(R"(/Rect \[ ([\d.]+))", RE2::Latin1), &left));
    EXPECT_NEAR(left, words.at("Link").left, 0.5);
    // The underline went with it.
    std::string underlined;
    for (const PdfParagraph& paragraph : readPdf(result, PdfReading::Layout).paragraphs)
        for (const PdfRun& run : paragraph.runs) underlined += run.look.isUnderlined ? run.text : "";
    EXPECT_EQ(trimmed(underlined), "Link");
}

TEST(PdfInLayout, UsesFreeRoomThenShrinksAndSaysWhenItIsTooSmall) {
    const std::string boxed = "48 672 210 40 re S ";
    const auto set = [&](const std::string& around, int words) {
        return laidOutBy(replacing({{ferrySentence, wordsAfter("Anfang", words)}}),
                         pdfOf({around + linesAt(50, 100, ferryLines)}));
    };
    EXPECT_EQ(set("", 120).scales.at(0).second, 1);
    const MadeUpDocument tight = set(boxed, 28);
    EXPECT_THAT(tight.scales.at(0).second, ::testing::AllOf(::testing::Lt(1), ::testing::Gt(0.7)));
    EXPECT_THAT(tight.notices, ::testing::IsEmpty());
    const MadeUpDocument tiny = set(boxed, 120);
    EXPECT_THAT(tiny.notices, ElementsAre("to fit, some text on page 1 is under 70% of its size"));
    EXPECT_EQ(shownText(tiny.bytes), wordsAfter("Anfang", 120));
    for (const auto& [word, box] : wordsIn(tiny.bytes))
        EXPECT_TRUE((pdf::Box{48, 88, 258, 128}).holds(box)) << word;
}

TEST(PdfInLayout, PushesTheNextParagraphDownAndGoesAroundAPicture) {
    const std::string source =
        pdfOf({linesAt(50, 100, ferryLines) + linesAt(50, 145, {"1. Tickets are sold on board."}) +
               "0.5 g 50 560 500 40 re f"});
    const MadeUpDocument result = laidOutBy(replacing({{ferrySentence, wordsAfter("Anfang", 60)},
                                                       {"Tickets are sold on board.", "Karten an Bord."}}),
                                            source);
    const Words words = wordsIn(result.bytes);
    EXPECT_GT(words.at("Karten").top, words.at("Ende.").bottom);
    // Two fonts on one baseline reach down unequally, by what is installed.
    EXPECT_NEAR(words.at("1.").bottom, words.at("Karten").bottom, 1);
    EXPECT_LT(words.at("Karten").bottom, 200);
}

TEST(PdfInLayout, FlowsAParagraphBackOverItsPages) {
    const std::string result =
        laidOutBy(replacing({{ferryLines[0] + " " + ferryLines[1] + " " +
                                  ferrySentence.substr(ferryLines[0].size() + 1),
                              wordsAfter("Anfang", 30)}}),
                  pdfOf({linesAt(50, 760, {ferryLines[0], ferryLines[1], ferryLines[1]}),
                         linesAt(50, 60, {ferryLines[2]})}))
            .bytes;
    EXPECT_EQ(shownText(result), wordsAfter("Anfang", 30));
    EXPECT_TRUE(wordsIn(result).contains("Anfang"));
    EXPECT_TRUE(wordsIn(result, "2").contains("Ende."));
}

/// "Fares" is over two columns, and "North" beside two rows.
std::string ruledTable() {
    return pdfOf(
        {"50 640 300 60 re S 150 640 m 150 700 l 250 640 m 250 680 l 50 680 m 350 680 l 150 660 m 350 660 l "
         "S " +
         linesAt(54, 114, {"Route"}) + linesAt(237.2, 114, {"Fares"}) + linesAt(54, 144, {"North"}) +
         linesAt(154, 134, {"Adult"}) + linesAt(254, 134, {"Ten"}) + linesAt(154, 154, {"Child"}) +
         linesAt(254, 154, {"Five"}) + "q 100 0 0 50 50 500 cm BI /W 1 /H 1 /CS /G /BPC 8 ID a EI Q"});
}

TEST(PdfInLayout, KeepsCellsInTheirRules) {
    const Words words = wordsIn(
        laidOutBy(replacing({{"Adult", "Erwachsene Personen über achtzehn"}, {"Fares", "Fahrpreise"}}),
                  ruledTable())
            .bytes);
    for (const char* word : {"Erwachsene", "achtzehn"})
        EXPECT_TRUE((pdf::Box{150, 119, 250, 141}).holds(words.at(word))) << word;
    EXPECT_NEAR(words.at("Fahrpreise").centre(), 250, 1);
}

TEST(PdfInLayout, TakesEachLabelOfAFormByItself) {
    const std::string source = pdfOf({linesAt(50, 100, {"Signed: ______ Date: ______"}) +
                                      "BT /F 10 Tf 3 Tc 50 600 Td (SPACED OUT) Tj 0 Tc ET " +
                                      linesAt(50, 300, {"I pay"}) + "80 498 m 200 498 l S"});
    const std::string result =
        laidOutBy(
            replacing(
                {{"Signed:", "Name:"}, {"Date:", "Tag:"}, {"SPACED OUT", "WEIT"}, {"I pay", "Ich bezahle"}}),
            source)
            .bytes;
    EXPECT_EQ(shownText(result), "Name: ______ Tag: ______ WEIT Ich bezahle");
    EXPECT_LT(wordsIn(result).at("bezahle").right, 80);
}

TEST(PdfReflow, FindsTheSentencesOfAnOlderReviewAsTheyWere) {
    const std::string cells =
        pdfOf({"50 660 60 40 re S 75 660 m 75 700 l 50 680 m 110 680 l S " + linesAt(52, 114, {"One"}) +
               linesAt(77, 114, {"Two"}) + linesAt(52, 134, {"Six"})});
    EXPECT_EQ(Document(cells, "a").paragraphs().at(0).text, "One");
    EXPECT_EQ(Document(cells, "a", {.pdfReader = PdfReaderVersion::TextAlone}).paragraphs().at(0).text,
              "One Two");
}

std::string textIn(const std::string& file, const DocumentOptions& options) {
    const Document document(file, "a", options);
    std::string text;
    for (const Paragraph& paragraph : document.paragraphs()) text += paragraph.text + "\n";
    return text;
}

TEST(PdfReflow, TakesNoRowOfATableForARunningHead) {
    for (const bool isRuled : {false, true}) {
        const auto page = [&](const std::string& first) {
            std::string content = isRuled ? "45 560 300 200 re S 190 560 m 190 760 l S " : "";
            double y = 55;
            for (const std::string& name : {first, first + " and nuts", first + " and pins"}) {
                content += linesAt(50, y, {name}) + linesAt(200, y, {"1"});
                if (isRuled) content += fmt::format("45 {0} m 345 {0} l S ", 790 - y);
                y += isRuled ? y / 2 : 24;
            }
            return content += linesAt(50, 400, {fmt::format("So much for {}.", first)});
        };
        const std::string source = pdfOf({page("Bolts"), page("Hinges")});
        EXPECT_THAT(textIn(source, {}), ::testing::AllOf(HasSubstr("Bolts\n"), HasSubstr("Hinges\n")))
            << isRuled;
        EXPECT_THAT(textIn(source, {.pdfReader = PdfReaderVersion::WithDrawing}), Not(HasSubstr("Bolts\n")));
    }
}

TEST(PdfInLayout, TranslatesAWordAfterDotsAndAScriptOfMonotype) {
    std::string source =
        pdfOf({linesAt(50, 100, {"Delivery .......... 2 weeks"}) +
               linesAt(50, 200, {"Preface .......... xiv"}) + linesAt(50, 300, {"Welcome"}, "/B 10")});
    RE2::Replace(&source, "Helvetica-Bold", "MonotypeCorsiv");
    EXPECT_THAT(textIn(source, {.pdfResult = "pdf"}),
                ::testing::AllOf(HasSubstr("weeks"), Not(HasSubstr("xiv")), HasSubstr("Welcome")));
    EXPECT_EQ(textIn(source, {.pdfResult = "pdf", .pdfReader = PdfReaderVersion::WithDrawing}),
              "Delivery\nPreface\n");
}

TEST(PdfInLayout, TellsOfAStampBesideHiddenText) {
    const std::string content =
        linesAt(50, 100, {"Hello."}) + "q " + linesAt(50, 200, {"Hidden words"}, "3 Tr /F 10") + "Q";
    const auto noticesOf = [&](const std::string& page) {
        const PdfParts parts{.page = page, .form = linesAt(50, 400, {"Approved"})};
        return readPdf(pdfOf({content}, parts), PdfReading::Layout).notices;
    };
    EXPECT_THAT(noticesOf(""), ElementsAre());
    EXPECT_THAT(noticesOf("/Annots [<< /Subtype /Stamp /Rect [0 0 600 800] /AP << /N 4 0 R >> >>]"),
                ElementsAre(HasSubstr("a stamp")));
}

TEST(PdfReflow, CarriesMergedCellsAndPictures) {
    const auto as = [](const char* format) {
        return translatedBy(inCapitals, Document(ruledTable(), "a", {.pdfResult = format})).bytes;
    };
    EXPECT_EQ(as("text"), "ROUTE\tFARES\t\nNORTH\tADULT\tTEN\n\tCHILD\tFIVE\n\n");
    EXPECT_THAT(as("html"),
                ::testing::AllOf(HasSubstr("<td colspan=\"2\">FARES"), HasSubstr("<td rowspan=\"2\">NORTH")));
    const std::string word = as("");
    Package package(word);
    EXPECT_THAT(package.read("word/document.xml"),
                ::testing::ContainsRegex("gridSpan w:val=\"2\".*restart.*<w:vMerge/>.*r:embed"));
    EXPECT_TRUE(isPicture(package.read("word/media/picture1.png")));
}

TEST(PdfInLayout, SetsTurnedTextAndRunningHeads) {
    const auto page = [](int number) {
        return linesAt(50, 40, {"Harbour Notes"}) + linesAt(50, 300, {fmt::format("Text {}.", number)}) +
               "BT /F 10 Tf 0 1 -1 0 30 300 Tm (Up the side) Tj ET";
    };
    for (const char* turning : {"", "/Rotate 90", "/Rotate 180 /CropBox [10 20 590 790]"}) {
        const std::string source = pdfOf({page(1), page(2)}, {.page = turning});
        const std::string result = laidOutBy(inCapitals, source).bytes;
        EXPECT_FALSE(hasAny(shownText(result), isLower)) << turning;
        EXPECT_TRUE(wordsIn(source).at("Up").grown(2, 2).holdsCentreOf(wordsIn(result).at("UP"))) << turning;
        EXPECT_TRUE(wordsIn(source).at("Harbour").grown(2, 2).holdsCentreOf(wordsIn(result).at("HARBOUR")))
            << turning;
    }
}

TEST(PdfInLayout, TranslatesTheTitleBookmarksAndNotesAndReportsASignature) {
    const MadeUpDocument result = laidOutBy(
        inCapitals, pdfOf({linesAt(50, 100, {"Hello."})},
                          {.trailer = "/Info << /Title (The title) >>",
                           .catalog = "/Outlines << /First << /Title (A chapter) >> >> /AcroForm << /Fields "
                                      "[<< /FT /Sig /T (name) "
                                      "/V << /ByteRange [0 1 2 3] >> >>] >>",
                           .page = "/Annots [<< /Subtype /Text /Rect [10 10 30 30] /Contents (A note) >>]"}));
    for (const char* part : {"(THE TITLE)", "(A CHAPTER)", "(A NOTE)", "/T (name)", "/Lang (de)"})
        EXPECT_THAT(objectsOf(result.bytes), HasSubstr(part));
    EXPECT_THAT(result.notices, Contains(HasSubstr("signature is void")));
}

TEST(PdfInLayout, MirrorsForRightToLeftAndNamesAMissingFont) {
    const std::string source = pdfOf({linesAt(50, 100, ferryLines)});
    const Words words =
        wordsIn(laidOutBy(replacing({{ferrySentence, "שלום עולם"}}), source, {{"en", "he"}}).bytes);
    ASSERT_EQ(words.size(), 2);
    for (const auto& [word, box] : words) EXPECT_GT(box.left, 190);
    EXPECT_TRUE(failsSaying(
        [&] {
            laidOutBy(replacing({{ferrySentence, "\u0378"}}), source);
        },
        {"U+0378", "fonts-noto-core"}));
}

TEST(PdfInLayout, PutsEachSourcePageBesideItsTranslation) {
    for (const char* turning : {"", "/Rotate 270"}) {
        const std::string source = pdfOf({linesAt(50, 100, {"Hello"})}, {.page = turning});
        const Words words = wordsIn(laidOutBy(inCapitals, source, {{"en", "de"}, true}).bytes);
        EXPECT_NEAR(words.at("Hello").left, wordsIn(source).at("Hello").left, 0.1);
        EXPECT_NEAR(words.at("HELLO").left - words.at("Hello").left, *turning == 0 ? 600 : 800, 3);
    }
}

std::string pictureOfFerry(const char* turning = "") {
    return pdf::rendered(
        pdfOf({"1 1 0.8 rg 0 0 600 800 re f 0 g " + linesAt(50, 100, ferryLines)}, {.page = turning}),
        {{1}, 200, pdf::Rendering::Format::Png}, {});
}

TEST(Scans, AreReadAnyWayUpAndSetOnTheirOwnPaper) {
    for (const char* turning : {"", "/Rotate 90", "/Rotate 180", "/Rotate 270"}) {
        const Document picture(pictureOfFerry(turning), "a.jpg");
        ASSERT_EQ(picture.paragraphs().size(), 1) << turning;
        EXPECT_EQ(picture.paragraphs()[0].text, ferrySentence);
        const std::string result = translatedBy(replacing({{ferrySentence, "Fähre"}}), picture).bytes;
        EXPECT_EQ(shownText(result), "Fähre");
        EXPECT_NEAR(wordsIn(result).at("Fähre").left, 50, 1.5);
        const std::string pixels = pdf::rendered(result, {{1, 100, 92, 150, 36}, 216}, {});
        for (std::size_t at = pixels.size() - 3UL * 450 * 108; at < pixels.size(); at += 3)
            ASSERT_NEAR(static_cast<unsigned char>(pixels[at + 2]), 0xCC, 2);
    }
}

/// Content that shows the same as one picture.
std::string scanOf(const std::string& content) {
    std::string scan = "q 600 0 0 800 0 0 cm BI /W 1500 /H 2000 /CS /RGB /BPC 8 /F [/AHx /DCT] ID ";
    for (const char each : pdf::rendered(pdfOf({content}), {{1}, 180, pdf::Rendering::Format::Jpeg}, {}))
        scan += fmt::format("{:02x}", static_cast<unsigned char>(each));
    return scan + "> EI Q ";
}

const std::string sidewaysStamp = "BT /F 10 Tf 0 1 -1 0 30 300 Tm (Filed in May) Tj ET";

TEST(Scans, AreToldOfWhereTheyAreTooShortToReplaceAStamp) {
    const std::string source = pdfOf({scanOf(linesAt(50, 100, ferryLines)) + sidewaysStamp});
    EXPECT_THAT(readPdf(source, PdfReading::Layout).notices, Contains(HasSubstr("picture on page 1")));
}

TEST(Scans, AreReadUnderASidewaysStampOrWithAHiddenLayerAndAFooter) {
    std::string paragraphs;
    for (const double y : {100, 160, 220}) paragraphs += linesAt(50, y, ferryLines);
    const std::string scan = scanOf(paragraphs);
    const std::string footer = linesAt(50, 740,
                                       {"This content was downloaded from a library on a day in the spring.",
                                        "All use of it is subject to the terms of that library."});
    for (const std::string& text : {sidewaysStamp, fmt::format("q 3 Tr {}Q {}", paragraphs, footer)}) {
        const std::string source = pdfOf({scan + text});
        EXPECT_THAT(shownText(laidOutBy(replacing({{ferrySentence, "Fähre"}}), source).bytes),
                    HasSubstr("Fähre"));
        EXPECT_THAT(textIn(source, {.pdfResult = "pdf", .pdfReader = PdfReaderVersion::WithDrawing}),
                    Not(HasSubstr("ferry")));
    }
}

TEST(Scans, AreStraightenedBeforeTheyAreRead) {
    const std::string skewed =
        pdfOf({"0.9976 0.0698 -0.0698 0.9976 50 0 cm " + linesAt(50, 100, ferryLines)});
    EXPECT_EQ(Document(pdf::rendered(skewed, {{1}, 200, pdf::Rendering::Format::Jpeg}, {}), "a")
                  .paragraphs()
                  .at(0)
                  .text,
              ferrySentence);
}

TEST(Scans, StandInForFontsThatHaveNoMapping) {
    SKIP_WITHOUT_TEST_DATA();
    std::string file =
        outputOf({"qpdf", "--qdf", "/dev/stdin", "-"},
                 contentOf(fs::path(environment({"DRAGOMAN_TEST_DATA"})) / "documents/pdf/google-docs.pdf"));
    RE2::GlobalReplace(&file, RE2("/ToUnicode", RE2::Latin1), "/ToUnknown");
    for (const char* result : {"pdf", "docx"})
        EXPECT_EQ(Document(file, "a", {.pdfResult = result}).paragraphs().at(0).text, "Example document");
}

TEST(Scans, NameWhatIsMissingAndAreRefusedPastTheLimit) {
    const std::string picture = pictureOfFerry();
    EXPECT_TRUE(failsSaying([&] { Document(picture, "a.png", {.language = "bo"}); },
                            {"Tibetan", "tesseract-ocr-bod"}));
    EXPECT_TRUE(failsSaying([&] { Document(picture.substr(0, 300), "a.png"); }, {"damaged"}));
    for (const std::string& huge :
         {picture.substr(0, 16) + "\0\0\x40\0\0\0\x40\0"s,
          "\xFF\xD8\xFF\xE0\0\2\xFF\xC2\0\x11\x08\x40\0\x40\0"s,
          "II*\0\x08\0\0\0\2\0\0\1\3\0\1\0\0\0\0\x40\0\0\1\1\4\0\1\0\0\0\0\x40\0\0\0\0\0\0"s})
        EXPECT_TRUE(failsSaying([&] { Document(huge, "a"); }, {"16384 × 16384 pixels", "80 million"}));
}

}  // namespace
}  // namespace dragoman::testing
