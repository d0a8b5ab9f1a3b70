#include "engine/tokenizer/you_token_to_me.h"

#include <sstream>

#include "engine/text/encodings.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"
#include "engine/tokenizer/merge_table.h"
#include "platform/error.h"

namespace dragoman {
namespace {

struct YttmModel {
    std::shared_ptr<Vocabulary> vocabulary = std::make_shared<Vocabulary>();
    MergeTable merges;
};

/// The counts of characters and rules, each character with its id, each rule, and the control tokens' ids.
YttmModel readYttmModel(std::string_view text, const std::filesystem::path& file) {
    // Each rule can double a piece.
    constexpr std::size_t maxPieceBytes = 1000;
    std::istringstream numbers{std::string(withoutByteOrderMark(text))};
    const auto next = [&](int limit) {
        int number = -1;
        if (!(numbers >> number) || number < 0 || number >= limit)
            throw FileError(file, "is truncated, or is not a YouTokenToMe model");
        return number;
    };
    const auto maxCount = static_cast<int>(std::min<std::size_t>(text.size(), maxVocabulary));
    const int characters = next(maxCount);
    const int rules = next(maxCount);
    const int size = characters + rules + 4;
    YttmModel model;
    Vocabulary& vocabulary = *model.vocabulary = {.file = file, .pieces = std::vector<std::string>(size)};
    for (int i = 0; i < characters; ++i) {
        std::string character = utf8Of(next(0x110000));
        vocabulary.place(std::move(character), next(size), size);
    }
    for (int i = 0; i < rules; ++i) {
        const std::array ids{next(size), next(size), next(size)};
        std::string merged = vocabulary.pieces[ids[0]] + vocabulary.pieces[ids[1]];
        if (merged.size() > maxPieceBytes) throw FileError(file, "is damaged: a piece is too long");
        vocabulary.place(std::move(merged), ids[2], size);
        model.merges.add(ids[0], ids[1], ids[2]);
    }
    for (const char* control : {"<unk>", "<pad>", "<s>", "</s>"}) vocabulary.place(control, next(size), size);
    return model;
}

class YouTokenToMe final : public Tokenizer {
public:
    explicit YouTokenToMe(YttmModel model)
        : Tokenizer(std::move(model.vocabulary)),
          merges_(std::move(model.merges)),
          space_(require(std::string(spaceMark))) {}

    TokenizedText encodeWithSpans(std::string_view text) const override {
        const auto parts = [](char32_t each) { return isOneOf(each, U" \t\n\v\f\r\u2581"); };
        TokenizedText encoded{.text = std::string(text)};
        for (std::size_t at = 0; (at = skipForward(text, at, parts)) < text.size();) {
            std::vector<MergeTable::Symbol> word{{space_, {at, at}}};
            for (const std::size_t end = skipForward(text, at, std::not_fn(parts)); at < end;) {
                const std::size_t begin = at;
                const TokenId token = idOf(utf8Of(nextCharacter(text, at)));
                if (token == unknownToken() && word.back().id == token)
                    word.back().span.end = at;
                else
                    word.push_back({token, {begin, at}});
            }
            merges_.apply(word);
            for (const auto& [token, span] : word) {
                encoded.tokens.push_back(token);
                encoded.spans.push_back(span);
            }
        }
        return encoded;
    }

    TokenizedText decodeWithSpans(std::span<const TokenId> tokens) const override {
        DecodedTokens decoded(tokens);
        for (std::size_t i = 0; i < tokens.size(); ++i)
            decoded.append(i, replaced(spellingOf(tokens[i]), spaceMark, " "));
        return decoded.finish();
    }

private:
    MergeTable merges_;
    TokenId space_;
};

}  // namespace

SharedTokenizer makeYouTokenToMe(std::string_view model, const std::filesystem::path& file) {
    return std::make_shared<YouTokenToMe>(readYttmModel(model, file));
}

}  // namespace dragoman
