#include "engine/documents/filters/messages/message_syntax.h"

#include <re2/re2.h>

#include <array>
#include <span>
#include <utility>

#include "engine/documents/markup/tag.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// How far ahead a piece of syntax, or the end of an element, is looked for.
constexpr std::size_t maxSyntaxLength = 2000;

std::string_view startOf(std::string_view text, const RE2& pattern) {
    re2::StringPiece found;
    return pattern.Match(text, 0, text.size(), RE2::ANCHOR_START, &found, 1) ? text.substr(0, found.size())
                                                                             : "";
}

}  // namespace

MessageSyntax::Token MessageSyntax::takeChoice(std::string_view text) {
    static const RE2 head(R"(\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,(?:\s*offset:\s*\d+)?)");
    static const RE2 selector(R"(\s*(?:=?[\w-]+\s*\{|\}))");
    static const RE2 argument(R"(\{\{[^{}]*\}\}|\{[^{}]*\}|#)");
    std::string_view found = startOf(text, depth_ % 2 == 1 ? selector : head);
    if (found.empty() && depth_ > 0 && depth_ % 2 == 0) {
        if (found = startOf(text, argument); !found.empty()) return {Kind::Argument, found};
        found = text.substr(0, text.starts_with('}') ? 1 : 0);
    }
    if (found.empty()) return {};
    found.ends_with('}') ? --depth_ : ++depth_;
    return {Kind::Divider, found};
}

MessageSyntax::Token MessageSyntax::takeTag(std::string_view text) {
    static const RE2 pattern(R"(</?\w+(?:\s[^<>]*)?>)");
    const std::string_view tag = startOf(text, pattern);
    if (tag.empty()) return {};
    if (!ends_.empty() && tag == ends_.back()) {
        ends_.pop_back();
        return {Kind::End, tag};
    }
    const std::string end = "</" + std::string(Tag(tag).name) + ">";
    // One that does not end, such as <name>, is a placeholder.
    if (!tag.starts_with("</") && !contains(text, end)) return {};
    if (fixesTags_ || depth_ > 0 || tag.starts_with("</")) return {Kind::Divider, tag};
    ends_.push_back(end);
    return {Kind::Start, tag};
}

MessageSyntax::Token MessageSyntax::takeMark(std::string_view text, bool startsWord) {
    static const RE2 literal(
        R"((?:CW?|[ELFSXZ])<(?:<+ .*? >+|(?:[^<>]|[A-Z]<[^<>]*>)*)>|[BI]<[\w.:+-]+>\(\d\w*\)|B<(?:\\?-|E<)(?:[^<> ]|E<\w+>)*>)");
    static const RE2 look(R"([BIR]<(?:[^<>]|[A-Z]+<[^<>]*>)+>)");
    // With a group for what opens, and one for what closes.
    static const std::array<RE2, 5> pairs{
        R"((\^?\[)[^\[\]\n]+(\]\((?:[^()\n]|\([^()\n]*\))*\)))", R"((\*\*)[^*\s](?:[^*\n]*[^*\s])?(\*\*))",
        R"((\*)\pL(?:[^*\n]*[^*\s])?(\*)\B)", R"((__)\pL[^_\n]* [^_\n]*\S(__))", R"((~~)[^~\n]+(~~))"};
    if (!ends_.empty() && !ends_.back().starts_with('<') && text.starts_with(ends_.back())) {
        const std::string_view end = text.substr(0, ends_.back().size());
        ends_.pop_back();
        return {Kind::End, end};
    }
    const bool mayOpen = startsWord && isOneOf(text.front(), U"^[*_~");
    for (const RE2& pair : std::span(pairs).first(mayOpen ? pairs.size() : 0)) {
        std::array<re2::StringPiece, 3> found;
        if (!pair.Match(text, 0, text.size(), RE2::ANCHOR_START, found.data(), found.size())) continue;
        ends_.emplace_back(found[2]);
        return {Kind::Start, text.substr(0, found[1].size())};
    }
    if (text.substr(0, 3).find('<') == std::string_view::npos || (!startsWord && !text.starts_with("E<")))
        return {};
    if (const std::string_view found = startOf(text, literal); !found.empty()) return {Kind::Argument, found};
    if (startOf(text, look).empty()) return {};
    ends_.emplace_back(">");
    return {Kind::Start, text.substr(0, 2)};
}

void MessageSyntax::add(std::string_view text, PassageBuilder& builder,
                        const std::function<void(std::string_view)>& addWords) {
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest = text.substr(at, maxSyntaxLength);
        const auto [kind, found] = rest.front() == '|'   ? Token(Kind::Divider, "|")
                                   : rest.front() == '<' ? takeTag(rest)
                                   : depth_ > 0 || rest.front() == '{'
                                       ? takeChoice(rest)
                                       : takeMark(rest, !isWordPart(characterBefore(text, at)));
        if (kind == Kind::None) {
            ++at;
            continue;
        }
        addWords(text.substr(0, at));
        if (kind == Kind::Divider) builder.add({InlineObject::Kind::Break, escape_(found)});
        if (kind == Kind::Argument)
            builder.add({.markup = escape_(found), .shown = std::string(found), .isText = true});
        if (kind == Kind::Start)
            builder.open({.open = escape_(found), .close = escape_(ends_.back()), .isUnique = true});
        if (kind == Kind::End) builder.close();
        text.remove_prefix(std::exchange(at, 0) + found.size());
    }
    addWords(text);
    for (; !ends_.empty(); ends_.pop_back()) builder.close();
}

}  // namespace dragoman
