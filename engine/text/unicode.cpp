#include "engine/text/unicode.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "engine/support/error.h"

namespace dragoman {
namespace {

/// Negative for invalid bytes.
UChar32 decodeNext(std::string_view text, std::size_t& offset) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    UChar32 character = 0;
    U8_NEXT(bytes, offset, text.size(), character);
    return character;
}

}  // namespace

void requireUtf8(std::string_view text, const std::string& origin, std::size_t firstLine) {
    for (std::size_t offset = 0; offset < text.size();) {
        const std::string_view before = text.substr(0, offset);
        if (decodeNext(text, offset) > 0) continue;
        const bool isUtf16 =
            text[before.size()] == '\0' || text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
        throw Error("{}, line {}: byte {} (0x{:02X}) is not valid UTF-8 text{}; save it as UTF-8", origin,
                    firstLine + std::ranges::count(before, '\n'), before.size() - before.rfind('\n'),
                    static_cast<unsigned char>(text[before.size()]),
                    isUtf16 ? " (it may be UTF-16 or binary)" : "");
    }
}

char32_t nextCharacter(std::string_view text, std::size_t& offset) {
    const UChar32 character = decodeNext(text, offset);
    return character < 0 ? U'\uFFFD' : static_cast<char32_t>(character);
}

bool isSpace(char32_t character) {
    constexpr char32_t byteOrderMark = 0xFEFF;
    return u_isUWhiteSpace(static_cast<UChar32>(character)) != 0 || character == byteOrderMark;
}

bool hasLetter(std::string_view text) {
    for (std::size_t offset = 0; offset < text.size();)
        if (u_isalpha(static_cast<UChar32>(nextCharacter(text, offset))) != 0) return true;
    return false;
}

std::string_view trimmed(std::string_view text) {
    std::size_t begin = text.size();
    std::size_t end = 0;
    for (std::size_t offset = 0; offset < text.size();) {
        const std::size_t start = offset;
        if (isSpace(nextCharacter(text, offset))) continue;
        begin = std::min(begin, start);
        end = offset;
    }
    return begin < end ? text.substr(begin, end - begin) : text.substr(0, 0);
}

}  // namespace dragoman
