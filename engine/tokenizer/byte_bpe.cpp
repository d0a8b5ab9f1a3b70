#include "engine/tokenizer/byte_bpe.h"

#include <unicode/normalizer2.h>
#include <unicode/regex.h>
#include <unicode/utf8.h>
#include <utility>

#include "engine/text/replacing.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr int byteValues = 256;

/// Printable bytes stand for themselves, and the others follow them in order.
constexpr std::array<char32_t, byteValues> byteAlphabet = [] {
    std::array<char32_t, byteValues> characters{};
    char32_t next = byteValues;
    for (char32_t byte = 0; byte < byteValues; ++byte)
        characters[byte] = (byte > 32 && byte < 127) || (byte > 160 && byte != 173) ? byte : next++;
    return characters;
}();

/// Text as it is merged, with where each byte came from.
struct PreparedText {
    std::string text;
    std::vector<TextSpan> origins;

    void append(std::string_view part, TextSpan origin) {
        text += part;
        origins.resize(text.size(), origin);
    }
};

PreparedText preparedText(std::string_view text, bool composes, bool addsSpace) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::Normalizer2* nfc = composes ? icu::Normalizer2::getNFCInstance(status) : nullptr;
    const auto joinsLast = [&](char32_t each) {
        return nfc != nullptr && !nfc->hasBoundaryBefore(static_cast<UChar32>(each));
    };
    PreparedText prepared;
    if (addsSpace && !text.empty()) prepared.append(" ", {});
    for (TextSpan span; span.end < text.size(); span.begin = span.end) {
        nextCharacter(text, span.end);
        span.end = skipForward(text, span.end, joinsLast);
        prepared.append(composes && span.size() > 1 ? composed(span.in(text)) : std::string(span.in(text)),
                        span);
    }
    return prepared;
}

class ByteBpeTokenizer final : public Tokenizer {
public:
    ByteBpeTokenizer(std::shared_ptr<const ByteBpe> bpe, bool addsSpace)
        : Tokenizer(bpe->vocabulary.file, noToken, {bpe, &bpe->vocabulary}),
          bpe_(std::move(bpe)),
          addsSpace_(addsSpace) {
        for (int byte = 0; byte < byteValues; ++byte) {
            byteTokens_[byte] =
                textToken(bpe_->isByteLevel ? utf8Of(byteAlphabet[byte]) : fmt::format("<0x{:02X}>", byte));
            if (byteTokens_[byte] != noToken) bytesOfTokens_[byteTokens_[byte]] = static_cast<char>(byte);
            if (bpe_->isByteLevel) bytesOfCharacters_[byteAlphabet[byte]] = static_cast<char>(byte);
        }
        for (int byte = 0x80; byte < 0xC0; ++byte)
            if (byteTokens_[byte] == noToken)
                throw FileError(
                    bpe_->vocabulary.file,
                    "has a tokenizer without pieces for bytes, which Dragoman does not implement");
        for (const std::string& pattern : bpe_->patterns) {
            UErrorCode status = U_ZERO_ERROR;
            patterns_.emplace_back(
                icu::RegexPattern::compile(icu::UnicodeString::fromUTF8(pattern), 0, status));
            if (U_FAILURE(status)) throw badPattern();
        }
    }

    TokenizedText encodeWithSpans(std::string_view text) const override {
        return encodeAfter(text, addsSpace_);
    }
    Tokens encodeWord(std::string_view word) const override {
        return encodeAfter(word, !isUnspaced(characterAt(word, 0))).tokens;
    }

    TokenizedText decodeWithSpans(std::span<const TokenId> tokens) const override {
        DecodedTokens decoded(tokens);
        std::string pending;
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            pending += bytesOf(tokens[i]);
            decoded.append(i, takeCharacters(pending, i + 1 == tokens.size()));
        }
        return decoded.finish();
    }

    bool breaksLine(TokenId token) const override { return contains(bytesOf(token), "\n"); }

    Tokens ordinaryTokens() const override {
        Tokens tokens;
        for (TokenId token = 0; token < size(); ++token)
            if (const std::string bytes = bytesOf(token); !trimmed(bytes).empty() && isUtf8(bytes))
                tokens.push_back(token);
        return tokens;
    }

