#pragma once

#include <string>
#include <vector>

#include "engine/text/text_span.h"

namespace dragoman {

/// Throws unless `text` is UTF-8 without NUL bytes. The message names `origin`, the line and the byte.
void requireUtf8(std::string_view text, const std::string& origin, std::size_t firstLine = 1);
inline bool isAscii(char byte) {
    return static_cast<unsigned char>(byte) < 0x80;
}

/// Whatever the locale, in which I may have another small letter.
inline char asciiLower(char byte) {
    return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
}

bool isUtf8(std::string_view text);

/// Decodes the character at `offset` and moves past it. Invalid bytes give U+FFFD.
char32_t nextCharacter(std::string_view text, std::size_t& offset);
/// Decodes the character that ends at `offset` and moves to its start.
char32_t previousCharacter(std::string_view text, std::size_t& offset);

/// These give 0 beyond the text.
char32_t characterAt(std::string_view text, std::size_t offset);
char32_t characterBefore(std::string_view text, std::size_t offset);

std::string utf8Of(char32_t character);
std::u32string charactersOf(std::string_view text);
std::size_t countCharacters(std::string_view text);
std::size_t countUtf16Units(std::string_view text);

/// The end of the run of characters from `offset` on that pass `test`.
template <class Test>
std::size_t skipForward(std::string_view text, std::size_t offset, const Test& test) {
    for (std::size_t next = offset; next < text.size() && test(nextCharacter(text, next));) offset = next;
    return offset;
}

/// The start of the run of characters before `offset` that pass `test`.
template <class Test>
std::size_t skipBack(std::string_view text, std::size_t offset, const Test& test) {
    for (std::size_t next = offset; next > 0 && test(previousCharacter(text, next));) offset = next;
    return offset;
}

template <class Test>
bool hasAny(std::string_view text, const Test& test) {
    return skipForward(text, 0, [&](char32_t each) { return !test(each); }) < text.size();
}

inline bool isOneOf(char32_t character, std::u32string_view set) {
    return set.find(character) != std::u32string_view::npos;
}

bool isSpace(char32_t character);
bool isLetter(char32_t character);
bool isDigit(char32_t character);
bool isUpper(char32_t character);
bool isLower(char32_t character);
bool isCombiningMark(char32_t character);
/// A digit, or a sign such as ² or ½.
bool isNumeral(char32_t character);
/// A letter, a digit or a combining mark.
bool isWordPart(char32_t character);
/// Of a script that puts no spaces between words, such as Chinese or Thai, or its full-width punctuation.
bool isUnspaced(char32_t character);
/// A word part of a script that has spaces: what a whole word cannot have beside it.
inline bool continuesWord(char32_t character) {
    return isWordPart(character) && !isUnspaced(character);
}
inline bool isAccent(char32_t character) {
    return character >= 0x300 && character <= 0x36F;
}
bool isQuote(char32_t character);
/// An emoji or a part of one.
bool isPictograph(char32_t character);

inline bool hasLetter(std::string_view text) {
    return hasAny(text, isLetter);
}

/// Without the white space at either end.
std::string_view trimmed(std::string_view text);

/// What white space parts.
std::vector<TextSpan> splitAtSpaces(std::string_view text);
/// Runs of word parts. In a script without spaces, a run holds many words.
std::vector<TextSpan> wordsOf(std::string_view text);
/// `span` grown to whole words, in scripts that have spaces.
TextSpan wholeWords(std::string_view text, TextSpan span);

/// About how many Latin letters would say as much.
double weightedLength(char32_t character);
double weightedLength(std::string_view text);

/// In NFC, where a letter and its accent are one character.
std::string composed(std::string_view text);
/// In NFKC, which also undoes ligatures and widths.
std::string compatible(std::string_view text);

std::string lowerCase(std::string_view text, const std::string& language = {});
std::string upperCase(std::string_view text, const std::string& language = {});
/// With the first character in upper case.
std::string capitalized(std::string_view text, const std::string& language = {});

}  // namespace dragoman
