#include "engine/documents/filters/reflowed_pdf.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <map>

#include "engine/documents/filters/labels.h"
#include "engine/documents/filters/office/new_word_file.h"
#include "engine/documents/pdf/tools.h"
#include "engine/support/remedies.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

using Role = PdfParagraph::Role;

struct TableCell {
    int column = 0;
    int columnSpan = 1;
    int rowSpan = 1;
    bool isCovered = false;  // by the cell above it
    std::vector<std::string> paragraphs;
};

/// How a format spells a reflowed document.
struct Layout {
    Dialect dialect;
    std::function<InlineStyle(const PdfRun&)> markOf;
    std::function<std::string(const PdfParagraph&, const std::string& content)> paragraph;
    std::function<std::string(int columns)> tableStart;
    std::string rowStart;
    std::string rowEnd;
    std::string tableEnd;
    std::function<std::string(const TableCell&)> cell;
    std::function<std::string(const PdfFigure&)> figure = [](const PdfFigure&) { return ""; };
};

Layout textLayout() {
    return {.dialect = {.lineBreak = " / "},
            .markOf = [](const PdfRun&) { return InlineStyle{}; },
            .paragraph =
                [](const PdfParagraph& own, const std::string& content) {
                    return own.role != Role::Cell ? content + "\n\n" : content;
                },
            .tableStart = [](int) { return ""; },
            .rowEnd = "\n",
            .tableEnd = "\n",
            .cell =
                [](const TableCell& own) {
                    return fmt::format("{}{}{}", own.column > 0 ? "\t" : "", fmt::join(own.paragraphs, " "),
                                       std::string(own.columnSpan - 1, '\t'));
                }};
}

Layout htmlLayout() {
    const auto markOf = [](const PdfRun& run) {
        InlineStyle inlineStyle;
        for (const auto& [isOn, name] :
             {std::pair(run.isBold, "b"), {run.isItalic, "i"}, {run.isRaised, "sup"}})
            if (isOn)
                inlineStyle = {fmt::format("{}<{}>", inlineStyle.open, name),
                               fmt::format("</{}>{}", name, inlineStyle.close)};
        return inlineStyle;
    };
    const auto paragraph = [](const PdfParagraph& own, const std::string& content) {
        if (own.role == Role::Cell) return content;
        const std::string name = own.role == Role::Heading ? fmt::format("h{}", own.level) : "p";
        const char* kind = own.role == Role::ListItem   ? " class=\"item\""
                           : own.role == Role::Footnote ? " class=\"note\""
                                                        : "";
        return fmt::format("<{0}{1}>{2}</{0}>\n", name, kind, content);
    };
    const auto cell = [](const TableCell& own) {
        const auto span = [](const char* name, int count) {
            return count > 1 ? fmt::format(" {}=\"{}\"", name, count) : "";
        };
        return own.isCovered ? ""
                             : fmt::format("<td{}{}>{}</td>\n", span("colspan", own.columnSpan),
                                           span("rowspan", own.rowSpan), fmt::join(own.paragraphs, "<br>"));
    };
    return {xmlDialect("<br>"), markOf,    paragraph,    [](int) { return "<table>\n"; },
            "<tr>\n",           "</tr>\n", "</table>\n", cell};
}

