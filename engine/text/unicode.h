#pragma once

#include <string>

namespace dragoman {

/// Throws unless `text` is UTF-8 without NUL bytes. The message names `origin`, the line and the byte.
void requireUtf8(std::string_view text, const std::string& origin, std::size_t firstLine = 1);

/// Decodes the character at `offset` and moves past it. Invalid bytes give U+FFFD.
char32_t nextCharacter(std::string_view text, std::size_t& offset);

bool isSpace(char32_t character);
bool hasLetter(std::string_view text);

/// Without the white space at either end.
std::string_view trimmed(std::string_view text);

}  // namespace dragoman
