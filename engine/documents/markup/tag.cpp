#include "engine/documents/markup/tag.h"

#include "engine/documents/markup/references.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr std::string_view blanks = " \t\r\n\f";

std::size_t firstOf(std::string_view text, std::string_view set, std::size_t offset) {
    return std::min(text.find_first_of(set, offset), text.size());
}

std::size_t pastBlanks(std::string_view text, std::size_t offset) {
    return std::min(text.find_first_not_of(blanks, offset), text.size());
}

bool isNamed(const Tag::Attribute& attribute, std::string_view name) {
    return !attribute.name.starts_with("xmlns") &&
           equalsIgnoringCase(localName(attribute.name), localName(name));
}

}  // namespace

Tag::Tag(std::string_view text) {
    std::size_t at = firstOf(text, " \t\r\n\f/>", 1);
    if (text.empty()) return;
    name = text.substr(1, at - 1);
    for (std::size_t begin = at; (at = pastBlanks(text, at)) < text.size(); begin = at) {
        if (text[at] == '>') {
            size = at + 1;
            return;
        }
        closesItself = text.substr(at).starts_with("/>");
        if (text[at] == '/') {
            ++at;
            continue;
        }
        const std::size_t nameEnd = firstOf(text, " \t\r\n\f/>=", at + 1);
        Attribute attribute{text.substr(at, nameEnd - at), {begin, nameEnd}, {nameEnd, nameEnd}};
        if (const std::size_t sign = pastBlanks(text, nameEnd); text.substr(sign).starts_with('=')) {
            const std::size_t start = pastBlanks(text, sign + 1);
            const bool isQuoted = start < text.size() && (text[start] == '"' || text[start] == '\'');
            attribute.value = isQuoted ? TextSpan{start + 1, firstOf(text, text.substr(start, 1), start + 1)}
                                       : TextSpan{start, firstOf(text, " \t\r\n\f>", start)};
            attribute.whole.end = std::min(attribute.value.end + (isQuoted ? 1 : 0), text.size());
        }
        attributes.push_back(attribute);
        at = attribute.whole.end;
    }
}

std::string_view localName(std::string_view name) {
    return name.substr(name.rfind(':') + 1);
}

bool equalsIgnoringCase(std::string_view ours, std::string_view theirs) {
    return std::ranges::equal(ours, theirs, {}, asciiLower, asciiLower);
}

bool isAmong(std::string_view name, std::string_view list) {
    for (std::size_t at = 0; !name.empty() && (at = list.find(name, at)) != std::string_view::npos; ++at)
        if ((at == 0 || list[at - 1] == ' ') &&
            (at + name.size() == list.size() || list[at + name.size()] == ' '))
            return true;
    return false;
}

std::optional<std::string> attributeIn(std::string_view markup, std::string_view name) {
    for (const Tag::Attribute& attribute : Tag(markup).attributes)
        if (isNamed(attribute, name)) return unescaped(attribute.value.in(markup));
    return {};
}

std::string withAttribute(std::string markup, std::string_view name, std::string_view value) {
    const Tag tag(markup);
    const std::string assignment = "=\"" + escapedAttribute(value) + "\"";
    std::string changed;
    std::size_t done = 0;
    for (const Tag::Attribute& attribute : tag.attributes) {
        if (!isNamed(attribute, name)) continue;
        changed.append(TextSpan{done, TextSpan::of(attribute.name, markup).end}.in(markup))
            .append(assignment);
        done = attribute.whole.end;
    }
    if (done > 0) return changed.append(markup, done);
    const std::size_t end = tag.attributes.empty() ? 1 + tag.name.size() : tag.attributes.back().whole.end;
    return markup.insert(end, std::string(" ").append(name).append(assignment));
}

std::string withoutAttributes(std::string markup, std::string_view names) {
    const Tag tag(markup);
    for (std::size_t i = tag.attributes.size(); i-- > 0;)
        if (const Tag::Attribute& each = tag.attributes[i]; isAmong(localName(each.name), names))
            markup.erase(each.whole.begin, each.whole.size());
    return markup;
}

}  // namespace dragoman
