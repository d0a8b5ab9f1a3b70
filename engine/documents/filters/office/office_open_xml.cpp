#include <re2/re2.h>

#include "engine/documents/filters/filters.h"
#include "engine/documents/filters/labels.h"
#include "engine/documents/filters/office/box_fitting.h"
#include "engine/documents/filters/office/drawing.h"
#include "engine/documents/filters/office/languages.h"
#include "engine/documents/filters/office/word.h"
#include "engine/documents/filters/office/word_direction.h"
#include "engine/documents/filters/office/word_properties.h"
#include "engine/documents/filters/office/workbook.h"
#include "engine/text/replacing.h"

namespace dragoman {
namespace {

// From the schema of the Open XML SDK.
constexpr std::size_t maxWordTip = 260;
constexpr std::size_t maxTableCaption = 255;

class PartTranslator {
public:
    PartTranslator(MarkupTree& xml, const ForeignText& foreign, Pass& pass)
        : xml_(xml),
          foreign_(foreign),
          pass_(pass),
          isTemplate_(contains(pass.place, "Master") || contains(pass.place, "Layout")) {}

    /// Inner paragraphs, such as those of a text box, are done before the one that holds them.
    void visit(const Node& element, bool translates, const Node* dropCap = nullptr) {
        if (element.is("w:del w:moveFrom w:rPrChange w:pPrChange m:oMath")) return;
        translates = translates && !isPrompt(element);
        const Node* initial = nullptr;
        for (const Node* child : element.children()) {
            if (!child->isElement()) continue;
            const bool isInitial = isDropCap(xml_, *child);
            visit(*child, translates && !isInitial, initial);
            if (child->is("w:p w:tbl")) initial = isInitial ? child : nullptr;
        }
        retagOfficeElement(xml_, element, pass_, foreign_);
        if (translates && element.is("w:p")) translateWordParagraph(xml_, element, dropCap, foreign_, pass_);
        if (translates) translate(element);
    }

private:
    /// Such as "Click to add a title", which only an author sees.
    bool isPrompt(const Node& element) const {
        const Node* placeholder = isTemplate_ && element.is("p:sp") ? element.find("p:ph") : nullptr;
        return placeholder != nullptr && !isAmong(xml_.attribute(*placeholder, "type"), "ftr hdr");
    }

    void translate(const Node& element) {
        if (element.is("a:p")) return translateDrawingParagraph(xml_, element, foreign_, pass_);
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
        if (element.is("w:hyperlink")) translateAttributes(xml_, element, "tooltip", pass_, maxWordTip);
        if (element.is("a:hlinkClick")) translateAttributes(xml_, element, "tooltip", pass_);
        if (element.is("w:tblCaption")) translateAttributes(xml_, element, "val", pass_, maxTableCaption);
        if (element.is("w:tblDescription")) translateAttributes(xml_, element, "val", pass_);
        if (element.name.starts_with("v:"))
            translateAttributes(xml_, element, element.is("v:textpath") ? "string" : "alt", pass_);
        translateProperty(xml_, element, pass_);
    }

    MarkupTree& xml_;
    const ForeignText& foreign_;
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

ForeignText foreignTextOf(const std::vector<std::string>& parts, Package& package, Pass& pass) {
    ForeignText foreign;
    std::string declared;
    for (const std::string& name : parts) {
        if (contains(name, "Master") || contains(name, "Layout")) continue;
        package.rewriteXml(name, [&](MarkupTree& xml) {
            for (const Node& node : xml.root().descendants()) {
                if (node.is("w:rPrDefault")) declared = wordProperty(xml, node, "w:lang");
                const Node* text = node.is("w:r a:r") ? node.child("w:t a:t") : nullptr;
                if (text == nullptr) continue;
                const Node* properties = node.child("a:rPr");
                foreign.add(properties != nullptr ? xml.attribute(*properties, "lang")
                                                  : wordProperty(xml, node, "w:lang"),
                            xml.textOf(*text));
            }
        });
    }
    foreign.settle(declared, pass);
    return foreign;
}

void translatePart(const std::string& name, Package& package, const ForeignText& foreign, Pass& pass) {
    pass.place = name;
    std::optional<BoxFitter> boxes;
    if (!pass.isDry && mayHaveBoxes(package.read(name))) boxes.emplace(name, package);
    package.rewriteXml(name,
                       [&](MarkupTree& xml) { PartTranslator(xml, foreign, pass).visit(xml.root(), true); });
    if (boxes) package.rewriteXml(name, [&](MarkupTree& xml) { boxes->fit(xml, pass); });
    if (name.starts_with("word/") && pass.retags() && pass.turns())
        package.rewriteXml(name, [&](MarkupTree& xml) { setWordDirection(xml, pass.isIntoRightToLeft()); });
}

}  // namespace

void filterOfficeOpenXml(Package& package, Pass& pass) {
    if (package.has("xl/workbook.xml")) translateWorkbook(package, pass);
    const std::vector<std::string> parts = partsWithText(package);
    const ForeignText foreign = foreignTextOf(parts, package, pass);
    for (const std::string& name : parts) translatePart(name, package, foreign, pass);
    for (const std::string& name : package.names()) {
        if (contains(name, "/embeddings/") || contains(name, "/afchunk"))
            pass.notice("the files that are embedded in it, such as the data of a chart, stay untranslated");
        if (name.starts_with("_xmlsignatures/"))
            pass.notice("its digital signature does not hold for the translation");
    }
}

}  // namespace dragoman
