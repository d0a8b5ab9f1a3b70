#include <thread>

#include "engine/documents/pdf/pdf_text.h"
#include "engine/documents/pdf/recovery.h"
#include "engine/text/unicode.h"
#include "platform/child_process.h"
#include "tests/support/fixtures.h"
#include "tests/support/made_up_pdf.h"

namespace dragoman::testing {
namespace {

using namespace std::chrono_literals;
using Role = PdfParagraph::Role;
using Texts = std::vector<std::string>;

std::string textOf(const PdfParagraph& paragraph) {
    std::string text;
    for (const PdfRun& run : paragraph.runs) text += run.text;
    return text;
}

Texts paragraphTextsOf(const PdfText& text) {
    Texts texts;
    for (const PdfParagraph& paragraph : text.paragraphs) texts.push_back(textOf(paragraph));
    return texts;
}

PdfParagraph paragraphWith(const PdfText& text, std::string_view words) {
    for (const PdfParagraph& paragraph : text.paragraphs)
        if (textOf(paragraph).find(words) != std::string::npos) return paragraph;
    ADD_FAILURE() << "no paragraph has: " << words;
    return {};
}

/// Output as the tool writes it, where each character is half as wide as its font's size.
class ToolOutput {
public:
    ToolOutput() { page(); }

