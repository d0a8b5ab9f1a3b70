#pragma once

#include "engine/checkpoints/checkpoint.h"
#include "engine/tokenizer/opennmt.h"

namespace dragoman {

/// What one side's tokenizer is made of. Each part may be absent.
struct TokenizerFiles {
    fs::path pieces;  // a SentencePiece model, or BPE codes
    SharedVocabulary vocabulary;
    // At most one of these splits text into words first.
    std::optional<MosesOptions> moses;
    std::optional<OpenNmtOptions> openNmt;
    bool heedsHints = false;
};

/// What a model's files say of one side's tokenizer, where they do not say all.
struct TokenizerClues {
    SharedVocabulary vocabulary;
    std::vector<std::string> names;  // that its subword model may have, the likeliest first
    std::string language;
    std::optional<MosesOptions> moses;
    std::optional<OpenNmtOptions> openNmt;
    bool needsPieces = false;
    /// Whether a vocabulary of whole words is for text that the user splits, as with CTranslate2.
    bool leavesWordsToUser = false;
};

/// Goes by the user's hints, then by the clues, and then by the marks that the vocabulary's pieces have.
/// Throws PiecesMissing if they need a subword model, and the folder has none.
TokenizerFiles findTokenizer(ModelFiles& files, ModelFiles::Side side, const TokenizerClues& clues);

/// The vocabulary sizes must be set. Two sides with the same files share one tokenizer.
void setTokenizers(Checkpoint& checkpoint, const TokenizerFiles& source, const TokenizerFiles& target);

/// As OPUS-MT's and Transformers' scripts have it.
inline constexpr MosesOptions fullMoses{
    .normalizer = MosesOptions::Normalizer::Full, .splitsDashes = true, .escapes = true};

}  // namespace dragoman
