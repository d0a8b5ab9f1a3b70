#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/text/text_span.h"
#include "kernels/ops.h"

namespace sentencepiece {
class SentencePieceProcessor;
}

namespace dragoman {

using Tokens = std::vector<TokenId>;

/// What Tokenizer::decode() writes for the unknown token.
inline constexpr std::string_view unknownMark = "\u2047";

/// A text, its tokens, and where each of them stands in it.
struct TokenizedText {
    std::string text;
    Tokens tokens;
    std::vector<TextSpan> spans;
};

/// Text to token ids and back, for one side of a model. It adds no end token and no prompt, and no text
/// ever becomes a control token.
class Tokenizer {
public:
    /// A model's own numbering of pieces, where that is not SentencePiece's.
    struct Vocabulary {
        std::filesystem::path file;
        std::vector<std::string> pieces;
        std::unordered_map<std::string, TokenId> ids;

        /// Reads a JSON object of pieces and ids.
        static std::shared_ptr<const Vocabulary> read(const std::filesystem::path& file);
    };

    /// Throws if the files are damaged, or do not fit a model with `modelVocabulary` tokens.
    Tokenizer(const std::filesystem::path& pieceModel, std::shared_ptr<const Vocabulary> vocabulary,
              int modelVocabulary);
    ~Tokenizer();

    Tokens encode(std::string_view text) const;
    TokenizedText encodeWithSpans(std::string_view text) const;
    /// A language tag that is one piece of the vocabulary, or else ordinary text.
    Tokens encodePrompt(const std::string& prompt) const;
    /// Control tokens give nothing. The text has no line break, and no space at either end.
    TokenizedText decodeWithSpans(std::span<const TokenId> tokens) const;
    std::string decode(std::span<const TokenId> tokens) const { return decodeWithSpans(tokens).text; }

    /// How usual a text is, by the scores of its pieces: a log-probability, or something that ranks like one.
    double likelihood(std::string_view text) const;

    std::string piece(TokenId token) const;
    TokenId unknownToken() const { return unknown_; }
    /// The tokens that text can give, without the unknown token.
    Tokens ordinaryTokens() const;

private:
    int size() const;
    TokenId idOf(const std::string& piece) const;

    std::unique_ptr<sentencepiece::SentencePieceProcessor> processor_;
    std::shared_ptr<const Vocabulary> vocabulary_;
    Tokens idOfPiece_;
    TokenId unknown_ = 0;
};

}  // namespace dragoman
