#include "engine/documents/filters/messages/access_keys.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include "engine/documents/markup/tag.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

/// The one sign of a short label.
std::optional<std::size_t> signIn(std::string_view message) {
    static const RE2 label(R"re([^&_\n]{0,60}([&_])\pL[^&_;\n]{0,60})re");
    re2::StringPiece found;
    // A doubled one stands for itself.
    const std::string single = replaced(message, "&&", "++");
    if (!RE2::FullMatch(single, label, &found) || contains(message, "://")) return {};
    return found.data() - single.data();
}

bool startsWord(std::string_view message, std::size_t sign) {
    return sign == 0 || message[sign - 1] == ' ';
}

}  // namespace

void AccessKeys::note(std::string_view message) {
    if (const auto at = signIn(message);
        at && startsWord(message, *at) && !contains(signs_, message.substr(*at, 1)))
        signs_ += message[*at];
}

std::optional<std::size_t> AccessKeys::find(std::string_view message) const {
    const std::optional<std::size_t> at = signIn(message);
    if (!at || startsWord(message, *at)) return at;
    const bool isUsed = contains(signs_, message.substr(*at, 1));
    const std::size_t begin = skipBack(message, *at, isLetter);
    const std::string_view before = TextSpan{begin, *at}.in(message);
    const std::string_view after = TextSpan{*at + 1, skipForward(message, *at + 1, isLetter)}.in(message);
    // Not "R&D".
    if (isUpper(characterBefore(message, *at)) && isUpper(characterAt(after, 0))) return {};
    if (message[*at] == '&') return areUsual_ || isUsed ? at : std::nullopt;
    const bool isIdentifier = before.empty() || !startsWord(message, begin) || hasAny(after, isUpper) ||
                              isAmong(after, "id name type size dir path key url file count") ||
                              !isUpper(characterAt(message, 0)) ||
                              message.ends_with('.') != message.ends_with("...");
    return !isIdentifier && (isUsed || (areUsual_ && isUpper(characterAt(before, 0)))) ? at : std::nullopt;
}

std::string withAccessKey(std::string translation, char sign, char32_t letter) {
    static const RE2 eastAsian(R"([\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}])");
    if (RE2::PartialMatch(translation, eastAsian)) {
        const std::size_t end =
            skipBack(translation, translation.size(), [](char32_t each) { return isOneOf(each, U".…:："); });
        return translation.insert(end, fmt::format("({}{})", sign, upperCase(utf8Of(letter))));
    }
    // The first word is the one place that is surely no placeholder.
    return isLetter(characterAt(translation, 0)) ? sign + translation : translation;
}

}  // namespace dragoman