private:
    FileError badPattern() const {
        return {bpe_->vocabulary.file, "has a rule for splitting text that is damaged, or takes too long"};
    }

    TokenId textToken(const std::string& piece) const {
        const std::optional<TokenId> token = find(piece);
        return token && !bpe_->isControl[*token] ? *token : noToken;
    }

    TokenizedText encodeAfter(std::string_view text, bool hasSpace) const {
        const PreparedText prepared = preparedText(text, bpe_->composes, hasSpace);
        std::vector<TextSpan> words{{0, prepared.text.size()}};
        for (const auto& pattern : patterns_) words = splitBy(*pattern, prepared.text, words);
        TokenizedText encoded{.text = std::string(text)};
        for (const TextSpan& word : words)
            for (const MergeTable::Symbol& symbol : merged(word.in(prepared.text))) {
                // As in Hugging Face's tokenizers. A vocabulary lacks only a few control characters.
                if (symbol.id == noToken) continue;
                encoded.tokens.push_back(symbol.id);
                encoded.spans.push_back({prepared.origins[word.begin + symbol.span.begin].begin,
                                         prepared.origins[word.begin + symbol.span.end - 1].end});
            }
        return encoded;
    }

    /// The matches, and what lies between them.
    std::vector<TextSpan> splitBy(const icu::RegexPattern& pattern, std::string_view text,
                                  const std::vector<TextSpan>& parts) const {
        UErrorCode status = U_ZERO_ERROR;
        const std::unique_ptr<icu::RegexMatcher> matcher(pattern.matcher(status));
        matcher->setStackLimit(0, status);
        std::vector<TextSpan> words;
        for (const TextSpan& part : parts) {
            const icu::LocalUTextPointer input(utext_openUTF8(
                nullptr, text.data() + part.begin, static_cast<std::int64_t>(part.size()), &status));
            matcher->reset(input.getAlias());
            matcher->setTimeLimit(static_cast<std::int32_t>(10 + part.size() / 20), status);
            std::size_t done = part.begin;
            const auto cutAt = [&](std::size_t end) {
                if (end > done) words.push_back({std::exchange(done, end), end});
            };
            while (matcher->find(status)) {
                cutAt(part.begin + matcher->start64(status));
                cutAt(part.begin + matcher->end64(status));
            }
            if (U_FAILURE(status)) throw badPattern();
            cutAt(part.end);
        }
        return words;
    }

    std::vector<MergeTable::Symbol> merged(std::string_view word) const {
        if (bpe_->takesWholePieces && bpe_->isByteLevel) {
            std::string spelling;
            for (const unsigned char byte : word) spelling += utf8Of(byteAlphabet[byte]);
            if (const TokenId whole = textToken(spelling); whole != noToken)
                return {{whole, {0, word.size()}}};
        }
        std::vector<MergeTable::Symbol> symbols;
        for (TextSpan span; span.end < word.size(); span.begin = span.end) {
            const bool isSpace = nextCharacter(word, span.end) == ' ';
            const TokenId whole =
                bpe_->isByteLevel ? noToken : textToken(std::string(isSpace ? spaceMark : span.in(word)));
            if (whole != noToken) symbols.push_back({whole, span});
            for (std::size_t at = span.begin; whole == noToken && at < span.end; ++at)
                symbols.push_back({byteTokens_[static_cast<unsigned char>(word[at])], {at, at + 1}});
        }
        bpe_->merges.apply(symbols);
        return symbols;
    }

    std::string bytesOf(TokenId token) const {
        if (token < 0 || token >= size() || bpe_->isControl[token]) return {};
        if (const auto byte = bytesOfTokens_.find(token); byte != bytesOfTokens_.end()) return {byte->second};
        if (!bpe_->isByteLevel) return replaced(piece(token), spaceMark, " ");
        std::string bytes;
        for (const char32_t each : charactersOf(piece(token))) {
            const auto byte = bytesOfCharacters_.find(each);
            bytes += byte != bytesOfCharacters_.end() ? std::string(1, byte->second) : utf8Of(each);
        }
        return bytes;
    }

    /// Leaves the start of a character that a later token may finish. Other bytes that are none become
    /// unknown.
    static std::string takeCharacters(std::string& bytes, bool isLast) {
        std::string text;
        std::size_t done = 0;
        while (done < bytes.size()) {
            if (!isLast && done + U8_COUNT_TRAIL_BYTES(bytes[done]) >= bytes.size()) break;
            const std::size_t begin = done;
            nextCharacter(bytes, done);
            const std::string_view character = TextSpan{begin, done}.in(bytes);
            text += isUtf8(character) && character[0] != '\0' ? character : unknownMark;
        }
        bytes.erase(0, done);
        return text;
    }

    std::shared_ptr<const ByteBpe> bpe_;
    bool addsSpace_;
    std::array<TokenId, byteValues> byteTokens_{};
    std::unordered_map<TokenId, char> bytesOfTokens_;
    std::unordered_map<char32_t, char> bytesOfCharacters_;
    std::vector<std::unique_ptr<icu::RegexPattern>> patterns_;
};

}  // namespace

void ByteBpe::addMerge(const std::string& left, const std::string& right) {
    const auto none = vocabulary.ids.end();
    const auto first = vocabulary.ids.find(left);
    const auto second = first == none ? none : vocabulary.ids.find(right);
    const auto both = second == none ? none : vocabulary.ids.find(left + right);
    if (both != none && !isControl[both->second]) merges.add(first->second, second->second, both->second);
}

void ByteBpe::addMerge(const std::string& rule) {
    const std::size_t space = rule.find(' ', 1);
    if (space == std::string::npos)
        throw FileError(vocabulary.file, "is damaged: a merge rule is not a pair of pieces");
    addMerge(rule.substr(0, space), rule.substr(space + 1));
}

SharedTokenizer makeByteBpeTokenizer(std::shared_ptr<const ByteBpe> bpe, bool addsSpace) {
    return std::make_shared<ByteBpeTokenizer>(std::move(bpe), addsSpace);
}

}  // namespace dragoman
