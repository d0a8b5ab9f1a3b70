#include "engine/documents/filters/labels.h"

#include <re2/re2.h>

#include "engine/text/unicode.h"

namespace dragoman {

Dialect xmlDialect(std::string lineBreak) {
    return {[](std::string_view text) { return escapedContent(text); }, std::move(lineBreak)};
}

void translateAttributes(MarkupTree& tree, const Node& element, std::string_view names, Pass& pass,
                         std::size_t maxLength) {
    const std::string_view tag = element.startTag().in(tree.source());
    for (const Tag::Attribute& attribute : Tag(tag).attributes) {
        if (!isAmong(lowerCase(localName(attribute.name)), names) || attribute.name.starts_with("xmlns"))
            continue;
        if (const auto label = pass.rewriteLabel(unescaped(attribute.value.in(tag)));
            fitsOfficeLimit(label, maxLength, pass))
            tree.setAttribute(element, attribute.name, *label);
    }
}

bool fitsOfficeLimit(const std::optional<std::string>& text, std::size_t maxLength, Pass& pass) {
    if (!text) return false;
    if (countUtf16Units(*text) <= maxLength) return true;
    pass.notice(
        "a heading, a footer, a tip or a cell stays untranslated, because Office allows no longer one");
    return false;
}

void translateContent(MarkupTree& tree, const Node& element, Pass& pass) {
    if (std::ranges::any_of(element.descendants(), &Node::isElement)) return;
    if (const auto label = pass.rewriteLabel(tree.textOf(element)))
        tree.setContent(element, escapedContent(*label));
}

void translateProperty(MarkupTree& tree, const Node& element, Pass& pass) {
    if (element.is("dc:title dc:subject dc:description")) translateContent(tree, element, pass);
    if (element.is("dc:language") && pass.retags() && !element.content().empty())
        tree.setContent(element, escapedContent(pass.direction.to));
}

bool isCodeStyle(std::string_view name) {
    static const RE2 pattern(
        "(?i)(?:HTML|Source|Inline)?[ -]?(?:_20_)?Code(?:[ -]?(?:_20_)?(?:Block|Char|Listing))?|Verbatim "
        "?Char|"
        "HTML ?(?:Preformatted|Keyboard|Sample|Typewriter)|Macro ?Text|Source_20_Text|Teletype");
    return RE2::FullMatch(name, pattern);
}

}  // namespace dragoman
