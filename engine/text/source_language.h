#pragma once

#include "engine/text/language_detection.h"

namespace dragoman {

/// As detectLanguage() among `sources`. But a short text that is plainly in one of `targets` is not taken for
/// a source, whose model would reword it.
inline DetectedLanguage detectSource(std::string_view text, const std::vector<std::string>& sources,
                                     const std::vector<std::string>& targets) {
    DetectedLanguage detected = detectLanguage(text, sources);
    if (detected.isSure) return detected;
    DetectedLanguage target = detectLanguage(text, targets);
    return target.isSure ? target : detected;
}

}  // namespace dragoman
