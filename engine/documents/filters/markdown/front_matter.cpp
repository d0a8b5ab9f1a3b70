#include "engine/documents/filters/markdown/front_matter.h"

#include <re2/re2.h>

#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

std::string unquoted(std::string_view value) {
    if (value.size() < 2 || !isOneOf(value.front(), U"\"'") || value.back() != value.front())
        return std::string(value);
    const std::string_view inner = value.substr(1, value.size() - 2);
    return value.front() == '"' ? replaced(inner, "\\\"", "\"") : replaced(inner, "''", "'");
}

/// In the quotes that the old value had, or in double ones if YAML would take it for more than text.
std::string quotedLike(std::string_view old, const std::string& text) {
    static const RE2 plain(R"re(\pL(?:[^:#]|:\S|\S#)*)re");
    static const RE2 keyword("(?i)true|false|yes|no|on|off|null");
    if (old.starts_with('\'') && !contains(text, "'")) return "'" + text + "'";
    if (!isOneOf(old.front(), U"\"'") && RE2::FullMatch(text, plain) && !RE2::FullMatch(text, keyword))
        return text;
    return "\"" + replaced(old.starts_with('"') ? text : replaced(text, "\\", "\\\\"), "\"", "\\\"") + "\"";
}

}  // namespace

void translateFrontMatter(Rewriter& file, TextSpan block, Pass& pass) {
    static const RE2 entry(
        R"re((?m)^(?:(lang|language)|title|subtitle|description|summary|excerpt|abstract|caption|linkTitle|sidebar_label))re"
        R"re( ?[:=] *(?:[>|][+-]?\r?\n +((?:.*\n +)*.*\S)|([^\s\[{&*!>|#](?:.*\S)?)(\r?\n +\S)?))re");
    re2::StringPiece rest(block.in(file.source()));
    for (re2::StringPiece language, lines, value, more;
         RE2::FindAndConsume(&rest, entry, &language, &lines, &value, &more);) {
        const std::string_view old = lines.empty() ? std::string_view(value.data(), value.size())
                                                   : std::string_view(lines.data(), lines.size());
        const TextSpan span = TextSpan::of(old, file.source());
        const bool isOpenQuote = isOneOf(old.front(), U"\"'") &&
                                 (old.size() < 2 || old.back() != old.front() || old.starts_with("\"\"\""));
        if (!language.empty()) {
            if (pass.retags()) file.replace(span, quotedLike(old, pass.direction.to));
        } else if (!lines.empty()) {
            PassageBuilder builder;
            builder.addCollapsed(old);
            if (auto result = pass.rewrite(builder.finish(), {})) file.replace(span, std::move(*result));
        } else if (more.empty() && !isOpenQuote) {
            if (const auto result = pass.rewriteLabel(unquoted(old)))
                file.replace(span, quotedLike(old, *result));
        }
    }
}

}  // namespace dragoman
