#pragma once

#include <map>

#include "engine/api/options.h"

// Options that another program gives as text. A blank value is one that was not given, and a wrong one throws
// BadInput.
namespace dragoman {

using NamedValues = std::map<std::string, std::string>;

/// Takes "search", "beam", "formality", "context" and "lines".
void setOptions(TranslationOptions& options, const NamedValues& values);
int threadsMeant(const std::string& text);
Direction languagesMeant(const Direction& given);

std::string valueIn(const NamedValues& values, const std::string& key);
int integerIn(const NamedValues& values, const std::string& key, int min, int max, int fallback);
bool booleanIn(const NamedValues& values, const std::string& key, bool fallback);

}  // namespace dragoman
