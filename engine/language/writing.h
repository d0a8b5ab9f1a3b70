#pragma once

#include <string>
#include <vector>

namespace dragoman {

bool isRightToLeft(const std::string& language);

/// With its likeliest region: "de" gives "de-DE".
std::string regionalLanguage(const std::string& language);

/// That of ISO 639-2, as "deu" for "de". Blank if there is none.
std::string threeLetterCode(const std::string& language);

/// As its own speakers write it, or else in English.
std::string nativeLanguageName(const std::string& language);

/// For each byte of a right-to-left paragraph, whether Unicode's algorithm sets it from right to left.
std::vector<bool> rightToLeftBytes(std::string_view paragraph);

}  // namespace dragoman
