#pragma once

#include <optional>

#include "engine/text/languages.h"

namespace dragoman {

/// The Windows code page of the first of the two languages that has one of its own.
const char* codePageOf(const Direction& languages);

bool isKnownEncoding(const std::string& name);

// These give nothing if the encoding is not known, or lacks a character.
std::optional<std::string> decodedFrom(const std::string& encoding, std::string_view bytes);
std::optional<std::string> encodedIn(const std::string& encoding, std::string_view text);

}  // namespace dragoman
