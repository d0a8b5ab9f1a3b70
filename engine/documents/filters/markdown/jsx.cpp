#include "engine/documents/filters/markdown/jsx.h"

#include <re2/re2.h>

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// What is longer has a bracket that never closes.
constexpr std::size_t maxStatementLength = 20'000;
constexpr std::size_t maxTagLength = 4000;

/// The first place outside brackets and strings that passes a test, or npos.
template <class Test>
std::size_t findOutside(std::string_view code, const Test& test) {
    int depth = 0;
    for (std::size_t at = 0; at < code.size(); ++at) {
        if (depth <= 0 && test(code.substr(at))) return at;
        const char each = code[at];
        depth += isOneOf(each, U"([{") ? 1 : isOneOf(each, U")]}") ? -1 : 0;
        // An apostrophe in the text of an element starts no string.
        const bool startsString =
            isOneOf(each, U"\"`") || (each == '\'' && !isWordPart(characterBefore(code, at)));
        if (const std::size_t end = startsString ? code.find(each, at + 1) : at;
            end != std::string_view::npos)
            at = end;
    }
    return std::string_view::npos;
}

}  // namespace

std::size_t statementLength(std::string_view text) {
    static const RE2 start(
        R"re(import (?:["'{*]|(?:type )?[\w$]+(?:,| from ["'])|type \{))re"
        R"re(|export (?:[{*]|(?:const|let|var) [\w${\[][^\n]*=|(?:default )?(?:async )?function[ (*]|class \w+ (?:\{|extends)|default (?:[({\[]|[\w$.]+(?:\(|;|\r?\n|$))))re");
    text = text.substr(0, maxStatementLength);
    if (!start.Match(text, 0, text.size(), RE2::ANCHOR_START, nullptr, 0)) return 0;
    const auto isBlankLine = [](std::string_view rest) {
        return rest.starts_with('\n') && trimmed(rest.substr(0, rest.find('\n', 1))).empty();
    };
    const std::size_t end = findOutside(text, isBlankLine);
    return end != std::string_view::npos ? end : std::min(text.find("\n\n"), text.size());
}

std::size_t componentTagLength(std::string_view text) {
    static const RE2 start(R"re(</?(?:>|[A-Z][A-Z\d]*[a-z][\w.]*(?:\s|/?>)))re");
    text = text.substr(0, maxTagLength);
    if (!start.Match(text, 0, text.size(), RE2::ANCHOR_START, nullptr, 0)) return 0;
    return findOutside(text, [](std::string_view rest) { return rest.starts_with('>'); }) + 1;
}

}  // namespace dragoman
