#include "engine/documents/markup/references.h"

#include <md4c-html.h>

#include <charconv>

#include "engine/text/encodings.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr std::size_t maxNameLength = 32;

bool isForbidden(char32_t character) {
    return (character < ' ' && !isOneOf(character, U"\t\n\r")) || character == 0xFFFE || character == 0xFFFF;
}

/// Empty if it is not known. The Markdown library has the whole list.
std::string namedCharacter(std::string_view name) {
    static const std::map<std::string_view, std::string> ofXml{
        {"amp", "&"}, {"lt", "<"}, {"gt", ">"}, {"quot", "\""}, {"apos", "'"}};
    if (const auto found = ofXml.find(name); found != ofXml.end()) return found->second;
    const std::string reference = std::string("&").append(name).append(";");
    std::string html;
    md_html(
        reference.data(), static_cast<MD_SIZE>(reference.size()),
        [](const MD_CHAR* part, MD_SIZE size, void* whole) {
            static_cast<std::string*>(whole)->append(part, size);
        },
        &html, 0, 0);
    const std::string text = html.substr(3, html.size() - std::string_view("<p></p>\n").size());
    return text.starts_with("&amp;") && text.size() > 5 ? "" : text.starts_with('&') ? unescaped(text) : text;
}

std::string numberedCharacter(std::string_view digits) {
    const bool isHex = digits.starts_with('x') || digits.starts_with('X');
    std::uint32_t code = 0;
    const char* end = digits.data() + digits.size();
    if (digits.empty() ||
        std::from_chars(digits.data() + (isHex ? 1 : 0), end, code, isHex ? 16 : 10).ptr != end)
        return {};
    // Old pages give curly quotes and dashes by their numbers in this code page.
    if (code >= 0x80 && code < 0xA0)
        return decodedFrom("windows-1252", std::string(1, static_cast<char>(code))).value_or("\uFFFD");
    return utf8Of(code == 0 || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000) ? 0xFFFD : code);
}

}  // namespace

std::string unescaped(std::string_view markup, Spellings* spellings) {
    std::string text;
    for (std::size_t at = 0; (at = markup.find('&')) != std::string_view::npos;) {
        text += markup.substr(0, at);
        markup.remove_prefix(at + 1);
        const bool isNumber = markup.starts_with('#');
        const std::size_t end = skipForward(markup.substr(0, maxNameLength), isNumber ? 1 : 0,
                                            [](char32_t each) { return each < 0x80 && isWordPart(each); });
        const bool isEnded = markup.substr(end).starts_with(';');
        const std::string meant = isNumber  ? numberedCharacter(markup.substr(1, end - 1))
                                  : end > 1 ? namedCharacter(markup.substr(0, end))
                                            : "";
        // Only the oldest names may go without their semicolon.
        if (meant.empty() || (!isEnded && !isNumber &&
                              (characterAt(meant, 0) > 0xFF || markup.substr(end).starts_with('=') ||
                               (meant.size() == 1 && !isOneOf(meant[0], U"&<>\""))))) {
            text += '&';
            continue;
        }
        if (spellings != nullptr && countCharacters(meant) == 1 &&
            (!isAscii(meant[0]) || !isWordPart(meant[0])) && meant != " ")
            spellings->try_emplace(characterAt(meant, 0),
                                   std::string("&").append(markup.substr(0, end)).append(";"));
        text += meant;
        markup.remove_prefix(end + (isEnded ? 1 : 0));
    }
    return text.append(markup);
}

void refuseEntities() {
    throw Error("declares entities of its own, which are never expanded or fetched");
}

std::string escapedContent(std::string_view text) {
    return escapedContent(text, {});
}

std::string escapedContent(std::string_view text, const Spellings& spellings) {
    std::string markup;
    for (std::size_t at = 0; at < text.size();) {
        const char32_t character = nextCharacter(text, at);
        if (const auto spelled = spellings.find(character); spelled != spellings.end())
            markup += spelled->second;
        else
            markup += character == '&'   ? "&amp;"
                      : character == '<' ? "&lt;"
                      : character == '>' ? "&gt;"
                                         : utf8Of(isForbidden(character) ? 0xFFFD : character);
    }
    return markup;
}

std::string escapedAttribute(std::string_view text) {
    static const Spellings spellings{{'"', "&quot;"}, {'\n', "&#10;"}, {'\r', "&#13;"}, {'\t', "&#9;"}};
    return escapedContent(text, spellings);
}

}  // namespace dragoman
