#pragma once

#include <set>

#include "engine/documents/filters/subtitles/cue_translator.h"
#include "engine/documents/markup/references.h"
#include "engine/language/language_rules.h"

namespace dragoman {

/// Reads the tags, line breaks and speakers in the cues of one file.
class CueReader {
public:
    CueReader(CueSyntax syntax, std::string_view file, const std::string& language);

    /// For each cue, before any is added. How the file spells a word tells whether it is a name.
    void noteWordsOf(std::string_view cue);
    /// With a capital that the word does not have elsewhere.
    bool startsSentence(std::string_view text) const;

    void add(std::string_view cue, PassageBuilder& builder);
    Dialect dialect() const;

private:
    void addText(std::string_view text, PassageBuilder& builder);
    // These take the rest of a cue, and return how much of it they have added.
    std::size_t addLabel(std::string_view rest, PassageBuilder& builder);
    std::size_t addLineBreak(std::string_view rest, std::size_t length, PassageBuilder& builder);

    void addTag(std::string_view tag, std::string_view rest, PassageBuilder& builder);

    CueSyntax syntax_;
    const LanguageRules& rules_;
    Spellings spellings_;
    std::set<std::string> smallWords_;
    std::set<std::string> names_;  // in lower case
    std::vector<std::string> endTags_;
    // Of the cue that is being added.
    std::string speakerTag_;
    bool hasLabel_ = false;
    bool startsLine_ = false;
    bool isMidSentence_ = false;
};

}  // namespace dragoman
