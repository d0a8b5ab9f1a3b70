#include <re2/re2.h>

#include <charconv>

#include "engine/documents/filters/filters.h"
#include "engine/documents/filters/labels.h"
#include "engine/documents/filters/office/cell_texts.h"
#include "engine/documents/filters/office/languages.h"
#include "engine/documents/filters/office/open_document_sheets.h"
#include "engine/documents/filters/office/open_document_styles.h"
#include "engine/documents/inline/typography.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

using enum InlineObject::Kind;

// More spaces than this in a row lay out a line.
constexpr int maxSpacesInSentence = 2;

constexpr std::string_view fieldsWithProse =
    "text:reference-ref text:bookmark-ref text:sequence-ref text:chapter text:title text:subject "
    "text:description "
    "text:text-input text:placeholder text:conditional-text";

class OdfParagraphReader {
public:
    OdfParagraphReader(const MarkupTree& xml, const AutomaticStyles& styles, const ForeignText& foreign,
                       const Node& paragraph)
        : xml_(xml), styles_(styles), foreign_(foreign), isSpaced_(isLetterSpaced(xml.textOf(paragraph))) {
        gather(paragraph);
    }

    Passage finish() { return builder_.finish(); }

private:
    void gather(const Node& container) {
        for (const Node* child : container.children()) {
            if (child->isText())
                builder_.addCollapsed(xml_.textOf(*child));
            else if (child->is("text:span"))
                addSpan(*child);
            else if (child->is("text:s"))
                addSpaces(*child);
            else if (child->is("text:a text:meta") ||
                     (child->is(fieldsWithProse) && hasLetter(xml_.textOf(*child))))
                addMark(*child, {.isUnique = true,
                                 .holdsOnlyText = child->is(fieldsWithProse),
                                 .emphasis = {.isLink = child->is("text:a")}});
            else if (child->isElement())
                builder_.add(insetOf(*child));
        }
    }

    void addMark(const Node& element, InlineStyle inlineStyle) {
        if (element.content().empty()) return builder_.add({Closing, xml_.markupOf(element)});
        inlineStyle.open = xml_.current(element.startTag());
        inlineStyle.close = xml_.current(element.endTag());
        builder_.open(std::move(inlineStyle));
        gather(element);
        builder_.close();
    }

    void addSpan(const Node& span) {
        const std::string style = xml_.attribute(span, "style-name");
        const std::string text = xml_.textOf(span);
        const bool isPlain = std::ranges::none_of(span.descendants(), &Node::isElement);
        if (styles_.isCode(style) || (foreign_.has(styles_.languageOf(style)) && hasLetter(text)))
            return builder_.add({.markup = xml_.markupOf(span), .shown = text, .mayRepeat = isPlain});
        if (styles_.isRaised(style) && !hasLetter(text) && !hasAny(text, isSpace))
            return builder_.add({.kind = Closing, .markup = xml_.markupOf(span), .mayRepeat = isPlain});
        const std::string look = styles_.lookOf(style) + xml_.attribute(span, "class-names");
        const Emphasis emphasis{contains(look, "bold") || look.starts_with("Strong"),
                                contains(look, "italic") || look.starts_with("Emphasis")};
        look.empty() ? gather(span) : addMark(span, {.key = look, .emphasis = emphasis});
    }

    void addSpaces(const Node& spaces) {
        const std::string given = xml_.attribute(spaces, "c");
        int count = 1;
        std::from_chars(given.data(), given.data() + given.size(), count);
        if (count >= maxSpacesInSentence && !isSpaced_)
            return builder_.add({Break, xml_.markupOf(spaces), " "});
        builder_.addText(" ");
    }

    InlineObject insetOf(const Node& node) const {
        InlineObject inlineObject{Closing, xml_.markupOf(node)};
        if (node.is("text:line-break")) return {Line, inlineObject.markup, "\n"};
        if (node.is("text:tab")) return {Break, inlineObject.markup, " "};
        if (node.name.ends_with("-start") || node.name.ends_with("-end") || node.is("office:annotation")) {
            inlineObject.pair =
                xml_.attribute(node, "name") + xml_.attribute(node, "change-id") + xml_.attribute(node, "id");
            inlineObject.kind = node.name.ends_with("-end") || inlineObject.pair.empty() ? Closing : Opening;
        } else if (node.name.starts_with("draw:")) {
            inlineObject.kind = xml_.attribute(node, "anchor-type") == "as-char" ? Object : Closing;
        } else if (!node.is("text:note text:number") &&
                   (!node.content().empty() || node.is("text:page-number text:page-count"))) {
            inlineObject = {Object, inlineObject.markup, xml_.textOf(node)};
        }
        return inlineObject;
    }

