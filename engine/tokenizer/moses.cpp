#include "engine/tokenizer/moses.h"

#include <unicode/uchar.h>

#include "engine/language/languages.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

class MosesTokenizer final : public Tokenizer {
public:
    MosesTokenizer(SharedTokenizer inner, const MosesOptions& options, std::string language)
        : Tokenizer(inner.get()),
          inner_(std::move(inner)),
          options_(options),
          language_(std::move(language)) {}

    TokenizedText encodeWithSpans(std::string_view text) const override {
        if (!options_.splits) return inner_->encodeWithSpans(text);
        const MappedText words = split(text);
        TokenizedText encoded = inner_->encodeWithSpans(words.text());
        encoded.text = text;
        // A token that is only a space stands where the one before it ends.
        std::size_t end = 0;
        for (TextSpan& span : encoded.spans) {
            span = words.originOf(span);
            if (span.empty()) span = {end, end};
            end = span.end;
        }
        return encoded;
    }

    TokenizedText decodeWithSpans(std::span<const TokenId> tokens) const override {
        return mosesJoin(inner_->decodeWithSpans(tokens), language_);
    }

    double likelihood(std::string_view text) const override {
        return options_.splits ? inner_->likelihood(split(text).text()) : inner_->likelihood(text);
    }

    Tokens ordinaryTokens() const override { return inner_->ordinaryTokens(); }
    int size() const override { return inner_->size(); }
    std::string piece(TokenId token) const override { return inner_->piece(token); }
    std::optional<TokenId> find(const std::string& piece) const override { return inner_->find(piece); }

private:
    MappedText split(std::string_view text) const {
        TracedText characters;
        for (std::size_t end = 0; end < text.size();) {
            const std::size_t begin = end;
            const char32_t value = nextCharacter(text, end);
            characters.push_back({value, {begin, end}});
        }
        mosesNormalize(characters, options_.normalizer, language_);
        for (TracedCharacter& each : characters)
            if (options_.lowercases) each.value = u_tolower(static_cast<UChar32>(each.value));
        return mosesSplit(characters, options_, language_);
    }

    SharedTokenizer inner_;
    MosesOptions options_;
    std::string language_;
};

}  // namespace

bool isMosesLetter(char32_t character) {
    constexpr int nukta = 7;
    constexpr int virama = 9;
    const int combining = u_getCombiningClass(static_cast<UChar32>(character));
    return u_isUAlphabetic(static_cast<UChar32>(character)) != 0 || combining == nukta || combining == virama;
}

SharedTokenizer withMoses(SharedTokenizer inner, const MosesOptions& options, const std::string& language) {
    return std::make_shared<MosesTokenizer>(std::move(inner), options,
                                            language.empty() ? "" : baseLanguage(language));
}

}  // namespace dragoman
