#include "engine/documents/filters/office/drawing.h"

#include <fmt/core.h>

#include "engine/documents/filters/labels.h"

namespace dragoman {
namespace {

InlineStyle textMark(const std::string& prefix, const std::string& properties) {
    return {.open = fmt::format("<{0}r>{1}<{0}t>", prefix, properties),
            .close = fmt::format("</{0}t></{0}r>", prefix),
            .holdsOnlyText = true};
}

void addRun(const MarkupTree& xml, const Node& run, const ForeignText& foreign, PassageBuilder& builder) {
    const Node* properties = run.child("a:rPr");
    const Node* text = run.child("a:t");
    if (text == nullptr) return;
    // What the spelling checker noted is out of date.
    const std::string look = properties == nullptr ? "" : withoutAttributes(xml.markupOf(*properties), "err");
    InlineStyle inlineStyle = textMark(xml.prefixOf(run), look);
    inlineStyle.key = "run" + withoutAttributes(look, "dirty smtClean smtId noProof lang altLang kumimoji");
    inlineStyle.isUnique = properties != nullptr && properties->child("a:hlinkClick") != nullptr;
    inlineStyle.emphasis = {attributeIn(look, "b") == "1", attributeIn(look, "i") == "1",
                            inlineStyle.isUnique};
    const std::string language = attributeIn(look, "lang").value_or("");
    if (foreign.has(language)) inlineStyle.key += language;
    builder.open(std::move(inlineStyle));
    foreign.has(language) ? addKeptWords(xml.textOf(*text), builder) : builder.addText(xml.textOf(*text));
    builder.close();
}

}  // namespace

void translateDrawingParagraph(MarkupTree& xml, const Node& paragraph, const ForeignText& foreign,
                               Pass& pass) {
    PassageBuilder builder;
    TextSpan span;
    for (const Node* child : paragraph.children()) {
        if (!child->isElement() || child->is("a:pPr a:endParaRPr")) continue;
        span = span.with(child->whole());
        if (child->is("a:r"))
            addRun(xml, *child, foreign, builder);
        else if (child->is("a:br"))
            builder.add({InlineObject::Kind::Line, xml.markupOf(*child), "\n"});
        else
            builder.add({InlineObject::Kind::Object, xml.markupOf(*child), xml.textOf(*child)});
    }
    const std::string prefix = xml.prefixOf(paragraph);
    Dialect dialect = xmlDialect("<" + prefix + "br/>");
    dialect.bareText = textMark(prefix, {});
    if (auto result = pass.rewrite(builder.finish(), dialect)) xml.replace(span, std::move(*result));
}

}  // namespace dragoman
