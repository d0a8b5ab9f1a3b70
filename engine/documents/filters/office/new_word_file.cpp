#include "engine/documents/filters/office/new_word_file.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/documents/markup/tag.h"
#include "engine/documents/package.h"

namespace dragoman {
namespace {

constexpr std::string_view officeSchemas = "http://schemas.openxmlformats.org/";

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

}  // namespace

std::string NewWordFile::addPicture(std::string bytes, const char* extension, double width, double height) {
    constexpr double unitsInPoint = 12'700;
    constexpr double maxWidth = 450;
    constexpr double maxHeight = 620;
    const std::size_t id = pictures_.size() + 1;
    pictures_.emplace_back(fmt::format("media/picture{}.{}", id, extension), std::move(bytes));
    const double scale = unitsInPoint * std::min({1.0, maxWidth / width, maxHeight / height});
    return fmt::format(
        R"(<w:p><w:pPr><w:pStyle w:val="Normal"/><w:jc w:val="center"/></w:pPr><w:r><w:drawing>)"
        R"(<wp:inline xmlns:wp="{0}drawingml/2006/wordprocessingDrawing" xmlns:a="{0}drawingml/2006/main" )"
        R"(xmlns:pic="{0}drawingml/2006/picture" xmlns:r="{0}officeDocument/2006/relationships">)"
        R"(<wp:extent {1}/><wp:docPr id="{2}" name="Picture {2}"/><a:graphic><a:graphicData uri="{0}drawingml/2006/picture">)"
        R"(<pic:pic><pic:nvPicPr><pic:cNvPr id="{2}" name="Picture {2}"/><pic:cNvPicPr/></pic:nvPicPr>)"
        R"(<pic:blipFill><a:blip r:embed="rId{2}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>)"
        R"(<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {1}/></a:xfrm><a:prstGeom prst="rect"/></pic:spPr></pic:pic>)"
        R"(</a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>)",
        officeSchemas,
        fmt::format(R"(cx="{}" cy="{}")", std::lround(scale * width), std::lround(scale * height)), id);
}

std::string NewWordFile::finish(const std::string& body, const std::string& language) {
    const std::string head = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
    const auto relation = [&](std::size_t id, const char* type, const std::string& target) {
        return fmt::format(
            R"(<Relationship Id="rId{}" Type="{}officeDocument/2006/relationships/{}" Target="{}"/>)", id,
            officeSchemas, type, target);
    };
    const auto relations = [&](const std::string& content) {
        return fmt::format(R"({}<Relationships xmlns="{}package/2006/relationships">{}</Relationships>)",
                           head, officeSchemas, content);
    };
    const auto part = [&](const char* name, const std::string& content) {
        return fmt::format(R"({0}<w:{1} xmlns:w="{2}wordprocessingml/2006/main">{3}</w:{1}>)", head, name,
                           officeSchemas, content);
    };
    const std::string types = fmt::format(
        R"({0}<Types xmlns="{1}package/2006/content-types"><Default Extension="rels" ContentType="{2}package.relationships+xml"/>)"
        R"(<Default Extension="png" ContentType="image/png"/><Default Extension="jpeg" ContentType="image/jpeg"/>)"
        R"(<Override PartName="/word/document.xml" ContentType="{2}officedocument.wordprocessingml.document.main+xml"/>)"
        R"(<Override PartName="/word/styles.xml" ContentType="{2}officedocument.wordprocessingml.styles+xml"/></Types>)",
        head, officeSchemas, "application/vnd.openxmlformats-");
    std::vector<std::pair<std::string, std::string>> parts{
        {"[Content_Types].xml", types},
        {"_rels/.rels", relations(relation(1, "officeDocument", "word/document.xml"))},
        {"word/document.xml", part("document", "<w:body>" + body + "</w:body>")},
        {"word/styles.xml", part("styles", wordStyles(language))}};
    std::string own;
    std::size_t id = 0;
    for (auto& [name, bytes] : pictures_) {
        own += relation(++id, "image", name);
        parts.emplace_back("word/" + name, std::move(bytes));
    }
    parts.emplace_back("word/_rels/document.xml.rels",
                       relations(own + relation(id + 1, "styles", "styles.xml")));
    return Package::of(parts);
}

}  // namespace dragoman
