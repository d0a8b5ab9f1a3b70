#include <re2/re2.h>

#include "engine/documents/filters/filters.h"
#include "engine/documents/filters/labels.h"
#include "engine/documents/filters/office/drawing.h"
#include "engine/documents/filters/office/languages.h"
#include "engine/documents/filters/office/word.h"
#include "engine/documents/filters/office/workbook.h"
#include "engine/text/replacing.h"

namespace dragoman {
namespace {

class PartTranslator {
public:
    PartTranslator(MarkupTree& xml, Pass& pass)
        : xml_(xml),
          pass_(pass),
          isTemplate_(contains(pass.place, "Master") || contains(pass.place, "Layout")) {}

    /// Inner paragraphs, such as those of a text box, are done before the one that holds them.
    void visit(const Node& element, bool translates) {
        if (element.is("w:del w:moveFrom w:rPrChange w:pPrChange m:oMath")) return;
        translates = translates && !isPrompt(element);
        const auto visitChildren = [&] {
            for (const Node* child : element.children())
                if (child->isElement()) visit(*child, translates);
        };
        element.is("w:txbxContent") ? pass_.watchBox(visitChildren) : visitChildren();
        retagOfficeElement(xml_, element, pass_);
        if (translates) translate(element);
    }

private:
    /// Such as "Click to add a title", which only an author sees.
    bool isPrompt(const Node& element) const {
        const Node* placeholder = isTemplate_ && element.is("p:sp") ? element.find("p:ph") : nullptr;
        return placeholder != nullptr && !isAmong(xml_.attribute(*placeholder, "type"), "ftr hdr");
    }

    void translate(const Node& element) {
        if (element.is("w:p")) return translateWordParagraph(xml_, element, pass_);
        if (element.is("a:p")) return translateDrawingParagraph(xml_, element, pass_);
        if (element.is("w:sdt")) return unbindContentControl(xml_, element);
        if (element.is("p:text")) return translateContent(xml_, element, pass_);
        if (element.is("c:strCache c:multiLvlStrCache c:strLit c:txData") ||
            (element.is("c:tx") && element.child("c:v") != nullptr)) {
            for (const Node& value : element.descendants())
                if (value.is("c:v")) translateContent(xml_, value, pass_);
            return;
        }
        if (isAmong(localName(element.name), "docPr cNvPr"))
            translateAttributes(xml_, element, "descr title", pass_);
        if (element.is("w:hyperlink a:hlinkClick")) translateAttributes(xml_, element, "tooltip", pass_);
        if (element.is("w:tblCaption w:tblDescription")) translateAttributes(xml_, element, "val", pass_);
        if (element.name.starts_with("v:"))
            translateAttributes(xml_, element, element.is("v:textpath") ? "string" : "alt", pass_);
        translateProperty(xml_, element, pass_);
    }

    MarkupTree& xml_;
    Pass& pass_;
    bool isTemplate_;
};

/// The main text first, and slide 2 before slide 10.
std::vector<std::string> partsWithText(const Package& package) {
    static const RE2 wanted(R"((?:word|ppt|xl)/.*\.xml|docProps/core\.xml)");
    static const RE2 main(R"(word/document\d*\.xml|ppt/slides/.*)");
    std::vector<std::string> parts;
    for (const std::string& name : package.names())
        if (RE2::FullMatch(name, wanted) && !isWorkbookPart(name) && !contains(name, "/theme/"))
            parts.push_back(name);
    std::ranges::sort(parts, {}, [](const std::string& name) {
        return std::tuple(!RE2::FullMatch(name, main), name.substr(0, name.find_first_of("0123456789")),
                          name.size(), name);
    });
    return parts;
}

}  // namespace

void filterOfficeOpenXml(Package& package, Pass& pass) {
    if (package.has("xl/workbook.xml")) translateWorkbook(package, pass);
    for (const std::string& name : partsWithText(package)) {
        pass.place = name;
        package.rewriteXml(name, [&](MarkupTree& xml) { PartTranslator(xml, pass).visit(xml.root(), true); });
    }
    for (const std::string& name : package.names()) {
        if (contains(name, "/embeddings/") || contains(name, "/afchunk"))
            pass.notice("the files that are embedded in it, such as the data of a chart, stay untranslated");
        if (name.starts_with("_xmlsignatures/"))
            pass.notice("its digital signature does not hold for the translation");
    }
}

}  // namespace dragoman
