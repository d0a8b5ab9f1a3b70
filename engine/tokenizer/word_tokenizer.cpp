#include "engine/tokenizer/word_tokenizer.h"

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

class WordTokenizer final : public Tokenizer {
public:
    WordTokenizer(SharedVocabulary pieces, std::optional<BpeCodes> codes)
        : Tokenizer(std::move(pieces)),
          codes_(std::move(codes)),
          splitsWords_(std::ranges::all_of(vocabulary()->pieces, [](const std::string& each) {
              return looksSpecial(each) || countCharacters(each) <= 1;
          })) {}

    TokenizedText encodeWithSpans(std::string_view text) const override {
        TokenizedText encoded{.text = std::string(text)};
        for (const TextSpan& span : splitAtSpaces(text)) {
            const std::string_view word = span.in(text);
            for (const TextSpan& part : partsOf(word)) {
                std::string spelling(part.in(word));
                if (codes_ && part.end < word.size()) spelling += continuationMark;
                // Whoever splits text for a model puts in its tags too.
                encoded.tokens.push_back(codes_ || looksSpecial(spelling)
                                             ? idOf(spelling)
                                             : find(spelling).value_or(unknownToken()));
                encoded.spans.push_back(part.shifted(span.begin));
            }
        }
        return encoded;
    }

    TokenizedText decodeWithSpans(std::span<const TokenId> tokens) const override {
        DecodedTokens decoded(tokens);
        bool continues = false;
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            std::string spelling = spellingOf(tokens[i]);
            if (spelling.empty()) continue;
            if (!std::exchange(continues, codes_ && spelling.ends_with(continuationMark)))
                decoded.append(i, " ");
            if (continues) spelling.resize(spelling.size() - continuationMark.size());
            decoded.append(i, spelling);
        }
        return decoded.finish();
    }

private:
    std::vector<TextSpan> partsOf(std::string_view word) const {
        if (codes_) return codes_->split(word);
        if (!splitsWords_) return {{0, word.size()}};
        std::vector<TextSpan> characters;
        for (std::size_t at = 0; at < word.size(); characters.back().end = at) {
            characters.push_back({at});
            nextCharacter(word, at);
        }
        return characters;
    }

    std::optional<BpeCodes> codes_;
    bool splitsWords_;
};

}  // namespace

SharedTokenizer makeWordTokenizer(SharedVocabulary vocabulary) {
    return std::make_shared<WordTokenizer>(std::move(vocabulary), std::nullopt);
}

SharedTokenizer makeBpeTokenizer(SharedVocabulary vocabulary, BpeCodes codes) {
    return std::make_shared<WordTokenizer>(std::move(vocabulary), std::move(codes));
}

}  // namespace dragoman
