#pragma once

#include "engine/language/languages.h"
#include "engine/text/text_span.h"

namespace dragoman {

struct DetectedLanguage {
    std::string code;  // BCP 47, or blank if the text gives no clue
    bool isSure = false;

    bool operator==(const DetectedLanguage&) const = default;
};

/// Reads the start of valid UTF-8. Where the text is too short to be sure, one of `preferred` wins if it
/// could be right, and it is spelled as there.
DetectedLanguage detectLanguage(std::string_view text, const std::vector<std::string>& preferred);

/// The language that a text is in, if that is surely not `language`. Otherwise blank.
std::string otherLanguageOf(std::string_view text, const std::string& language);

/// The same for a sentence that is to be translated. Of the target language a few words are proof enough, and
/// none are if words of the source language stand around them.
std::string otherLanguageOfSentence(std::string_view text, const Direction& direction);

/// What stands in quotation marks and is in the target language already.
std::vector<TextSpan> quotationsInTarget(std::string_view text, const Direction& direction);

}  // namespace dragoman
