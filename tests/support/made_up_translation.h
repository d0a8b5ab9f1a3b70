#pragma once

#include "engine/documents/document.h"

namespace dragoman::testing {

struct MadeUpSentence {
    std::string text;
    std::vector<Link> links;
};

using SentenceRule = std::function<MadeUpSentence(const std::string& source)>;

/// Each Latin letter becomes a Cyrillic one that no language uses much, so that it can be mapped back.
/// Protected spans stay, and links are between whole words, as a model's are.
MadeUpSentence inCyrillic(const std::string& source);
std::string inLatin(std::string_view text);

/// The words in the opposite order, with the closing mark still last.
MadeUpSentence backwards(const std::string& source);
/// In capitals, so that a test can show at a glance what was translated.
MadeUpSentence inCapitals(const std::string& source);

struct MadeUpOptions {
    Direction direction;
    bool isBilingual = false;
};

struct MadeUpDocument {
    std::string bytes;
    std::vector<std::string> notices;
    std::vector<std::pair<std::string, double>> scales;  // as in Pass
};

MadeUpDocument translatedBy(const SentenceRule& rule, const Document& document,
                            const MadeUpOptions& options = {});

}  // namespace dragoman::testing
