#pragma once

#include "engine/tokenizer/merge_table.h"
#include "engine/tokenizer/tokenizer.h"

namespace dragoman {

/// A language model's BPE, which can spell any text: it merges bytes, or characters with bytes to fall back
/// on.
struct ByteBpe {
    /// Which stretches of a prompt are given a space at their start.
    enum class SpacePrefix { None, First, AfterEachControl };

    Vocabulary vocabulary;
    std::vector<bool> isControl;  // by token
    MergeTable merges;
    bool isByteLevel = false;  // its pieces have a printable character for each byte, as GPT-2's do
    /// Regular expressions that split text before merging, each the pieces of the last.
    std::vector<std::string> patterns;
    bool composes = false;          // to NFC
    bool takesWholePieces = false;  // that are in the vocabulary, without merging
    SpacePrefix spacePrefix = SpacePrefix::None;
    std::optional<TokenId> startToken;  // that comes before any prompt

    /// Passed over if it would make a control token, or has a piece that the vocabulary lacks.
    void addMerge(const std::string& left, const std::string& right);
    /// As in "left right".
    void addMerge(const std::string& rule);
};

/// The regular expression that byte-level BPE has of its own.
inline constexpr const char* gpt2Pattern =
    R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";

/// It has no unknown token. With `addsSpace`, each text is encoded as if a space stood before it.
SharedTokenizer makeByteBpeTokenizer(std::shared_ptr<const ByteBpe> bpe, bool addsSpace);

}  // namespace dragoman
