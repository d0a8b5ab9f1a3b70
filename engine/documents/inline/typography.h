#pragma once

#include "engine/documents/inline/passage.h"

namespace dragoman {

/// Whether it is typed with a space after each letter, as in "A N N U A L   R E P O R T".
bool isLetterSpaced(std::string_view text);

/// What a typist did for the look of a passage, and a model could not read: spaces between letters, and
/// hyphens that do not break.
class Typography {
public:
    explicit Typography(const Passage& passage);

    bool isPlain() const { return !isSpaced_ && hyphenated_.empty(); }
    Passage removedFrom(const Passage& passage) const;
    TextCells appliedTo(const TextCells& translation) const;

private:
    bool isSpaced_;
    std::u32string letterGap_ = U" ";
    std::u32string wordGap_;
    std::vector<std::u32string> hyphenated_;  // what stands around each hyphen that does not break
    std::u32string hyphens_;                  // of both kinds, in order
};

}  // namespace dragoman
