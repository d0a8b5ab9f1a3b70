#pragma once

#include <optional>

#include "engine/checkpoints/vocabulary.h"
#include "engine/text/text_span.h"
#include "engine/types/tokens.h"

namespace sentencepiece {
class SentencePieceProcessor;
}

namespace dragoman {

/// What Tokenizer::decode() writes for the unknown token.
inline constexpr std::string_view unknownMark = "\u2047";

/// Text to token ids and back, for one side of a model. It adds no end token and no prompt, and no text
/// ever becomes a control token.
class Tokenizer {
public:
    /// A SentencePiece model.
    struct Pieces {
        std::filesystem::path file;
        std::shared_ptr<const sentencepiece::SentencePieceProcessor> processor;
        bool isSurelyWhole = false;

        static Pieces read(const std::filesystem::path& file);
        /// As fairseq numbers them: its four control tokens, and then the ordinary pieces.
        Vocabulary fairseqVocabulary() const;
    };

    /// With no vocabulary, the ids are SentencePiece's. With no pieces, spaces part the tokens, and so do
    /// characters where the vocabulary has nothing longer. Throws unless the two fit a model with
    /// `modelVocabulary` tokens.
    Tokenizer(const Pieces& pieces, std::shared_ptr<const Vocabulary> vocabulary, int modelVocabulary);

    Tokens encode(std::string_view text) const;
    TokenizedText encodeWithSpans(std::string_view text) const;
    /// A language tag that is one piece of the vocabulary, or else ordinary text.
    Tokens encodePrompt(const std::string& prompt) const;
    /// Control tokens give nothing. The text has no line break, and no space at either end.
    TokenizedText decodeWithSpans(std::span<const TokenId> tokens) const;
    std::string decode(std::span<const TokenId> tokens) const { return decodeWithSpans(tokens).text; }

    /// How usual a text is, by the scores of its pieces: a log-probability, or something that ranks like one.
    double likelihood(std::string_view text) const;

    int size() const;
    std::string piece(TokenId token) const;
    std::optional<TokenId> find(const std::string& piece) const;
    /// As find(), but it throws if there is none.
    TokenId require(const std::string& piece) const;
    TokenId unknownToken() const { return unknown_; }
    /// The tokens that text can give, without the unknown token.
    Tokens ordinaryTokens() const;

private:
    TokenizedText splitAtSpaces(std::string_view text) const;
    bool isControl(const std::string& piece) const;
    TokenId idOf(const std::string& piece) const;

    std::filesystem::path file_;  // that numbers the pieces
    std::shared_ptr<const sentencepiece::SentencePieceProcessor> processor_;
    std::shared_ptr<const Vocabulary> vocabulary_;
    Tokens idOfPiece_;
    TokenId unknown_ = 0;
    bool splitsWords_ = false;
};

}  // namespace dragoman
