#include "engine/tokenizer/tokenizer.h"

#include <cmath>

#include "engine/tokenizer/tag_styles.h"
#include "platform/error.h"

namespace dragoman {

Tokenizer::Tokenizer(SharedVocabulary vocabulary)
    : file_(vocabulary->file), vocabulary_(std::move(vocabulary)) {
    const auto found = vocabulary_->ids.find(vocabulary_->unknown);
    if (found == vocabulary_->ids.end())
        throw FileError(file_, "has no {} piece", printable(vocabulary_->unknown));
    unknown_ = found->second;
}

void Tokenizer::requireSize(int modelVocabulary) const {
    if (size() > modelVocabulary || size() + maxFillerTokens < modelVocabulary)
        throw FileError(file_, "does not match the model: it has {} pieces, and the model has {}", size(),
                        modelVocabulary);
}

std::string Tokenizer::piece(TokenId token) const {
    return token < 0 || token >= size() ? "" : vocabulary_->pieces[token];
}

std::optional<TokenId> Tokenizer::find(const std::string& piece) const {
    const auto found = vocabulary_->ids.find(piece);
    return found == vocabulary_->ids.end() ? std::nullopt : std::optional(found->second);
}

TokenId Tokenizer::require(const std::string& piece) const {
    if (const auto token = find(piece)) return *token;
    throw FileError(file_, "has no {} piece", printable(piece));
}

TokenId Tokenizer::idOf(const std::string& piece) const {
    return isControl(piece) ? unknown_ : find(piece).value_or(unknown_);
}

bool Tokenizer::isControl(const std::string& piece) const {
    constexpr std::array<std::string_view, 7> names{"</s>",   "<pad>", "<s>",  "<blank>",
                                                    "<mask>", "<bos>", "<eos>"};
    return (piece.starts_with('<') && std::ranges::count(names, piece) > 0) ||
           piece.starts_with("madeupword") || isLanguageTag(piece);
}

std::string Tokenizer::spellingOf(TokenId token) const {
    if (token == unknown_) return std::string(unknownMark);
    std::string spelling = piece(token);
    return isControl(spelling) ? "" : spelling;
}

Tokens Tokenizer::encodePrompt(const std::string& prompt) const {
    if (vocabulary_ && !prompt.empty() && vocabulary_->ids.contains(prompt))
        return {vocabulary_->ids.at(prompt)};
    return encode(prompt);
}

/// Vocabularies list common pieces first, so Zipf's law gives a probability for each.
double Tokenizer::likelihood(std::string_view text) const {
    double sum = 0;
    for (const TokenId token : encodeWord(text))
        sum += token == unknown_ ? unknownScore : -std::log(10.0 * (token + 1));
    return sum;
}

Tokens Tokenizer::ordinaryTokens() const {
    Tokens tokens;
    for (TokenId token = 0; token < size(); ++token)
        if (token != unknown_ && !looksSpecial(piece(token)) && !spellingOf(token).empty())
            tokens.push_back(token);
    return tokens;
}

void DecodedTokens::append(std::size_t index, std::string_view text) {
    std::string& all = decoded_.text;
    decoded_.spans.resize(index + 1, {all.size(), all.size()});
    // Byte pieces can spell line breaks, and one line in must stay one line out.
    for (const char each : text) {
        const char byte = each == '\n' || each == '\r' ? ' ' : each;
        if (byte != ' ' || !all.empty()) all += byte;
    }
    decoded_.spans.back().end = all.size();
}

TokenizedText DecodedTokens::finish() {
    std::string& all = decoded_.text;
    all.erase(all.find_last_not_of(' ') + 1);
    decoded_.spans.resize(decoded_.tokens.size(), {all.size(), all.size()});
    for (TextSpan& span : decoded_.spans)
        span = {std::min(span.begin, all.size()), std::min(span.end, all.size())};
    return std::move(decoded_);
}

}  // namespace dragoman
