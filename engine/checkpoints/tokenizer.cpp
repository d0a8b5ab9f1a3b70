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
        idOfPiece_[i] = i;
        if (!vocabulary_) continue;
        const auto found = vocabulary_->ids.find(processor_->IdToPiece(i));
        idOfPiece_[i] = found == vocabulary_->ids.end() ? unknown_ : found->second;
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
    // By spelling: a character that this side's pieces lack can still be in a shared vocabulary.
    Tokens tokens;
    for (const std::string& spelling : processor_->EncodeAsPieces(text)) {
        const auto found = vocabulary_->ids.find(spelling);
        tokens.push_back(found == vocabulary_->ids.end() ? unknown_ : found->second);
    }
    return tokens;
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

std::string Tokenizer::decode(std::span<const TokenId> tokens) const {
    std::vector<std::string> pieces;
    for (const TokenId token : tokens)
        if (std::string spelling = piece(token);
            !spelling.empty() && spelling != "</s>" && spelling != "<pad>")
            pieces.push_back(token == unknown_ ? "\u2047" : std::move(spelling));
    std::string text = processor_->DecodePieces(pieces);
    // Pieces that only the other side's model knows pass through with their marks.
    for (auto at = text.find(spaceMark); at != std::string::npos; at = text.find(spaceMark, at))
        text.replace(at, spaceMark.size(), " ");
    // Byte pieces can spell line breaks, and one line in must stay one line out.
    std::ranges::replace_if(
        text, [](char each) { return each == '\n' || each == '\r'; }, ' ');
    text.erase(text.find_last_not_of(' ') + 1);
    return text.erase(0, text.find_first_not_of(' '));
}

Tokens Tokenizer::ordinaryTokens() const {
    Tokens tokens;
    for (int i = 0; i < std::ssize(idOfPiece_); ++i)
        if (idOfPiece_[i] != unknown_ && !processor_->IsControl(i) && !processor_->IsByte(i))
            tokens.push_back(idOfPiece_[i]);
    return tokens;
}

}  // namespace dragoman