    const MarkupTree& xml_;
    const AutomaticStyles& styles_;
    const ForeignText& foreign_;
    bool isSpaced_;
    PassageBuilder builder_;
};

Dialect dialectFor(const std::string& prefix) {
    return {[prefix](std::string_view text) {
                // A second space would collapse.
                return replaced(escapedContent(text), "  ", " <" + prefix + "s/>");
            },
            "<" + prefix + "line-break/>"};
}

class OdfPartTranslator {
public:
    OdfPartTranslator(MarkupTree& xml, const ForeignText& foreign, Pass& pass)
        : xml_(xml), styles_(xml), foreign_(foreign), pass_(pass), texts_(pass) {}

    void run() {
        const Node* workbook = xml_.root().find("office:spreadsheet");
        isWorkbook_ = workbook != nullptr;
        if (isWorkbook_) surveySpreadsheet(xml_, *workbook, texts_);
        visit(xml_.root());
        for (const Node* cell : results_) followResult(*cell);
        texts_.report();
    }

private:
    /// Inner paragraphs, such as those of a note, are done before the one that holds them.
    void visit(const Node& element) {
        if (element.is("text:tracked-changes table:tracked-changes")) return;
        retagOpenDocumentElement(xml_, element, pass_, foreign_);
        if (element.is("table:table-cell table:covered-table-cell")) return visitCell(element);
        for (const Node* child : element.children())
            if (child->isElement()) visit(*child);
        if (element.is("draw:frame draw:custom-shape draw:rect") && !pass_.isDry) fitBox(element);
        if (element.is("text:p text:h")) translateParagraph(element, false);
        if (element.is("svg:title svg:desc text:index-title-template"))
            translateContent(xml_, element, pass_);
        translateProperty(xml_, element, pass_);
    }

    /// By the format's own means, if its text has grown. On a slide text can shrink, and in a text only the
    /// frame can grow.
    void fitBox(const Node& shape) {
        const Node* box = shape.is("draw:frame") ? shape.child("draw:text-box") : &shape;
        if (box == nullptr || !xml_.attribute(*box, "min-height").empty()) return;
        const auto lengthOf = [](std::string markup) {
            static const RE2 space("<text:s[ /][^>]*>");
            static const RE2 tag("<[^>]*>");
            RE2::GlobalReplace(&markup, space, " ");
            RE2::GlobalReplace(&markup, tag, "");
            return widthOf(markup);
        };
        if (lengthOf(xml_.markupOf(*box)) <= lengthOf(std::string(box->whole().in(xml_.source())))) return;
        const std::string height = xml_.attribute(shape, "height");
        const Node* style = styles_.elementOf(xml_.attribute(shape, "style-name"));
        const Node* properties = style != nullptr ? style->child("style:graphic-properties") : nullptr;
        if (properties != nullptr && xml_.attribute(*properties, "auto-grow-height") == "true") return;
        if (!isText_ && properties != nullptr) {
            xml_.setAttribute(*properties, "draw:auto-grow-height", "false");
            xml_.setAttribute(*properties, "style:shrink-to-fit", "true");
        } else if (isText_ && box != &shape && !height.empty() && contains(xml_.source(), "xmlns:fo=")) {
            xml_.setAttribute(*box, "fo:min-height", height);
        } else {
            pass_.notice("the text of a box has grown; check that it still fits");
        }
    }

    void visitCell(const Node& cell) {
        const std::string type = xml_.attribute(cell, "value-type");
        const bool isResult = !xml_.attribute(cell, "formula").empty();
        const bool isText = !isResult && (type.empty() || type == "string");
        for (const Node* child : cell.children()) {
            if (child->is("text:p") && (isWorkbook_ || !isText)) {
                if (isText) translateParagraph(*child, true);
            } else if (child->isElement()) {
                visit(*child);
            }
        }
        if (isResult && type == "string") results_.push_back(&cell);
        if (const auto translation =
                isText ? texts_.translationOf(xml_.attribute(cell, "string-value")) : std::nullopt)
            xml_.setAttribute(cell, "string-value", *translation);
    }

