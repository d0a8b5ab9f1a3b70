#include "engine/documents/filters/reflowed_pdf.h"

#include <fmt/core.h>

#include "engine/documents/filters/labels.h"
#include "engine/documents/package.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

using Role = PdfParagraph::Role;

/// How a format spells a reflowed document.
struct Layout {
    Dialect dialect;
    std::function<InlineStyle(const PdfRun&)> markOf;
    std::function<std::string(const PdfParagraph&, const std::string& content)> paragraph;
    std::function<std::string(int columns)> tableStart;
    std::string rowStart;
    std::string rowEnd;
    std::string tableEnd;
};

Layout textLayout() {
    return {
        .dialect = {.lineBreak = " / "},
        .markOf = [](const PdfRun&) { return InlineStyle{}; },
        .paragraph =
            [](const PdfParagraph& own, const std::string& content) {
                return own.role != Role::Cell ? content + "\n\n" : own.column > 0 ? "\t" + content : content;
            },
        .tableStart = [](int) { return ""; },
        .rowEnd = "\n",
        .tableEnd = "\n"};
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
        const std::string name = own.role == Role::Heading ? fmt::format("h{}", own.level)
                                 : own.role == Role::Cell  ? "td"
                                                           : "p";
        const char* kind = own.role == Role::ListItem   ? " class=\"item\""
                           : own.role == Role::Footnote ? " class=\"note\""
                                                        : "";
        return fmt::format("<{0}{1}>{2}</{0}>\n", name, kind, content);
    };
    return {xmlDialect("<br>"), markOf,    paragraph,   [](int) { return "<table>\n"; },
            "<tr>\n",           "</tr>\n", "</table>\n"};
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
        const std::string markup = fmt::format("<w:p><w:pPr><w:pStyle w:val=\"{}\"/>{}</w:pPr>{}</w:p>",
                                               style, isRightToLeft ? "<w:bidi/>" : "", content);
        return own.role == Role::Cell ? "<w:tc>" + markup + "</w:tc>" : markup;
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
                  "</w:tbl><w:p/>"};
    layout.dialect.bareText = markOf({});
    return layout;
}

std::string contentOf(const PdfParagraph& paragraph, const Layout& layout, Pass& pass) {
    PassageBuilder builder;
    for (const PdfRun& run : paragraph.runs) {
        const InlineStyle inlineStyle = layout.markOf(run);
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
    pass.place = paragraph.boxes.empty() ? "" : fmt::format("page {}", paragraph.boxes.front().page);
    return pass.rewrite(passage, layout.dialect).value_or(written(passage, passage.cells, layout.dialect));
}

std::string bodyOf(std::span<const PdfParagraph> paragraphs, const Layout& layout, Pass& pass) {
    const auto goesOn = [&](std::size_t i) {
        return i < paragraphs.size() && paragraphs[i].role == Role::Cell &&
               (paragraphs[i].row > 0 || paragraphs[i].column > 0);
    };
    std::string body;
    for (std::size_t i = 0; i < paragraphs.size(); ++i) {
        const PdfParagraph& own = paragraphs[i];
        const bool isCell = own.role == Role::Cell;
        int columns = 1;
        while (isCell && !goesOn(i) && goesOn(i + columns) && paragraphs[i + columns].row == 0) ++columns;
        if (isCell && !goesOn(i)) body += layout.tableStart(columns);
        if (isCell && own.column == 0) body += layout.rowStart;
        body += layout.paragraph(own, contentOf(own, layout, pass));
        if (isCell && (!goesOn(i + 1) || paragraphs[i + 1].column == 0)) body += layout.rowEnd;
        if (isCell && !goesOn(i + 1)) body += layout.tableEnd;
    }
    return body;
}

std::string wordStyles(const std::string& language) {
    std::string styles = fmt::format(
        R"(<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri"/><w:sz w:val="22"/>{}</w:rPr></w:rPrDefault></w:docDefaults>)",
        language.empty() ? "" : withAttribute("<w:lang/>", "w:val", language));
    const auto add = [&](const std::string& id, const std::string& name, const std::string& paragraph,
                         const std::string& run) {
        styles += fmt::format(
            R"(<w:style w:type="paragraph" w:styleId="{}"><w:name w:val="{}"/><w:qFormat/><w:pPr>{}</w:pPr><w:rPr>{}</w:rPr></w:style>)",
            id, name, paragraph, run);
    };
    add("Normal", "Normal", R"(<w:spacing w:after="140" w:line="269" w:lineRule="auto"/>)", "");
    add("List", "List", R"(<w:spacing w:after="80"/><w:ind w:left="567" w:hanging="227"/>)", "");
    add("FootnoteText", "footnote text", R"(<w:spacing w:after="80"/>)", R"(<w:sz w:val="18"/>)");
    for (int level = 1; level <= 3; ++level)
        add(fmt::format("Heading{}", level), fmt::format("heading {}", level),
            fmt::format(R"(<w:keepNext/><w:spacing w:before="280" w:after="100"/><w:outlineLvl w:val="{}"/>)",
                        level - 1),
            fmt::format(R"(<w:b/><w:sz w:val="{}"/>)", 38 - 5 * level));
    return styles;
}

