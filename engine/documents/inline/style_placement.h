#pragma once

#include "engine/documents/inline/word_pairs.h"

namespace dragoman {

inline constexpr int noCell = -1;

/// Gives each cell of a translated sentence the style of what it stands for. Returns, for each cell of the
/// source, the cell of the target that plainly is its counterpart, or noCell.
std::vector<int> placeStyles(const Passage& passage, const WordedText& source, WordedText& target,
                             const WordPairs& pairs);

}  // namespace dragoman
