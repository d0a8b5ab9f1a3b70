#pragma once

#include "engine/tokenizer/bpe_codes.h"
#include "engine/tokenizer/tokenizer.h"

namespace dragoman {

/// What ends a piece that is not the last of its word.
inline constexpr std::string_view continuationMark = "@@";

/// Spaces part the tokens, and so do characters where the vocabulary has nothing longer.
SharedTokenizer makeWordTokenizer(SharedVocabulary vocabulary);
/// Spaces part the words, and the codes cut those into pieces.
SharedTokenizer makeBpeTokenizer(SharedVocabulary vocabulary, BpeCodes codes);

}  // namespace dragoman
