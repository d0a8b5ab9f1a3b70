#pragma once

#include "engine/tokenizer/tokenizer.h"

namespace sentencepiece {
class SentencePieceProcessor;
}

namespace dragoman {

class SentencePieceModel {
public:
    /// `file` is for messages.
    SentencePieceModel(std::string_view bytes, std::filesystem::path file);
    static SentencePieceModel read(const std::filesystem::path& file);
    /// Whether a file starts as such a model does, and not as text.
    static bool recognizes(std::string_view bytes);

    const sentencepiece::SentencePieceProcessor& processor() const { return *processor_; }
    /// Whether it has this piece, at a word's start or elsewhere.
    bool gives(const std::string& piece) const;
    Vocabulary ownVocabulary() const;
    /// As fairseq numbers them: its four control tokens, and then the ordinary pieces.
    Vocabulary fairseqVocabulary() const;

    /// With no vocabulary, the ids are SentencePiece's. Throws unless the two fit a model with
    /// `modelVocabulary` tokens.
    SharedTokenizer tokenizer(const SharedVocabulary& vocabulary, int modelVocabulary) const;

private:
    std::filesystem::path file_;
    std::shared_ptr<sentencepiece::SentencePieceProcessor> processor_;
    bool isSurelyWhole_ = false;
};

}  // namespace dragoman
