#include "engine/documents/filters/markdown/markdown_writer.h"

#include <re2/re2.h>

#include "engine/documents/filters/markdown/blocks.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

bool isEmphasis(const InlineStyle& inlineStyle) {
    return !inlineStyle.open.empty() && !inlineStyle.isUnique;
}

/// Emphasis cannot start or end with a space.
void moveSpacesOut(const Passage& passage, TextCells& cells) {
    const auto settle = [&](TextCell& cell, int neighbour) {
        while (isSpace(cell.character) && isEmphasis(passage.styles[cell.style]) &&
               !passage.isWithin(neighbour, cell.style))
            cell.style = passage.styles[cell.style].parent;
    };
    for (std::size_t i = 0; i < cells.size(); ++i) settle(cells[i], i > 0 ? cells[i - 1].style : 0);
    for (std::size_t i = cells.size(); i-- > 0;)
        settle(cells[i], i + 1 < cells.size() ? cells[i + 1].style : 0);
}

std::string escapedText(std::string_view text, const MarkdownHabits& habits) {
    std::string markup;
    for (std::size_t at = 0; at < text.size();) {
        const char32_t each = nextCharacter(text, at);
        const bool isInWord = each == '_' && continuesWord(characterBefore(text, at - 1)) &&
                              continuesWord(characterAt(text, at));
        if (const auto spelled = habits.references.find(each); spelled != habits.references.end()) {
            markup += spelled->second;
            continue;
        }
        if (isOneOf(each, habits.escaped) ||
            (isOneOf(each, U"\\*_[]<`~") && !isOneOf(each, habits.bare) && !isInWord))
            markup += '\\';
        markup += each == '\n' ? " " : utf8Of(each);
    }
    return markup;
}

/// A translation may start with what starts a list, a heading or a quotation, as a German date does.
std::string guardLineStarts(std::string markup, const Passage& source) {
    static const RE2 number(R"re((^|\n[ >]*)(\d{1,9})([.)](?: |$)))re");
    static const RE2 sign(R"re((^|\n[ >]*)((?:[-+]|#{1,6})(?: |$)|^>))re");
    if (!RE2::PartialMatch(source.text, number) || source.text.find('\n') != std::string::npos)
        RE2::GlobalReplace(&markup, number, R"(\1\2\\\3)");
    if (!RE2::PartialMatch(source.text, sign) || source.text.find('\n') != std::string::npos)
        RE2::GlobalReplace(&markup, sign, R"(\1\\\2)");
    return markup;
}

}  // namespace

std::string writtenAsMarkdown(Passage passage, TextCells translation, const MarkdownHabits& habits,
                              const Pass& pass) {
    moveSpacesOut(passage, translation);
    const Dialect dialect{[&](std::string_view text) { return escapedText(text, habits); }, "<br>"};
    std::string markup = guardLineStarts(pass.write(passage, translation, dialect), passage);
    if (std::ranges::none_of(passage.styles, isEmphasis)) return markup;
    for (InlineStyle& inlineStyle : passage.styles) {
        if (!isEmphasis(inlineStyle) || inlineStyle.open.starts_with('=')) continue;
        const std::string name = inlineStyle.open.starts_with('~') ? "del"
                                 : inlineStyle.open.size() == 2    ? "strong"
                                                                   : "em";
        inlineStyle.open = "<" + name + ">";
        inlineStyle.close = "</" + name + ">";
    }
    std::string withTags = guardLineStarts(pass.write(passage, translation, dialect), passage);
    // After a word, so that neither is taken for a block of HTML.
    return renderedMarkdown("a " + markup) == renderedMarkdown("a " + withTags) ? markup : withTags;
}

}  // namespace dragoman