std::string wordPackage(const std::string& body, const std::string& language) {
    const std::string head = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
    const std::string schemas = "http://schemas.openxmlformats.org/";
    const auto relation = [&](const char* type, const char* target) {
        return fmt::format(
            R"({0}<Relationships xmlns="{1}package/2006/relationships"><Relationship Id="rId1" Type="{1}officeDocument/2006/relationships/{2}" Target="{3}"/></Relationships>)",
            head, schemas, type, target);
    };
    const auto part = [&](const char* name, const std::string& content) {
        return fmt::format(R"({0}<w:{1} xmlns:w="{2}wordprocessingml/2006/main">{3}</w:{1}>)", head, name,
                           schemas, content);
    };
    const std::string types = fmt::format(
        R"({0}<Types xmlns="{1}package/2006/content-types"><Default Extension="rels" ContentType="{2}package.relationships+xml"/>)"
        R"(<Override PartName="/word/document.xml" ContentType="{2}officedocument.wordprocessingml.document.main+xml"/>)"
        R"(<Override PartName="/word/styles.xml" ContentType="{2}officedocument.wordprocessingml.styles+xml"/></Types>)",
        head, schemas, "application/vnd.openxmlformats-");
    return Package::of({{"[Content_Types].xml", types},
                        {"_rels/.rels", relation("officeDocument", "word/document.xml")},
                        {"word/document.xml", part("document", "<w:body>" + body + "</w:body>")},
                        {"word/_rels/document.xml.rels", relation("styles", "styles.xml")},
                        {"word/styles.xml", part("styles", wordStyles(language))}});
}

}  // namespace

std::string reflowed(const PdfText& pdf, std::string_view format, Pass& pass) {
    pass.notice("the layout of a PDF is not kept: its paragraphs follow one another, without its pictures");
    for (const std::string& notice : pdf.notices) pass.notice(notice);
    const bool isRightToLeft = pass.retags() && pass.isIntoRightToLeft();
    if (format == "text") return bodyOf(pdf.paragraphs, textLayout(), pass);
    if (format == "docx")
        return wordPackage(bodyOf(pdf.paragraphs, wordLayout(isRightToLeft), pass),
                           pass.retags() ? pass.regionalTarget() : "");
    return fmt::format(
        "<!DOCTYPE html>\n<html lang=\"{}\"{}>\n<head>\n<meta "
        "charset=\"utf-8\">\n<title>Translation</title>\n"
        "<style>body {{ max-width: 45em; margin: 2em auto; font: 1em/1.5 sans-serif }} .item {{ "
        "margin-inline-start: 2em }} "
        ".note {{ font-size: small }} table {{ border-collapse: collapse }} td {{ border: 1px solid #999; "
        "padding: .3em }}</style>\n"
        "</head>\n<body>\n{}</body>\n</html>\n",
        escapedAttribute(pass.direction.to), isRightToLeft ? " dir=\"rtl\"" : "",
        bodyOf(pdf.paragraphs, htmlLayout(), pass));
}

}  // namespace dragoman
