#include "engine/documents/filters/markdown/extensions.h"

#include <re2/re2.h>

#include <array>

#include "engine/documents/filters/markdown/jsx.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

TextSpan findFrontMatter(std::string_view text) {
    static const RE2 pattern(
        R"re(^(?:---[ \t]*\r?\n((?:#.*\n)*[\w"'-]+ ?:(?s:.*?)\n)(?:---|\.\.\.)|\+\+\+[ \t]*\r?\n((?s:.*?)\n)\+\+\+)[ \t]*(?:\r?\n|$))re");
    re2::StringPiece yaml;
    re2::StringPiece toml;
    if (!RE2::PartialMatch(text, pattern, &yaml, &toml)) return {};
    const re2::StringPiece found = yaml.empty() ? toml : yaml;
    return TextSpan::of({found.data(), found.size()}, text);
}

void blank(std::string& text, TextSpan span) {
    for (std::size_t at = span.begin; at < span.end; ++at)
        if (text[at] != '\n' && text[at] != '\r') text[at] = ' ';
}

void mask(MaskedMarkdown& masked, TextSpan span, InlineObject::Kind kind, std::string pair = {}) {
    masked.masks[span.begin] = {span.end, kind, std::move(pair)};
    masked.text.replace(span.begin, span.size(), span.size(), '%');
}

/// A component's tag among words. Returns where it ends.
std::size_t maskComponent(MaskedMarkdown& masked, std::string_view source, TextSpan rest, TextSpan line) {
    using enum InlineObject::Kind;
    const TextSpan span{rest.begin, rest.begin + componentTagLength(rest.in(source))};
    const std::string_view tag = span.in(source);
    // In plain Markdown, <Enter> is a key and List<String> a type.
    if (tag.empty() || !(masked.isMdx || contains(tag, "=") || tag.ends_with("/>"))) return rest.begin + 1;
    const bool isEnd = tag.starts_with("</");
    const std::string_view name = tag.substr(isEnd ? 2 : 1);
    masked.componentTags.push_back(span);
    mask(masked, span,
         tag.ends_with("/>") ? Object
         : isEnd             ? Closing
                             : Opening,
         std::string(name.substr(0, skipForward(name, 0, isWordPart))));
    if (trimmed(line.in(source)).starts_with('<') && trimmed(line.in(source)).ends_with('>')) {
        masked.keptBreaks.insert(line.begin - 1);
        masked.keptBreaks.insert(line.end);
    }
    return span.end;
}

void maskWithin(MaskedMarkdown& masked, std::string_view source, TextSpan line) {
    using enum InlineObject::Kind;
    static const RE2 pattern(
        R"re(`+[^`]*`+|\\.)re"
        R"re(|(\$\$[^$]+\$\$|\$[^\s$](?:[^$`]*[^\s$\\`])?\$\B|\{\{[^`]*?\}\}|\{%[^`]*?%\}|!\[\[[^\[\]]+\]\]|\[\[[^\[\]|]+\]\]|\B%%.+?%%|\[-?@[^\[\]]+\])re"
        R"re(|<(?:code|kbd|samp|var|tt)\b[^>]*>.*?</(?:code|kbd|samp|var|tt)>|<\w+ [^>]*translate=["']?no[^>]*>.*?</\w+>))re"
        R"re(|(\[\^[^\]\s]+\]|\{/\*.*?\*/\}| \^[a-z\d-]+$)|(\{(?::? ?[#.][\w-]|\w+=)[^{}]*\}|\[![\w|-]+\][-+]?|[\[(]?\b[\pL\d_-]+:: ))re"
        R"re(|(\B==[^=\s](?:[^=`]*[^=\s])?==\B)|(</?[A-Z>])|(\[\[[^\[\]|]+\|)[^\[\]]+\]\])re");
    std::array<re2::StringPiece, 7> found;
    const auto& [whole, object, note, divider, highlight, component, page] = found;
    for (std::size_t at = line.begin; pattern.Match(source.substr(0, line.end), at, line.end, RE2::UNANCHORED,
                                                    found.data(), found.size());) {
        const TextSpan span = TextSpan::of({whole.data(), whole.size()}, source);
        at = span.end;
        if (!component.empty()) {
            at = maskComponent(masked, source, {span.begin, line.end}, line);
        } else if (!page.empty()) {
            mask(masked, {span.begin, span.begin + page.size()}, Opening, "[[");
            mask(masked, {span.end - 2, span.end}, Closing, "[[");
        } else if (!highlight.empty()) {
            // It is parsed as a strikethrough, which has the same shape.
            masked.text.replace(span.begin, 2, "~~").replace(span.end - 2, 2, "~~");
            at = span.begin + 2;
        } else if (!object.empty() || !note.empty() || !divider.empty()) {
            mask(masked, span, !object.empty() ? Object : !note.empty() ? Closing : Break);
        }
    }
}

/// Hides the tags of components that fill whole lines. Returns where they end, or 0.
std::size_t blankComponents(MaskedMarkdown& masked, std::string_view source, std::size_t begin) {
    const auto isBlank = [](char32_t each) { return isOneOf(each, U" \t\r"); };
    std::vector<TextSpan> tags;
    std::size_t at = skipForward(source, begin, isBlank);
    for (std::size_t length = 0; (length = componentTagLength(source.substr(at))) > 0;) {
        tags.push_back({at, at + length});
        at = skipForward(source, at + length, isBlank);
    }
    if (tags.empty() || (at < source.size() && source[at] != '\n')) return 0;
    masked.componentTags.insert(masked.componentTags.end(), tags.begin(), tags.end());
    blank(masked.text, {begin, at});
    return at;
}

/// Hides a statement, a comment or tags of MDX that start a line. Returns where they end, or 0.
std::size_t blankJavaScript(MaskedMarkdown& masked, std::string_view source, std::size_t begin) {
    const std::string_view rest = source.substr(begin);
    std::size_t length = statementLength(rest);
    if (rest.starts_with("{/*") && !contains(rest.substr(0, rest.find('\n')), "*/}"))
        length = std::min(rest.find("*/}"), rest.size() - 3) + 3;
    blank(masked.text, {begin, begin + length});
    return length > 0 ? begin + length : blankComponents(masked, source, begin);
}

/// Whether a component ends somewhere, or is imported.
bool looksLikeMdx(std::string_view source) {
    static const RE2 code("(?ms)^ *(?:```.*?```|~~~.*?~~~)|`[^`\n]+`");
    static const RE2 sign(R"re((?m)</[A-Z][A-Z\d]*[a-z][\w.]*> *\r?$|^import .* from ["'])re");
    std::string prose(source);
    RE2::GlobalReplace(&prose, code, "");
    return RE2::PartialMatch(prose, sign);
}

/// The title of a fence such as ":::note" becomes a heading. False if it has none.
bool maskFenceTitle(std::string& text, TextSpan line) {
    static const RE2 fence(
        R"re( *:{3,} ?(?:[\w-]+\[(.+)\](?:\{.*\})?|(?:\{?(?:note|tip|info|warning|danger|caution|important|success|details|admonition|dropdown)\}?) +([^{:\s].*?)|\{.*\btitle="([^"]+)".*\})\s*)re");
    re2::StringPiece bracketed;
    re2::StringPiece bare;
    re2::StringPiece quoted;
    if (!RE2::FullMatch(line.in(text), fence, &bracketed, &bare, &quoted)) return false;
    const re2::StringPiece found = !bracketed.empty() ? bracketed : !bare.empty() ? bare : quoted;
    const TextSpan title = TextSpan::of({found.data(), found.size()}, text);
    const std::size_t start = text.find(':', line.begin);
    blank(text, {start, title.begin});
    blank(text, {title.end, line.end});
    text[start] = '#';
    return true;
}

/// The text of a footnote is parsed as an item of a list, which has the same shape. Returns where it starts.
std::size_t maskFootnote(std::string& text, TextSpan line) {
    static const RE2 start(R"(^( {0,3}\[\^[^\]\s]+\]:))");
    constexpr std::size_t maxMarkerLength = 10;
    re2::StringPiece found;
    if (!RE2::PartialMatch(line.in(text), start, &found)) return line.begin;
    const std::size_t size = found.size();
    if (size > maxMarkerLength) return line.begin;
    text.replace(line.begin, size, std::string(size - 2, '0') + "1.");
    return line.begin + size;
}

/// An admonition, a tab and a definition are parsed as items of a list too. A title becomes a heading.
void maskContainer(std::string& text, TextSpan line) {
    static const RE2 admonition(R"re( *((?:(?:!!!|\?\?\?\+?) +[\w-]+(?: [\w-]+)*|===)(?: +"(.*)")?) *)re");
    re2::StringPiece whole;
    re2::StringPiece title;
    if (line.in(text).starts_with(": ")) text[line.begin] = '-';
    if (!RE2::FullMatch(line.in(text), admonition, &whole, &title) || whole == "===") return;
    const TextSpan span = TextSpan::of({whole.data(), whole.size()}, text);
    const TextSpan kept =
        title.empty() ? TextSpan{span.end, span.end} : TextSpan::of({title.data(), title.size()}, text);
    blank(text, {span.begin, kept.begin});
    blank(text, {kept.end, span.end});
    text.replace(span.begin, 3, "- #");
}

/// A line outside code.
void maskLine(MaskedMarkdown& masked, std::string_view source, TextSpan span) {
    static const RE2 layoutLine(
        R"re((?:> ?)*(?::::.*|\{[%:].*\}|\{\{[<%].*\}\}|\[![A-Z]+\]|\[TOC\])|<\w+ [^>]*markdown=["']?(?:1|block)[^>]*>)re");
    static const RE2 definition(R"re( {0,3}\[[^\]^][^\]]*\]: *\S+( +(?:".*"|'.*')) *)re");
    static const RE2 title(R"re((?:> ?)+(?:\[![\w|-]+\].*|\*\*[^*]+\*\*:?))re");
    static const RE2 field(R"re(^[\pL\d_-]+:: )re");
    const std::string_view line = trimmed(span.in(source));
    if (maskFenceTitle(masked.text, span)) return;
    if (RE2::FullMatch(line, layoutLine))
        return blank(masked.text, {span.begin + span.in(source).find_first_not_of("> "), span.end});
    if (re2::StringPiece found; RE2::FullMatch(span.in(source), definition, &found))
        return masked.linkTitles.push_back(TextSpan::of({found.data(), found.size()}, source));
    if (RE2::FullMatch(line, title)) masked.keptBreaks.insert(span.end);
    // Each field of Dataview has its own line.
    if (RE2::PartialMatch(line, field)) masked.keptBreaks.insert({span.begin - 1, span.end});
    maskContainer(masked.text, span);
    maskWithin(masked, source, {maskFootnote(masked.text, span), span.end});
}

}  // namespace

MaskedMarkdown::MaskedMarkdown(std::string_view source)
    : text(source), frontMatter(findFrontMatter(source)), isMdx(looksLikeMdx(source)) {
    std::size_t done = frontMatter.empty() ? 0 : frontMatter.end + 3;
    blank(text, {0, done});
    std::string_view fence;
    for (const TextSpan& span : splitLines(source)) {
        if (span.begin < done) continue;
        const std::string_view line = trimmed(span.in(source));
        // Math and comments are hidden, and code is left to the parser.
        const bool wasHidden = fence == "$$" || fence == "%%";
        if (!fence.empty()) {
            if (wasHidden ? line.ends_with(fence) : line.starts_with(fence)) fence = {};
        } else if (line.starts_with("```")
                       ? line.find('`', line.find_first_not_of('`')) == std::string_view::npos
                       : line.starts_with("~~~")) {
            fence = line.substr(0, line.find_first_not_of(line.front()));
        } else if (line.starts_with("$$") && line.find("$$", 2) == std::string_view::npos) {
            fence = "$$";
        } else if (line == "%%" && contains(source.substr(span.end), "%%")) {
            fence = "%%";
        } else if (isMdx || !span.in(source).starts_with("    ")) {
            done = blankJavaScript(*this, source, span.begin);
            if (done == 0) maskLine(*this, source, span);
        } else {
            maskLine(*this, source, span);
        }
        if (wasHidden || fence == "$$" || fence == "%%") blank(text, span);
    }
}

}  // namespace dragoman