Layout wordLayout(bool isRightToLeft) {
    const auto markOf = [isRightToLeft](const PdfRun& run) {
        return InlineStyle{
            .open = fmt::format("<w:r><w:rPr>{}{}{}{}</w:rPr><w:t xml:space=\"preserve\">",
                                run.isBold ? "<w:b/><w:bCs/>" : "", run.isItalic ? "<w:i/><w:iCs/>" : "",
                                run.isRaised ? "<w:vertAlign w:val=\"superscript\"/>" : "",
                                isRightToLeft ? "<w:rtl/>" : ""),
            .close = "</w:t></w:r>",
            .holdsOnlyText = true};
    };
    const auto paragraph = [isRightToLeft](const PdfParagraph& own, const std::string& content) {
        const std::string style = own.role == Role::Heading    ? fmt::format("Heading{}", own.level)
                                  : own.role == Role::ListItem ? "List"
                                  : own.role == Role::Footnote ? "FootnoteText"
                                                               : "Normal";
        return fmt::format("<w:p><w:pPr><w:pStyle w:val=\"{}\"/>{}</w:pPr>{}</w:p>", style,
                           isRightToLeft ? "<w:bidi/>" : "", content);
    };
    const auto cell = [](const TableCell& own) {
        return fmt::format(R"(<w:tc><w:tcPr><w:gridSpan w:val="{}"/>{}</w:tcPr>{}{}</w:tc>)", own.columnSpan,
                           own.isCovered     ? "<w:vMerge/>"
                           : own.rowSpan > 1 ? R"(<w:vMerge w:val="restart"/>)"
                                             : "",
                           fmt::join(own.paragraphs, ""), own.paragraphs.empty() ? "<w:p/>" : "");
    };
    const auto tableStart = [](int columns) {
        constexpr int textWidth = 9000;  // in twentieths of a point
        std::string markup = R"(<w:tbl><w:tblPr><w:tblW w:w="5000" w:type="pct"/><w:tblBorders>)";
        for (const char* side : {"top", "left", "bottom", "right", "insideH", "insideV"})
            markup += fmt::format(R"(<w:{} w:val="single" w:sz="4" w:color="999999"/>)", side);
        markup +=
            R"(</w:tblBorders><w:tblCellMar><w:left w:w="100" w:type="dxa"/><w:right w:w="100" w:type="dxa"/></w:tblCellMar></w:tblPr><w:tblGrid>)";
        for (int column = 0; column < columns; ++column)
            markup += fmt::format(R"(<w:gridCol w:w="{}"/>)", textWidth / columns);
        return markup + "</w:tblGrid>";
    };
    Layout layout{xmlDialect("<w:r><w:br/></w:r>"),
                  markOf,
                  paragraph,
                  tableStart,
                  "<w:tr>",
                  "</w:tr>",
                  "</w:tbl><w:p/>",
                  cell};
    layout.dialect.bareText = markOf({});
    return layout;
}

std::string contentOf(const PdfParagraph& paragraph, const Layout& layout, Pass& pass) {
    PassageBuilder builder;
    for (const PdfRun& run : paragraph.runs) {
        InlineStyle inlineStyle = layout.markOf(run);
        if (!inlineStyle.open.empty()) inlineStyle.emphasis = {run.isBold, run.isItalic};
        if (run.isRaised && !hasLetter(run.text)) {
            builder.add({.kind = InlineObject::Kind::Closing,
                         .markup = inlineStyle.open.empty()
                                       ? "[" + run.text + "]"
                                       : inlineStyle.open + escapedContent(run.text) + inlineStyle.close,
                         .mayRepeat = true});
        } else if (!run.text.empty()) {
            builder.open(inlineStyle);
            builder.addText(run.text);
            builder.close();
        }
    }
    Passage passage = builder.finish();
    passage.boxes = paragraph.boxes;
    passage.unsureWords = paragraph.unsureWords;
    pass.place = paragraph.boxes.empty() ? "" : fmt::format("page {}", paragraph.boxes.front().page);
    return pass.rewrite(passage, layout.dialect).value_or(written(passage, passage.cells, layout.dialect));
}

std::string tableOf(std::span<const PdfParagraph> paragraphs, const Layout& layout, Pass& pass) {
    std::map<int, std::map<int, TableCell>> rows;
    int columns = 1;
    for (const PdfParagraph& own : paragraphs) {
        for (int row = own.row; row < own.row + own.rowSpan; ++row)
            rows[row].try_emplace(own.column,
                                  TableCell{own.column, own.columnSpan, own.rowSpan, row > own.row});
        rows[own.row][own.column].paragraphs.push_back(layout.paragraph(own, contentOf(own, layout, pass)));
        columns = std::max(columns, own.column + own.columnSpan);
    }
    std::string table = layout.tableStart(columns);
    for (auto& [index, row] : rows) {
        table += layout.rowStart;
        for (int column = 0; column < columns; column += row[column].columnSpan)
            table += layout.cell(row.try_emplace(column, TableCell{column}).first->second);
        table += layout.rowEnd;
    }
    return table + layout.tableEnd;
}

