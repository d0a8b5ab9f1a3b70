#include "engine/documents/filters/markdown/extensions.h"

#include <re2/re2.h>

#include <array>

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

void maskWithin(MaskedMarkdown& masked, std::string_view source, TextSpan line) {
    static const RE2 pattern(
        R"re(`+[^`]*`+|\\.)re"
        R"re(|(\$\$[^$]+\$\$|\$[^\s$](?:[^$`]*[^\s$\\`])?\$\B|\{\{[^`]*?\}\}|\{%[^`]*?%\}|\[\[[^\[\]]+\]\]|\[-?@[^\[\]]+\])re"
        R"re(|<(?:code|kbd|samp|var|tt)\b[^>]*>.*?</(?:code|kbd|samp|var|tt)>|<\w+ [^>]*translate=["']?no[^>]*>.*?</\w+>))re"
        R"re(|(\[\^[^\]\s]+\])|(\{(?::? ?[#.][\w-]|\w+=)[^{}]*\}|\[![A-Za-z]+\]))re");
    std::array<re2::StringPiece, 4> found;
    for (std::size_t at = line.begin; pattern.Match(source.substr(0, line.end), at, line.end, RE2::UNANCHORED,
                                                    found.data(), found.size());) {
        const TextSpan span = TextSpan::of({found[0].data(), found[0].size()}, source);
        at = span.end;
        if (found[1].empty() && found[2].empty() && found[3].empty()) continue;
        masked.masks[span.begin] = {span.end, !found[1].empty()   ? Inset::Kind::Object
                                              : !found[2].empty() ? Inset::Kind::Closing
                                                                  : Inset::Kind::Break};
        masked.text.replace(span.begin, span.size(), span.size(), '%');
    }
}

/// The text of a footnote is parsed as an item of a list, which has the same shape. Returns where it starts.
std::size_t maskFootnote(std::string& text, TextSpan line) {
    static const RE2 start(R"(^( {0,3}\[\^[^\]\s]+\]:))");
    constexpr std::size_t longestMarker = 10;
    re2::StringPiece found;
    if (!RE2::PartialMatch(line.in(text), start, &found)) return line.begin;
    const std::size_t size = found.size();
    if (size > longestMarker) return line.begin;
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

}  // namespace

MaskedMarkdown::MaskedMarkdown(std::string_view source) : text(source), frontMatter(findFrontMatter(source)) {
    static const RE2 layoutLine(
        R"re((?:> ?)*(?::::.*|\{[%:].*\}|\{\{[<%].*\}\}|\[![A-Z]+\]|\[TOC\])|<\w+ [^>]*markdown=["']?(?:1|block)[^>]*>|(?:import|export) .*(?:from ["'].*|;))re");
    static const RE2 definition(R"re( {0,3}\[[^\]^][^\]]*\]: *\S+( +(?:".*"|'.*')) *)re");
    const std::size_t start = frontMatter.empty() ? 0 : frontMatter.end + 3;
    blank(text, {0, start});
    std::string_view fence;
    for (const TextSpan& span : splitLines(source)) {
        if (span.begin < start) continue;
        const std::string_view line = trimmed(span.in(source));
        const bool wasInMath = fence == "$$";
        if (!fence.empty()) {
            if (wasInMath ? line.ends_with(fence) : line.starts_with(fence)) fence = {};
        } else if (line.starts_with("```")
                       ? line.find('`', line.find_first_not_of('`')) == std::string_view::npos
                       : line.starts_with("~~~")) {
            fence = line.substr(0, line.find_first_not_of(line.front()));
        } else if (line.starts_with("$$") && line.find("$$", 2) == std::string_view::npos) {
            fence = "$$";
        } else if (RE2::FullMatch(line, layoutLine)) {
            blank(text, {span.begin + span.in(source).find_first_not_of("> "), span.end});
        } else if (re2::StringPiece title; RE2::FullMatch(span.in(source), definition, &title)) {
            linkTitles.push_back(TextSpan::of({title.data(), title.size()}, source));
        } else {
            maskContainer(text, span);
            maskWithin(*this, source, {maskFootnote(text, span), span.end});
        }
        if (wasInMath || fence == "$$") blank(text, span);
    }
}

}  // namespace dragoman
