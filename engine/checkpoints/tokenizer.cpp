#include "engine/checkpoints/tokenizer.h"

#include <sentencepiece_processor.h>

#include "engine/checkpoints/language_tags.h"
#include "engine/support/unpacker.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr std::string_view spaceMark = "\u2581";

bool looksSpecial(const std::string& piece) {
    return piece.size() > 2 && piece.starts_with('<') && piece.ends_with('>');
}

/// A protocol buffer that is cut between two fields still parses. The trainer's settings follow the pieces,
/// and the normalizer's follow those, so a file with the last is whole.
bool hasNormalizer(std::string_view model) {
    constexpr char normalizerField = 3 << 3 | 2;
    while (!model.empty() && model.front() != normalizerField) {
        std::size_t at = 1;
        std::size_t length = 0;
        for (unsigned shift = 0; at < model.size() && shift < 32; shift += 7) {
            length |= static_cast<std::size_t>(model[at] & 0x7F) << shift;
            if ((model[at++] & 0x80) == 0) break;
        }
        model.remove_prefix(std::min(at + length, model.size()));
    }
    return !model.empty();
}

}  // namespace

Tokenizer::Pieces Tokenizer::Pieces::read(const fs::path& file) {
    auto processor = std::make_shared<sentencepiece::SentencePieceProcessor>();
    const std::string model = readUnpacked(file, maxVocabularyBytes);
    if (!processor->LoadFromSerializedProto(model).ok())
        throw FileError(file, "is truncated, or is not a SentencePiece model");
    return {file, std::move(processor), hasNormalizer(model)};
}

Vocabulary Tokenizer::Pieces::fairseqVocabulary() const {
    Vocabulary vocabulary{.file = file};
    vocabulary.ids.reserve(processor->GetPieceSize() + maxFillerTokens);
    for (const char* control : {"<s>", "<pad>", "</s>", "<unk>"}) vocabulary.add(control);
    for (int i = 3; i < processor->GetPieceSize(); ++i) vocabulary.add(processor->IdToPiece(i));
    return vocabulary;
}

Tokenizer::Tokenizer(const Pieces& pieces, std::shared_ptr<const Vocabulary> vocabulary, int modelVocabulary)
    : file_(vocabulary ? vocabulary->file : pieces.file),
      processor_(pieces.processor),
      vocabulary_(std::move(vocabulary)) {
    if (size() > modelVocabulary || size() + maxFillerTokens < modelVocabulary)
        throw FileError(file_, "does not match the model: it has {} pieces, and the model has {}", size(),
                        modelVocabulary);
    unknown_ = vocabulary_ ? require(vocabulary_->unknown) : processor_->unk_id();
    if (!processor_) {
        splitsWords_ = std::ranges::all_of(vocabulary_->pieces, [](const std::string& each) {
            return looksSpecial(each) || countCharacters(each) <= 1;
        });
        return;
    }
    const auto isOrdinary = [&](const std::string& each) { return !looksSpecial(each) && !isControl(each); };
    if (!pieces.isSurelyWhole &&
        processor_->GetPieceSize() <
            (vocabulary_ ? std::ranges::count_if(vocabulary_->pieces, isOrdinary) : modelVocabulary))
        throw FileError(pieces.file, "is truncated: it ends after {} pieces", processor_->GetPieceSize());
    idOfPiece_.resize(processor_->GetPieceSize());
    for (int i = 0; i < std::ssize(idOfPiece_); ++i)
        idOfPiece_[i] = vocabulary_ ? idOf(processor_->IdToPiece(i)) : i;
    if (std::ranges::count(idOfPiece_, unknown_) > std::ssize(idOfPiece_) / 2)
        throw FileError(pieces.file,
                        "does not match the model: most of its pieces are not in the vocabulary");
}

int Tokenizer::size() const {
    return vocabulary_ ? static_cast<int>(vocabulary_->pieces.size()) : processor_->GetPieceSize();
}

Tokens Tokenizer::encode(std::string_view text) const {
    if (!processor_) return splitAtSpaces(text).tokens;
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

std::optional<TokenId> Tokenizer::find(const std::string& piece) const {
    const TokenId token = vocabulary_ ? idOf(piece) : processor_->PieceToId(piece);
    return this->piece(token) == piece ? std::optional(token) : std::nullopt;
}

TokenId Tokenizer::require(const std::string& piece) const {
    if (const auto token = find(piece)) return *token;
    throw FileError(file_, "has no {} piece", printable(piece));
}

TokenizedText Tokenizer::splitAtSpaces(std::string_view text) const {
    TokenizedText split{.text = std::string(text)};
    for (std::size_t end = 0; (end = skipForward(text, end, isSpace)) < text.size();) {
        const std::size_t begin = end;
        nextCharacter(text, end);
        if (!splitsWords_) end = skipForward(text, end, std::not_fn(isSpace));
        const std::string word(split.spans.emplace_back(TextSpan{begin, end}).in(text));
        split.tokens.push_back(looksSpecial(word) ? unknown_ : idOf(word));
    }
    return split;
}

bool Tokenizer::isControl(const std::string& piece) const {
    if (piece == "</s>" || piece == "<pad>" || piece == "<s>" || piece == "<blank>" || piece == "<mask>")
        return true;
    return vocabulary_ && processor_ && processor_->IsUnknown(processor_->PieceToId(piece)) &&
           (piece.starts_with("madeupword") || isLanguageTag(piece));
}

TokenizedText Tokenizer::encodeWithSpans(std::string_view text) const {
    if (!processor_) return splitAtSpaces(text);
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
        return processor_ && i < tokens.size() && processor_->IsByte(processor_->PieceToId(piece(tokens[i])));
    };
    std::vector<std::string> bytes;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        std::string spelling = tokens[i] == unknown_ ? std::string(unknownMark) : piece(tokens[i]);
        if (isControl(spelling)) spelling.clear();
        if (!processor_ && !spelling.empty()) spelling.insert(0, " ");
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
    if (!processor_) return std::ranges::count(encode(text), unknown_) == 0 ? 0 : unknownScore;
    for (const int id : processor_->EncodeAsIds(text))
        sum += processor_->IsUnknown(id) ? unknownScore : processor_->GetScore(id);
    return sum;
}

Tokens Tokenizer::ordinaryTokens() const {
    Tokens tokens;
    for (TokenId token = 0; !processor_ && token < size(); ++token)
        if (!looksSpecial(piece(token))) tokens.push_back(token);
    for (int i = 0; i < std::ssize(idOfPiece_); ++i)
        if (idOfPiece_[i] != unknown_ && !processor_->IsControl(i) && !processor_->IsByte(i))
            tokens.push_back(idOfPiece_[i]);
    return tokens;
}

}  // namespace dragoman
