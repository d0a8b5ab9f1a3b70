#include "engine/document_jobs/recall.h"

#include <algorithm>

#include "engine/metrics/chrf.h"

namespace dragoman {

bool Remembered::isRefutedBy(const std::string& ofModel) const {
    constexpr double clearLead = 10;  // in chrF
    const auto likeness = [&](const std::string& each) { return chrf({&each, 1}, {&ofModel, 1}); };
    return std::ranges::any_of(
        rivals, [&](const std::string& rival) { return likeness(rival) > likeness(text) + clearLead; });
}

std::optional<Remembered> recall(TranslationMemory& memory, const Direction& direction,
                                 std::string_view source) {
    const std::optional<std::string> text = memory.find(direction, source);
    if (!text) return {};
    return Remembered{*text, memory.rivalsOf(source, *text)};
}

Direction directionInMemory(const Direction& ofModel, const Direction& wanted) {
    const auto closer = [](const std::string& own, const std::string& named) {
        return baseLanguage(own) == baseLanguage(named) && named.starts_with(own) ? named : own;
    };
    return {closer(ofModel.from, wanted.from), closer(ofModel.to, wanted.to)};
}

}  // namespace dragoman
