#pragma once

#include <optional>

#include "engine/text/text_span.h"
#include "engine/tokenizer/vocabulary.h"
#include "engine/types/tokens.h"

namespace dragoman {

/// What Tokenizer::decode() writes for the unknown token.
inline constexpr std::string_view unknownMark = "\u2047";
/// What stands for the space before a word, in many kinds of vocabulary.
inline constexpr std::string_view spaceMark = "\u2581";

/// Text to token ids and back, for one side of a model. It adds no end token and no prompt, and no text
/// ever becomes a control token. Any thread may use it.
class Tokenizer {
public:
    Tokenizer(const Tokenizer&) = delete;
    Tokenizer& operator=(const Tokenizer&) = delete;
    virtual ~Tokenizer() = default;

    virtual Tokens encode(std::string_view text) const { return encodeWithSpans(text).tokens; }
    virtual TokenizedText encodeWithSpans(std::string_view text) const = 0;
    /// For the middle of a sentence.
    virtual Tokens encodeWord(std::string_view word) const { return encode(word); }
    /// A language tag that is one piece of the vocabulary, or else ordinary text.
    Tokens encodePrompt(const std::string& prompt) const;
    /// Control tokens give nothing, and a space belongs to the token after it. The text has no line break,
    /// and no space at either end.
    virtual TokenizedText decodeWithSpans(std::span<const TokenId> tokens) const = 0;
    std::string decode(std::span<const TokenId> tokens) const { return decodeWithSpans(tokens).text; }
    virtual bool breaksLine(TokenId /*token*/) const { return false; }

    /// How usual a text is, by its pieces: a log-probability, or something that ranks like one.
    virtual double likelihood(std::string_view text) const;
    /// The tokens that text can give, without the unknown token.
    virtual Tokens ordinaryTokens() const;

    virtual int size() const { return static_cast<int>(vocabulary_->pieces.size()); }
    /// Blank for an id that it does not have.
    virtual std::string piece(TokenId token) const;
    virtual std::optional<TokenId> find(const std::string& piece) const;
    /// As find(), but it throws if there is none.
    TokenId require(const std::string& piece) const;
    TokenId unknownToken() const { return unknown_; }
    /// Throws unless it fits a model with so many tokens.
    void requireSize(int modelVocabulary) const;

protected:
    static constexpr double unknownScore = -100;

    explicit Tokenizer(SharedVocabulary vocabulary);
    /// Without a vocabulary, size(), piece() and find() must be overridden.
    Tokenizer(std::filesystem::path file, TokenId unknown, SharedVocabulary vocabulary = nullptr)
        : file_(std::move(file)), vocabulary_(std::move(vocabulary)), unknown_(unknown) {}
    /// One that numbers pieces as `other` does.
    explicit Tokenizer(const Tokenizer* other)
        : Tokenizer(other->file_, other->unknown_, other->vocabulary_) {}

    const Vocabulary* vocabulary() const { return vocabulary_.get(); }
    /// For a piece that came from text.
    TokenId idOf(const std::string& piece) const;
    /// What a token gives in text, with its marks.
    std::string spellingOf(TokenId token) const;
    virtual bool isControl(const std::string& piece) const;

private:
    std::filesystem::path file_;  // that numbers the pieces
    SharedVocabulary vocabulary_;
    TokenId unknown_ = 0;
};

using SharedTokenizer = std::shared_ptr<const Tokenizer>;

/// Puts together the result of Tokenizer::decodeWithSpans().
class DecodedTokens {
public:
    explicit DecodedTokens(std::span<const TokenId> tokens)
        : decoded_{.tokens = {tokens.begin(), tokens.end()}} {}

    /// `index` counts the tokens, and never falls.
    void append(std::size_t index, std::string_view text);
    TokenizedText finish();

private:
    TokenizedText decoded_;
};

/// Such as <s>.
inline bool looksSpecial(std::string_view piece) {
    return piece.size() > 2 && piece.starts_with('<') && piece.ends_with('>');
}

}  // namespace dragoman
