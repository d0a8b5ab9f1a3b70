#pragma once

#include "engine/language/language_detection.h"
#include "engine/library/installed_model.h"

namespace dragoman {

struct FoundSource {
    DetectedLanguage detected;
    /// Whether a model reads that language.
    bool isOffered = false;
    /// What to read the text as: that, or else the models' first source. Blank if they name none.
    std::string language;

    /// Surely in a language that no model reads.
    bool isForeign() const { return detected.isSure && !isOffered; }
    /// Foreign, and in need of no translation.
    bool isAlreadyIn(const std::string& target) const;
};

/// Tells which of some models' source languages a text is in. All front ends ask it.
class SourceFinder {
public:
    SourceFinder() = default;
    /// Among the languages that they translate into `to`, or into anything if that is blank.
    SourceFinder(const std::vector<InstalledModel>& models, const std::string& to);

    const std::vector<std::string>& sources() const { return sources_; }
    bool offers(const std::string& language) const;
    /// A short text that is plainly in a target language is not taken for a source, whose model would reword
    /// it.
    FoundSource find(std::string_view text) const;

private:
    std::vector<std::string> sources_;
    std::vector<std::string> targets_;
};

}  // namespace dragoman
