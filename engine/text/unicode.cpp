#include "engine/text/unicode.h"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "platform/error.h"

namespace dragoman {
namespace {

/// Negative for invalid bytes.
UChar32 decodeNext(std::string_view text, std::size_t& offset) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    UChar32 character = 0;
    U8_NEXT(bytes, offset, text.size(), character);
    return character;
}

std::string normalized(const icu::Normalizer2* (*formOf)(UErrorCode&), std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    std::string result;
    icu::StringByteSink sink(&result);
    if (const icu::Normalizer2* form = formOf(status))
        form->normalizeUTF8(0, {text.data(), static_cast<std::int32_t>(text.size())}, sink, nullptr, status);
    return U_SUCCESS(status) ? result : std::string(text);
}

using CaseMapping = void (*)(const char*, std::uint32_t, icu::StringPiece, icu::ByteSink&, icu::Edits*,
                             UErrorCode&);

std::string inCase(CaseMapping map, std::string_view text, const std::string& language) {
    std::string mapped;
    icu::StringByteSink sink(&mapped);
    UErrorCode status = U_ZERO_ERROR;
    map(language.c_str(), 0, {text.data(), static_cast<std::int32_t>(text.size())}, sink, nullptr, status);
    return U_SUCCESS(status) ? mapped : std::string(text);
}

}  // namespace

bool isUtf8(std::string_view text) {
    for (std::size_t offset = 0; offset < text.size();)
        if (decodeNext(text, offset) <= 0) return false;
    return true;
}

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

char32_t previousCharacter(std::string_view text, std::size_t& offset) {
    do --offset;
    while (offset > 0 && U8_IS_TRAIL(text[offset]));
    return characterAt(text, offset);
}

char32_t characterAt(std::string_view text, std::size_t offset) {
    return offset < text.size() ? nextCharacter(text, offset) : 0;
}

char32_t characterBefore(std::string_view text, std::size_t offset) {
    return offset > 0 ? previousCharacter(text, offset) : 0;
}

std::string utf8Of(char32_t character) {
    std::string bytes(U8_LENGTH(character), '\0');
    std::size_t length = 0;
    U8_APPEND_UNSAFE(bytes, length, character);
    return bytes;
}

std::u32string charactersOf(std::string_view text) {
    std::u32string characters;
    for (std::size_t offset = 0; offset < text.size();) characters += nextCharacter(text, offset);
    return characters;
}

std::size_t countUtf16Units(std::string_view text) {
    return countCharacters(text) +
           std::ranges::count_if(text, [](unsigned char each) { return each >= 0xF0; });
}

std::size_t countCharacters(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return !U8_IS_TRAIL(byte); });
}

bool isSpace(char32_t character) {
    return u_isUWhiteSpace(static_cast<UChar32>(character)) != 0 || character == U'\uFEFF';
}

bool isLetter(char32_t character) {
    return u_isalpha(static_cast<UChar32>(character)) != 0;
}

bool isDigit(char32_t character) {
    return u_isdigit(static_cast<UChar32>(character)) != 0;
}

bool isUpper(char32_t character) {
    return u_isupper(static_cast<UChar32>(character)) != 0;
}

bool isLower(char32_t character) {
    return u_islower(static_cast<UChar32>(character)) != 0;
}

bool isCombiningMark(char32_t character) {
    return (U_GET_GC_MASK(static_cast<UChar32>(character)) & U_GC_M_MASK) != 0;
}

bool isNumeral(char32_t character) {
    return (U_GET_GC_MASK(static_cast<UChar32>(character)) & U_GC_N_MASK) != 0;
}

bool isWordPart(char32_t character) {
    return (U_GET_GC_MASK(static_cast<UChar32>(character)) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_ND_MASK)) !=
               0 &&
           !isPictograph(character);
}

bool isUnspaced(char32_t character) {
    if (character < 0xE00) return false;
    const auto code = static_cast<UChar32>(character);
    if (u_getIntPropertyValue(code, UCHAR_LINE_BREAK) == U_LB_COMPLEX_CONTEXT) return true;
    const auto width = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
    return (width == U_EA_WIDE || width == U_EA_FULLWIDTH || width == U_EA_HALFWIDTH) &&
           !(isLetter(character) && uscript_hasScript(code, USCRIPT_HANGUL) != 0) && !isPictograph(character);
}

bool isQuote(char32_t character) {
    return u_hasBinaryProperty(static_cast<UChar32>(character), UCHAR_QUOTATION_MARK) != 0;
}

bool isPictograph(char32_t character) {
    constexpr char32_t joiner = 0x200D;  // also a part of words in some scripts
    if (character < 0x80 || character == joiner) return false;
    const auto code = static_cast<UChar32>(character);
    return u_hasBinaryProperty(code, UCHAR_EXTENDED_PICTOGRAPHIC) != 0 ||
           u_hasBinaryProperty(code, UCHAR_EMOJI_COMPONENT) != 0 || character == 0xFE0E;
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(skipForward(text, 0, isSpace));
    return text.substr(0, skipBack(text, text.size(), isSpace));
}

std::vector<TextSpan> splitAtSpaces(std::string_view text) {
    std::vector<TextSpan> parts;
    for (std::size_t at = 0; (at = skipForward(text, at, isSpace)) < text.size(); at = parts.back().end)
        parts.push_back({at, skipForward(text, at, [](char32_t each) { return !isSpace(each); })});
    return parts;
}

std::vector<TextSpan> wordsOf(std::string_view text) {
    std::vector<TextSpan> words;
    for (std::size_t end = 0;;) {
        const std::size_t begin = skipForward(text, end, [](char32_t each) { return !isWordPart(each); });
        if (begin == text.size()) return words;
        const bool unspaced = isUnspaced(characterAt(text, begin));
        end = skipForward(text, begin,
                          [&](char32_t each) { return isWordPart(each) && isUnspaced(each) == unspaced; });
        words.push_back({begin, end});
    }
}

TextSpan wholeWords(std::string_view text, TextSpan span) {
    if (span.empty()) return span;
    if (continuesWord(characterAt(text, span.begin))) span.begin = skipBack(text, span.begin, continuesWord);
    if (continuesWord(characterBefore(text, span.end))) span.end = skipForward(text, span.end, continuesWord);
    return span;
}

double weightedLength(char32_t character) {
    if (character < 0x1100 || !isLetter(character)) return 1;
    const auto code = static_cast<UChar32>(character);
    if (u_hasBinaryProperty(code, UCHAR_IDEOGRAPHIC) != 0) return 3;
    if (uscript_hasScript(code, USCRIPT_HANGUL) != 0) return 2.3;
    return u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH) == U_EA_WIDE ? 1.5 : 1;
}

double weightedLength(std::string_view text) {
    double weight = 0;
    for (std::size_t offset = 0; offset < text.size();) weight += weightedLength(nextCharacter(text, offset));
    return weight;
}

std::string composed(std::string_view text) {
    return normalized(icu::Normalizer2::getNFCInstance, text);
}

std::string compatible(std::string_view text) {
    return normalized(icu::Normalizer2::getNFKCInstance, text);
}

std::string lowerCase(std::string_view text, const std::string& language) {
    return inCase(icu::CaseMap::utf8ToLower, text, language);
}

std::string upperCase(std::string_view text, const std::string& language) {
    return inCase(icu::CaseMap::utf8ToUpper, text, language);
}

std::string capitalized(std::string_view text, const std::string& language) {
    std::size_t first = 0;
    if (!text.empty()) nextCharacter(text, first);
    return upperCase(text.substr(0, first), language).append(text.substr(first));
}

}  // namespace dragoman
