#pragma once

#include "engine/documents/inline/word_pairs.h"

namespace dragoman {

/// A sentence and its translation, once that has its styles.
struct PairedSentence {
    WordedText source;
    WordedText target;
    std::vector<int> origins;  // as in WordPairs
    std::vector<int> twins;    // as from placeStyles()
    /// The source's cells that have no width, each with the number of the others before it.
    std::vector<std::pair<std::size_t, TextCell>> anchors;
};

/// The cells of the translation, with the source's wraps and anchors among them.
TextCells withObjects(const Passage& passage, const PairedSentence& sentence);

}  // namespace dragoman
