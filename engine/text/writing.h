#pragma once

#include <string>

namespace dragoman {

bool isRightToLeft(const std::string& language);

/// With its likeliest region: "de" gives "de-DE".
std::string regionalLanguage(const std::string& language);

/// As its own speakers write it, or else in English.
std::string nativeLanguageName(const std::string& language);

}  // namespace dragoman
