#include "engine/metrics/chrf.h"

#include <algorithm>
#include <array>
#include <vector>

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

struct Counts {
    double translated = 0;
    double expected = 0;
    double shared = 0;
};

std::u32string withoutSpaces(std::string_view text) {
    std::u32string characters;
    for (std::size_t offset = 0; offset < text.size();)
        if (const char32_t each = nextCharacter(text, offset); !isSpace(each)) characters += each;
    return characters;
}

std::vector<std::u32string_view> sortedGrams(std::u32string_view text, std::size_t length) {
    std::vector<std::u32string_view> grams;
    for (std::size_t i = 0; i + length <= text.size(); ++i) grams.push_back(text.substr(i, length));
    std::ranges::sort(grams);
    return grams;
}

}  // namespace

double chrf(std::span<const std::string> translations, std::span<const std::string> references) {
    std::array<Counts, 6> byLength;
    for (std::size_t line = 0; line < translations.size(); ++line) {
        const std::u32string translation = withoutSpaces(translations[line]);
        const std::u32string reference = withoutSpaces(references[line]);
        for (std::size_t i = 0; i < byLength.size(); ++i) {
            const auto translated = sortedGrams(translation, i + 1);
            const auto expected = sortedGrams(reference, i + 1);
            std::vector<std::u32string_view> shared;
            std::ranges::set_intersection(translated, expected, std::back_inserter(shared));
            byLength[i].translated += expected.empty() ? 0 : static_cast<double>(translated.size());
            byLength[i].expected += static_cast<double>(expected.size());
            byLength[i].shared += static_cast<double>(shared.size());
        }
    }
    double precision = 0;
    double recall = 0;
    int lengths = 0;
    for (const Counts& counts : byLength) {
        if (counts.translated == 0 || counts.expected == 0) continue;
        precision += counts.shared / counts.translated;
        recall += counts.shared / counts.expected;
        ++lengths;
    }
    constexpr double betaSquared = 4;
    return recall == 0
               ? 0
               : 100 * (1 + betaSquared) * precision * recall / (betaSquared * precision + recall) / lengths;
}

}  // namespace dragoman