std::string bodyOf(const PdfText& pdf, const Layout& layout, Pass& pass) {
    const std::span<const PdfParagraph> paragraphs = pdf.paragraphs;
    std::string body;
    auto figure = pdf.figures.begin();
    for (std::size_t first = 0, end = 1;; first = end++) {
        for (; figure != pdf.figures.end() && figure->before <= first; ++figure)
            body += layout.figure(*figure);
        if (first == paragraphs.size()) return body;
        const PdfParagraph& own = paragraphs[first];
        while (own.role == Role::Cell && end < paragraphs.size() && paragraphs[end].table == own.table) ++end;
        body += own.role == Role::Cell ? tableOf(paragraphs.subspan(first, end - first), layout, pass)
                                       : layout.paragraph(own, contentOf(own, layout, pass));
    }
}

std::string wordFileOf(std::string_view bytes, const PdfText& pdf, bool isRightToLeft, Pass& pass) {
    constexpr double dotsPerInch = 200;
    constexpr double maxSide = 2400;  // in pixels
    // A larger PNG is a photograph.
    constexpr std::size_t maxLosslessBytes = 300'000;
    NewWordFile file;
    Layout layout = wordLayout(isRightToLeft);
    if (!pass.isDry)
        layout.figure = [&](const PdfFigure& figure) {
            using Format = pdf::Rendering::Format;
            const PageBox& box = figure.box;
            const double resolution = std::min(dotsPerInch, 72 * maxSide / std::max(box.width, box.height));
            std::string picture = pdf::rendered(bytes, {box, resolution, Format::Png}, pass.stop);
            if (picture.size() <= maxLosslessBytes)
                return file.addPicture(std::move(picture), "png", box.width, box.height);
            return file.addPicture(pdf::rendered(bytes, {box, resolution, Format::Jpeg}, pass.stop), "jpeg",
                                   box.width, box.height);
        };
    return file.finish(bodyOf(pdf, layout, pass), pass.retags() ? pass.regionalTarget() : "");
}

}  // namespace

std::string reflowed(std::string_view bytes, const PdfText& pdf, std::string_view format, Pass& pass) {
    if (format != "text" || pdf.sheets.empty() || !pdf.sheets.front()->isScan)
        pass.notice(fmt::format("the layout of a PDF is not kept{}; to keep it, {}",
                                format == "docx" || pdf.figures.empty() ? "" : ", nor are its pictures",
                                remedy::keepLayout));
    for (const std::string& notice : pdf.notices) pass.notice(notice);
    const bool isRightToLeft = pass.retags() && pass.isIntoRightToLeft();
    if (format == "text") return bodyOf(pdf, textLayout(), pass);
    if (format == "docx") return wordFileOf(bytes, pdf, isRightToLeft, pass);
    return fmt::format(
        "<!DOCTYPE html>\n<html lang=\"{}\"{}>\n<head>\n<meta "
        "charset=\"utf-8\">\n<title>Translation</title>\n"
        "<style>body {{ max-width: 45em; margin: 2em auto; font: 1em/1.5 sans-serif }} .item {{ "
        "margin-inline-start: 2em }} "
        ".note {{ font-size: small }} table {{ border-collapse: collapse }} td {{ border: 1px solid #999; "
        "padding: .3em }}</style>\n"
        "</head>\n<body>\n{}</body>\n</html>\n",
        escapedAttribute(pass.direction.to), isRightToLeft ? " dir=\"rtl\"" : "",
        bodyOf(pdf, htmlLayout(), pass));
}

}  // namespace dragoman
