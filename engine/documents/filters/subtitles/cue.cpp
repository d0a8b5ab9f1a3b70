#include "engine/documents/filters/subtitles/cue.h"

#include <re2/re2.h>

#include <charconv>

#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {

void Cue::setText(std::string_view whole, std::string_view file) {
    static const RE2 tail(R"re(((?:\s|\{\\[^}]*\})+)$)re");
    lead = whole.substr(0, prefixLength(whole));
    whole.remove_prefix(lead.size());
    re2::StringPiece found;
    RE2::PartialMatch(whole, tail, &found);
    text = TextSpan::of(whole.substr(0, whole.size() - found.size()), file);
}

double secondsOf(std::string_view time) {
    static const RE2 pattern(R"((?:(\d+):)?(\d+):(\d+)(?:[,.:](\d+))?)");
    std::string hours;
    std::string minutes;
    std::string seconds;
    std::string fraction;
    RE2::PartialMatch(time, pattern, &hours, &minutes, &seconds, &fraction);
    const auto valueOf = [](const std::string& digits) {
        double value = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), value);
        return value;
    };
    return 3600 * valueOf(hours) + 60 * valueOf(minutes) + valueOf(seconds + "." + fraction);
}

std::size_t prefixLength(std::string_view line) {
    static const RE2 lead(R"re(^((?:\s|\{\\[^}]*\}|<v[ .][^>]*>|[-–—]|>>|&gt;&gt;)*))re");
    re2::StringPiece found;
    RE2::PartialMatch(line, lead, &found);
    // That dash is a minus sign.
    const bool isNegative = found.ends_with("-") && isDigit(characterAt(line, found.size()));
    return found.size() - (isNegative ? 1 : 0);
}

std::size_t labelLength(std::string_view line) {
    static const RE2 label(
        R"re(^((?:\p{Lu}[\p{Lu}\d.'#& -]{0,24}|\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+| \d)?)(?: ?[(\[][^:()\[\]]{1,30}[)\]])?):(?:\s|\\N|$))re");
    re2::StringPiece found;
    return RE2::PartialMatch(line, label, &found) ? found.size() : 0;
}

bool startsTurn(std::string_view line) {
    const std::string plain = withoutTags(line);
    return isOneOf(characterAt(plain, 0), U"-–—>[(♪") || plain.starts_with("&gt;") || labelLength(plain) > 0;
}

std::string_view speakerTagOf(std::string_view line) {
    static const RE2 tag(R"re(^(<(?:v[ .]|c\.|font [^>]*color)[^>]*>))re");
    re2::StringPiece found;
    RE2::PartialMatch(line, tag, &found);
    return line.substr(0, found.size());
}

std::string withoutTags(std::string_view text) {
    static const RE2 tag(R"re(</?[a-zA-Z\d][^<>]*>|\{[^{}]*\})re");
    std::string plain = replaced(replaced(replaced(text, "\\N", "\n"), "\\n", "\n"), "\\h", " ");
    RE2::GlobalReplace(&plain, tag, "");
    return std::string(trimmed(plain));
}

}  // namespace dragoman
