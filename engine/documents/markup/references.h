#pragma once

#include <map>
#include <string>

namespace dragoman {

/// How a document spells the characters that it gives by reference, so that a result spells them the same.
using Spellings = std::map<char32_t, std::string>;

/// With numeric references and those of HTML resolved. No other entity is ever expanded.
std::string unescaped(std::string_view markup, Spellings* spellings = nullptr);

/// Throws the error for a document that declares entities.
[[noreturn]] void refuseEntities();

/// Text as the content of an element of XML or HTML. What neither allows becomes U+FFFD.
std::string escapedContent(std::string_view text);
std::string escapedContent(std::string_view text, const Spellings& spellings);
/// For double quotes.
std::string escapedAttribute(std::string_view text);

}  // namespace dragoman