    ToolOutput& page() {
        xml_ += "<page height=\"800\" width=\"600\">\n";
        return *this;
    }
    /// Lines one below the other.
    ToolOutput& put(double left, double top, const Texts& lines, int size = 10,
                    std::string_view font = "Serif") {
        xml_ += fmt::format("<fontspec id=\"{}\" size=\"{}\" family=\"{}\"/>\n", ++fonts_, size, font);
        for (const std::string& line : lines) {
            xml_ +=
                fmt::format("<text top=\"{}\" left=\"{}\" width=\"{}\" height=\"{}\" font=\"{}\">{}</text>\n",
                            top, left, 0.5 * size * weightedLength(line), size, fonts_, line);
            top += 1.2 * size;
        }
        return *this;
    }
    const std::string& xml() const { return xml_; }
    PdfText read() const { return pdf::recoverText(xml_); }

private:
    std::string xml_;
    int fonts_ = 0;
};

const std::string greeting = "BT /F 12 Tf 100 500 Td (Good morning & <all>.) Tj ET";
const std::string picture = "100 100 400 600 re f";

PdfText sample(const std::string& name) {
    return readPdf(contentOf(fs::path(environment({"DRAGOMAN_TEST_DATA"})) / "documents/pdf" / name));
}

ToolOutput twoColumns() {
    ToolOutput output;
    output.put(50, 30, {"Harbour Notes"}).put(150, 80, {"A title over both columns"}, 20);
    output.put(
        50, 130,
        {"The ferry leaves the harbour at seven in the", "morning and calls at each of the islands on"});
    output.put(50, 700, {"1"}, 5).put(53, 701, {"Except on Sundays."}, 8);
    output.put(320, 130, {"its way north."});
    output.put(
        320, 150,
        {"Tickets are sold on board, and those who can", "show a card pay half of the fare for all their"});
    output.put(295, 760, {"1"}).page().put(50, 30, {"Harbour Notes"});
    output.put(50, 300, {"Figure 1: The route."}).put(50, 330, {"journeys in winter."}).put(295, 760, {"2"});
    return output;
}

TEST(PdfLayout, FollowsParagraphsOverColumnsAndPages) {
    const PdfText text = twoColumns().read();
    const std::string ferry =
        "The ferry leaves the harbour at seven in the morning and calls at each of the islands on its way "
        "north.";
    const std::string tickets =
        "Tickets are sold on board, and those who can show a card pay half of the fare for all their "
        "journeys in winter.";
    ASSERT_EQ(paragraphTextsOf(text), (Texts{"A title over both columns", ferry, "1Except on Sundays.",
                                             tickets, "Figure 1: The route."}));
    EXPECT_EQ(text.paragraphs[0].role, Role::Heading);
    EXPECT_EQ(text.paragraphs[0].level, 1);
    EXPECT_EQ(text.paragraphs[2].role, Role::Footnote);
    EXPECT_TRUE(text.paragraphs[2].runs[0].isRaised);
    const std::vector<PageBox>& boxes = text.paragraphs[3].boxes;
    ASSERT_EQ(boxes.size(), 2);
    EXPECT_EQ(std::tuple(boxes[0].page, boxes[0].left, boxes[0].top, boxes[0].width, boxes[0].height),
              std::tuple(1, 320, 150, 230, 22));
    EXPECT_EQ(boxes[1].page, 2);
}

TEST(PdfLayout, ReadsColumnsThatAreDrawnRowByRow) {
    ToolOutput output;
    for (int row = 0; row < 6; ++row)
        output.put(50, 200 + 12 * row, {"left left left left left left left left"})
            .put(320, 200 + 12 * row, {"right right right right right right right"});
    const Texts texts = paragraphTextsOf(output.read());
    ASSERT_EQ(texts.size(), 1);
    EXPECT_LT(texts[0].rfind("left"), texts[0].find("right"));
}

TEST(PdfLayout, KeepsOnlyTheHyphensOfWords) {
    ToolOutput output;
    output.put(50, 200,
               {"A well-known tale tells of a very remark-", "able ﬁsherman, who was in his day well-",
                "known among all the old people of Anglo-", "Saxon birth, and among both the short-",
                "and long-lived."});
    EXPECT_EQ(
        paragraphTextsOf(output.read()),
        Texts{
            "A well-known tale tells of a very remarkable fisherman, who was in his day well-known among all "
            "the old people of Anglo-Saxon birth, and among both the short- and long-lived."});
}

TEST(PdfLayout, PartsParagraphsAtIndentsAndMarkers) {
    ToolOutput output;
    output.put(50, 180, {"Provisions"}, 10, "Serif-Bold");
    output.put(50, 200,
               {"The crew took water for a month, and then", "bread for as long as it might keep at sea."});
    output.put(65, 224, {"Then they bought these things from the"}).put(50, 236, {"shop:"});
    output.put(60, 248, {"\uF0B7"}, 10, "Symbol")
        .put(80, 248, {"rope that was long enough to reach the", "bottom"});
    output.put(60, 272, {"2."}).put(80, 272, {"lamps"});
    const PdfText text = output.read();
    ASSERT_EQ(text.paragraphs.size(), 5);
    EXPECT_EQ(text.paragraphs[0].role, Role::Heading);
    EXPECT_TRUE(text.paragraphs[0].runs[0].isBold);
    EXPECT_EQ(textOf(text.paragraphs[2]), "Then they bought these things from the shop:");
    EXPECT_EQ(textOf(text.paragraphs[3]), "• rope that was long enough to reach the bottom");
    EXPECT_EQ(textOf(text.paragraphs[4]), "2. lamps");
    EXPECT_EQ(text.paragraphs[4].role, Role::ListItem);
}

TEST(PdfLayout, GivesCellsRowByRow) {
    ToolOutput output;
    output.put(200, 200, {"Port"}).put(350, 200, {"Remark"});
    output.put(50, 216, {"Monday"}).put(200, 216, {"Bergen"}).put(350, 216, {"Only in good", "weather"});
    output.put(50, 244, {"Friday"}).put(350, 244, {"None"});
    const PdfText text = output.read();
    ASSERT_EQ(paragraphTextsOf(text), (Texts{"", "Port", "Remark", "Monday", "Bergen", "Only in good weather",
                                             "Friday", "", "None"}));
    for (int i = 0; i < 9; ++i) {
        const PdfParagraph& cell = text.paragraphs[i];
        EXPECT_EQ(std::tuple(cell.role, cell.row, cell.column), std::tuple(Role::Cell, i / 3, i % 3));
    }
}

TEST(PdfLayout, DropsHeadsThatNameTheSection) {
    ToolOutput output;
    output.put(50, 30, {"Tides"}).put(50, 100, {"Tides"}, 16).put(50, 200, {"They rise and they fall."});
    output.page().put(50, 30, {"Winds"}).put(50, 100, {"Winds"}, 16).put(50, 200, {"They blow."});
    EXPECT_EQ(paragraphTextsOf(output.read()),
              (Texts{"Tides", "They rise and they fall.", "Winds", "They blow."}));
}

TEST(PdfLayout, NamesPagesThatHaveOnlyAStamp) {
    ToolOutput output;
    output.put(50, 300, {"The cover letter."}).put(50, 770, {"Exhibit A"}).page().put(50, 770, {"Exhibit A"});
    const PdfText text = output.read();
    EXPECT_EQ(paragraphTextsOf(text), Texts{"The cover letter."});
    EXPECT_EQ(text.notices, Texts{"No text was found on page 2."});
}

TEST(PdfLayout, JoinsUnspacedScriptsWithoutSpace) {
    ToolOutput output;
    output.put(150, 200, {"渡船每天早上七点离开港口然后向北航行经过", "每一个岛屿。"});
    EXPECT_EQ(paragraphTextsOf(output.read()), Texts{"渡船每天早上七点离开港口然后向北航行经过每一个岛屿。"});
}

TEST(PdfLayout, PutsRightToLeftTextInLogicalOrder) {
    const PdfText text = ToolOutput().put(400, 200, {".\u05D3\u05D2 25 \u05D1\u05D0"}).read();
    ASSERT_EQ(paragraphTextsOf(text), Texts{"\u05D0\u05D1 25 \u05D2\u05D3."});
    EXPECT_EQ(text.paragraphs[0].boxes[0].left, 400);
    EXPECT_EQ(text.notices.size(), 1);
}

TEST(PdfLayout, ReadsFaultyMarkup) {
    const PdfText text = ToolOutput()
                             .put(50, 200,
                                  {"<b><i>Both</b></i> pl\xFF"
                                   "ain &amp; more"})
                             .read();
    ASSERT_EQ(paragraphTextsOf(text), Texts{"Both plain & more"});
    const std::vector<PdfRun>& runs = text.paragraphs[0].runs;
    EXPECT_TRUE(runs.front().isBold && runs.front().isItalic);
    EXPECT_FALSE(runs.back().isBold || runs.back().isItalic);
}

TEST(PdfLayout, RefusesFontsWithoutMapping) {
    for (const char* line :
         {"\uE001\uE002\uE003 \uE004", "!\"#$%#'()*+#$% !\"#$%#'()*+#$% !\"#$%#'()*+#$% 12"})
        EXPECT_TRUE(failsSaying([&] { ToolOutput().put(50, 200, {line}).read(); }, {"Unicode mapping"}));
}

TEST(PdfLayout, GivesCleanTextForAnyBytes) {
    std::mt19937 random(1);
    int read = 0;
    for (int round = 0; round < 300; ++round) {
        std::string xml = twoColumns().xml();
        for (int i = 0; i <= round % 8; ++i) xml[random() % xml.size()] = static_cast<char>(random());
        try {
            for (const std::string& text : paragraphTextsOf(pdf::recoverText(xml)))
                ASSERT_TRUE(isUtf8(text) && !hasAny(text, [](char32_t each) { return each < ' '; })) << text;
            ++read;
        } catch (const Error& error) {
            EXPECT_NE(std::string(error.what()), "");
        }
    }
    EXPECT_GE(read, 30);
}

TEST(Pdf, ReadsHiddenAndTurnedTextAndNamesPagesWithoutAny) {
    const PdfText text =
        readPdf(pdfOf({greeting, picture, picture, picture + " BT 3 Tr /F 12 Tf 100 500 Td (From OCR.) Tj ET",
                       "BT /F 12 Tf 0 1 -1 0 40 300 Tm (Up the side) Tj ET"}));
    ASSERT_EQ(paragraphTextsOf(text), (Texts{"Good morning & <all>.", "From OCR.", "Up the side"}));
    EXPECT_EQ(text.paragraphs[1].boxes[0].page, 4);
    EXPECT_NEAR(text.paragraphs[1].boxes[0].top, 291, 3);
    EXPECT_EQ(text.notices, Texts{"No text was found on pages 2-3."});
}

TEST(Pdf, SaysWhyItCannotBeRead) {
    const std::string key(64, 'a');
    const std::string locked = fmt::format(
        "/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{0}> /U <{0}> >>", key);
    EXPECT_TRUE(failsSaying([&] { readPdf(pdfOf({greeting}, {.trailer = locked})); }, {"password"}));
    EXPECT_TRUE(failsSaying([] { readPdf(pdfOf({picture})); }, {"has no text", "name its language"}));
    EXPECT_TRUE(failsSaying([] { readPdf(pdfOf({greeting}).substr(0, 150)); }, {"truncated"}));
    EXPECT_TRUE(failsSaying([] { readPdf("Dear reader"); }, {"not a PDF"}));
}

TEST(PdfChild, IsBounded) {
    using End = ChildResult::End;
    const ChildLimits limits{20s, 1'000'000};
    const std::string input(500'000, 'a');
    EXPECT_EQ(runChild({"cat"}, {input.substr(0, 9), std::string_view(input).substr(9)}, limits, {}).output,
              input);
    EXPECT_EQ(runChild({"false"}, {input}, limits, {}).end, End::Failed);
    EXPECT_EQ(runChild({"yes"}, {}, limits, {}).end, End::TooMuchOutput);
    EXPECT_EQ(runChild({"sleep", "60"}, {}, {50ms, 1}, {}).end, End::TooSlow);
}

TEST(PdfChild, MayNotBeInstalled) {
    EXPECT_EQ(runChild({"dragoman-no-such-program"}, {}, {20s, 1}, {}).end, ChildResult::End::NotInstalled);
}

TEST(PdfChild, IsKilledOnStop) {
    std::stop_source source;
    const std::jthread stopper([&] {
        std::this_thread::sleep_for(30ms);
        source.request_stop();
    });
    EXPECT_EQ(runChild({"sleep", "60"}, {}, {20s, 1}, source.get_token()).end, ChildResult::End::Stopped);
}

TEST(PdfSamples, PaperInTwoColumns) {
    SKIP_WITHOUT_TEST_DATA();
    const PdfText text = sample("two-column-paper.pdf");
    EXPECT_EQ(text.paragraphs.at(0).role, Role::Heading);
    EXPECT_EQ(paragraphWith(text, "1 Introduction").role, Role::Heading);
    paragraphWith(text, "an essential property");
    const PdfParagraph item = paragraphWith(text, "Topic Shifting");
    EXPECT_EQ(item.role, Role::ListItem);
    ASSERT_EQ(item.boxes.size(), 2);
    EXPECT_EQ(item.boxes[1].page, 2);
    EXPECT_EQ(textOf(item).find("Proceedings"), std::string::npos);
    for (const std::string& each : paragraphTextsOf(text)) EXPECT_TRUE(hasLetter(each)) << each;
}

TEST(PdfSamples, TablesListsAndNotes) {
    SKIP_WITHOUT_TEST_DATA();
    const PdfParagraph city = paragraphWith(sample("google-docs.pdf"), "Vienna");
    EXPECT_EQ(std::tuple(city.role, city.row, city.column), std::tuple(Role::Cell, 2, 3));
    const PdfText text = sample("word-various.pdf");
    EXPECT_EQ(paragraphWith(text, "Bullet 2").role, Role::ListItem);
    EXPECT_EQ(paragraphWith(text, "Row 2 Col 3").column, 2);
    EXPECT_EQ(paragraphWith(text, "is a footnote").role, Role::Footnote);
    for (const std::string& each : paragraphTextsOf(text))
        EXPECT_EQ(each.find("header text"), std::string::npos);
}

}  // namespace
}  // namespace dragoman::testing
