#pragma once

#include <span>

#include "engine/documents/inline/passage.h"
#include "engine/quality/alignment.h"

namespace dragoman {

/// One side of a sentence, as words. An object is a word, and so is each letter of a script without spaces.
struct WordedText {
    TextCells cells;                   // all have a width
    std::vector<std::size_t> offsets;  // of each cell in the text that links refer to
    std::vector<TextSpan> words;       // in cells

    void findWords();
    std::u32string spelling(TextSpan span) const;
    /// What lies before a word. One past the last word gives the end of the sentence.
    TextSpan gapBefore(std::size_t word) const {
        return {word == 0 ? 0 : words[word - 1].end, word < words.size() ? words[word].begin : cells.size()};
    }
};

inline constexpr int noOrigin = -1;

struct WordPairs {
    /// For each word of the target, the word of the source that it stands for.
    std::vector<int> origins;
    /// For each word of the target, all that it draws on, as a compound does.
    std::vector<std::vector<int>> sources;
};

/// Copied names, numbers and objects count for more than the links. With no links, the order is taken to
/// stay.
WordPairs pairWords(const WordedText& source, const WordedText& target, std::span<const Link> links);

}  // namespace dragoman
