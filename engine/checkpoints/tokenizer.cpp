#include "engine/checkpoints/tokenizer.h"

#include <sentencepiece_processor.h>

#include "engine/support/files.h"
#include "engine/support/json_file.h"

namespace dragoman {
namespace {

constexpr std::uint64_t mostPieceModelBytes = 64'000'000;
// Models pad their vocabulary with sentinels and filler, but never by this much.
constexpr int mostFillerTokens = 1024;
constexpr std::string_view spaceMark = "\u2581";

}  // namespace

std::shared_ptr<const Tokenizer::Vocabulary> Tokenizer::Vocabulary::read(const fs::path& file) {
    const JsonFile json(file);
    auto vocabulary = std::make_shared<Vocabulary>(Vocabulary{.file = file});
    vocabulary->ids.reserve(json.root().size());
    for (const auto& [piece, id] : json.root().items()) {
        if (!id.is_number_unsigned() || id.get<std::uint64_t>() >= json.root().size() + mostFillerTokens)
            throw FileError(file, "is damaged: piece \"{}\" has no valid id", piece);
        const auto token = id.get<TokenId>();
        if (token >= std::ssize(vocabulary->pieces)) vocabulary->pieces.resize(token + 1);
        vocabulary->pieces[token] = piece;
        vocabulary->ids.emplace(piece, token);
    }
    if (!vocabulary->ids.contains("<unk>")) throw FileError(file, "has no <unk> piece");
    return vocabulary;
}

Tokenizer::Tokenizer(const fs::path& pieceModel, std::shared_ptr<const Vocabulary> vocabulary,
                     int modelVocabulary)
    : processor_(std::make_unique<sentencepiece::SentencePieceProcessor>()),
      vocabulary_(std::move(vocabulary)) {
    if (!processor_->LoadFromSerializedProto(readFile(pieceModel, mostPieceModelBytes)).ok())
        throw FileError(pieceModel, "is truncated, or is not a SentencePiece model");
    if (size() > modelVocabulary || size() + mostFillerTokens < modelVocabulary)
        throw FileError(vocabulary_ ? vocabulary_->file : pieceModel,
                        "does not match the model: it has {} pieces, and the model has {}", size(),
                        modelVocabulary);
    unknown_ = vocabulary_ ? vocabulary_->ids.at("<unk>") : processor_->unk_id();
    idOfPiece_.resize(processor_->GetPieceSize());
    for (int i = 0; i < std::ssize(idOfPiece_); ++i) {
        idOfPiece_[i] = vocabulary_ ? idOf(processor_->IdToPiece(i)) : i;
    }
    if (std::ranges::count(idOfPiece_, unknown_) > std::ssize(idOfPiece_) / 2)
        throw FileError(pieceModel, "does not match the model: most of its pieces are not in the vocabulary");
}

Tokenizer::~Tokenizer() = default;

int Tokenizer::size() const {
    return vocabulary_ ? static_cast<int>(vocabulary_->pieces.size()) : processor_->GetPieceSize();
}

Tokens Tokenizer::encode(std::string_view text) const {
    if (!vocabulary_) return processor_->EncodeAsIds(text);
    Tokens tokens;
    for (const std::string& spelling : processor_->EncodeAsPieces(text)) tokens.push_back(idOf(spelling));
    return tokens;
}

/// By spelling: a character that this side's pieces lack can still be in a shared vocabulary.
TokenId Tokenizer::idOf(const std::string& piece) const {
    const auto found = vocabulary_->ids.find(piece);
    return found == vocabulary_->ids.end() ? unknown_ : found->second;
}

TokenizedText Tokenizer::encodeWithSpans(std::string_view text) const {
    TokenizedText encoded{.text = std::string(text)};
    const auto result = processor_->EncodeAsImmutableProto(text);
    for (const auto& each : result.pieces()) {
        encoded.tokens.push_back(vocabulary_ ? idOf(each.piece()) : static_cast<TokenId>(each.id()));
        encoded.spans.push_back({each.begin(), each.end()});
    }
    return encoded;
}

Tokens Tokenizer::encodePrompt(const std::string& prompt) const {
    if (vocabulary_ && !prompt.empty() && vocabulary_->ids.contains(prompt))
        return {vocabulary_->ids.at(prompt)};
    return encode(prompt);
}

std::string Tokenizer::piece(TokenId token) const {
    if (token < 0 || token >= size()) return {};
    return vocabulary_ ? vocabulary_->pieces[token] : processor_->IdToPiece(token);
}

TokenizedText Tokenizer::decodeWithSpans(std::span<const TokenId> tokens) const {
    TokenizedText decoded{.tokens = {tokens.begin(), tokens.end()}};
    std::string& text = decoded.text;
    const auto isByte = [&](std::size_t i) {
        return i < tokens.size() && processor_->IsByte(processor_->PieceToId(piece(tokens[i])));
    };
    std::vector<std::string> bytes;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        std::string spelling = tokens[i] == unknown_ ? std::string(unknownMark) : piece(tokens[i]);
        if (spelling == "</s>" || spelling == "<pad>" || spelling == "<s>") spelling.clear();
        // The last of a run of byte pieces stands for all that they spell.
        if (spelling.starts_with("<0x") && isByte(i)) {
            bytes.push_back(spelling);
            spelling = isByte(i + 1) ? "" : processor_->DecodePieces(std::exchange(bytes, {}));
        }
        for (auto at = spelling.find(spaceMark); at != std::string::npos; at = spelling.find(spaceMark, at))
            spelling.replace(at, spaceMark.size(), " ");
        // Byte pieces can spell line breaks, and one line in must stay one line out.
        std::ranges::replace_if(
            spelling, [](char each) { return each == '\n' || each == '\r'; }, ' ');
        if (text.empty()) spelling.erase(0, spelling.find_first_not_of(' '));
        decoded.spans.push_back({text.size(), text.size() + spelling.size()});
        text += spelling;
    }
    text.erase(text.find_last_not_of(' ') + 1);
    for (TextSpan& span : decoded.spans)
        span = {std::min(span.begin, text.size()), std::min(span.end, text.size())};
    return decoded;
}

double Tokenizer::likelihood(std::string_view text) const {
    constexpr double unknownScore = -100;
    double sum = 0;
    for (const int id : processor_->EncodeAsIds(text))
        sum += processor_->IsUnknown(id) ? unknownScore : processor_->GetScore(id);
    return sum;
}

Tokens Tokenizer::ordinaryTokens() const {
    Tokens tokens;
    for (int i = 0; i < std::ssize(idOfPiece_); ++i)
        if (idOfPiece_[i] != unknown_ && !processor_->IsControl(i) && !processor_->IsByte(i))
            tokens.push_back(idOfPiece_[i]);
    return tokens;
}

}  // namespace dragoman
