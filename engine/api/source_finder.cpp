#include "engine/api/source_finder.h"

#include <algorithm>

#include "engine/api/routing.h"

namespace dragoman {

bool FoundSource::isAlreadyIn(const std::string& target) const {
    return isForeign() && !target.empty() && LanguagePairs::of({"", target}).serves({"", detected.code});
}

SourceFinder::SourceFinder(const std::vector<InstalledModel>& models, const std::string& to)
    : sources_(sourceLanguagesOf(models, to)), targets_(targetLanguagesOf(models, "")) {}

bool SourceFinder::offers(const std::string& language) const {
    return std::ranges::count(sources_, language) > 0;
}

FoundSource SourceFinder::find(std::string_view text) const {
    DetectedLanguage detected = detectLanguage(text, sources_);
    if (!detected.isSure)
        if (DetectedLanguage target = detectLanguage(text, targets_); target.isSure)
            detected = std::move(target);
    if (offers(detected.code)) return {detected, true, detected.code};
    return {detected, false, sources_.empty() ? "" : sources_.front()};
}

}  // namespace dragoman