    /// What a formula gave, for the programs that do not work it out again.
    void followResult(const Node& cell) {
        const Node* shown = cell.child("text:p");
        const auto translation = shown != nullptr ? texts_.translationOf(xml_.textOf(*shown)) : std::nullopt;
        if (!translation) return;
        if (!xml_.attribute(cell, "string-value").empty())
            xml_.setAttribute(cell, "string-value", *translation);
        xml_.setContent(*shown, escapedContent(*translation));
    }

    void translateParagraph(const Node& paragraph, bool isInSheet) {
        const std::string style = xml_.attribute(paragraph, "style-name");
        if (styles_.isCode(style) ||
            (foreign_.has(styles_.languageOf(style)) && paragraph.find("text:span") == nullptr))
            return;
        Passage passage = OdfParagraphReader(xml_, styles_, foreign_, paragraph).finish();
        const std::string prefix = xml_.prefixOf(paragraph);
        const bool isIndented = paragraph.descendantCount > 0 && paragraph.descendants().front().is("text:s");
        const bool hasSpace = passage.text.starts_with(' ');
        auto result = isInSheet ? texts_.rewrite(std::move(passage), dialectFor(prefix))
                                : pass_.rewrite(std::move(passage), dialectFor(prefix));
        if (!result) return;
        // A space at the start of a paragraph counts only as an element.
        if (result->starts_with(' ') && (isIndented || !hasSpace))
            result->replace(0, 1, "<" + prefix + "s/>");
        xml_.setContent(paragraph, *result);
    }

    MarkupTree& xml_;
    AutomaticStyles styles_;
    const ForeignText& foreign_;
    Pass& pass_;
    CellTexts texts_;
    bool isWorkbook_ = false;
    bool isText_ = xml_.root().find("office:text") != nullptr;
    std::vector<const Node*> results_;  // cells whose formulas give text
};

void surveyLanguages(const MarkupTree& xml, const AutomaticStyles& styles, const Node& element,
                     const std::string& language, ForeignText& foreign) {
    for (const Node* child : element.children()) {
        if (child->isText()) foreign.add(language, xml.textOf(*child));
        const std::string own = child->is("text:p text:h text:span")
                                    ? styles.languageOf(xml.attribute(*child, "style-name"))
                                    : "";
        surveyLanguages(xml, styles, *child, own.empty() ? language : own, foreign);
    }
}

std::string defaultLanguageOf(Package& package) {
    std::string language;
    if (!package.has("styles.xml")) return language;
    package.rewriteXml("styles.xml", [&](MarkupTree& xml) {
        for (const Node& style : xml.root().descendants())
            if (const Node* text =
                    style.is("style:default-style") ? style.child("style:text-properties") : nullptr;
                text != nullptr && language.empty())
                language = xml.attribute(*text, "language");
    });
    return language;
}

}  // namespace

void filterOpenDocument(Package& package, Pass& pass) {
    if (package.has("META-INF/manifest.xml") &&
        contains(package.read("META-INF/manifest.xml"), "encryption-data"))
        throw Error("is protected by a password; save a copy without it");
    // Charts and other embedded objects have parts of the same names.
    std::vector<std::string> parts{"content.xml"};
    for (const std::string& name : package.names())
        if (name != parts.front() &&
            isAmong(name.substr(name.rfind('/') + 1), "content.xml styles.xml meta.xml"))
            parts.push_back(name);
    ForeignText foreign;
    package.rewriteXml(parts.front(), [&](MarkupTree& xml) {
        surveyLanguages(xml, AutomaticStyles(xml), xml.root(), "", foreign);
    });
    foreign.settle(defaultLanguageOf(package), pass);
    for (const std::string& name : parts) {
        pass.place = name;
        package.rewriteXml(name, [&](MarkupTree& xml) { OdfPartTranslator(xml, foreign, pass).run(); });
    }
    if (package.has("META-INF/documentsignatures.xml"))
        pass.notice("its digital signature does not hold for the translation");
}

}  // namespace dragoman
