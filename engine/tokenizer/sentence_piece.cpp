#include "engine/tokenizer/sentence_piece.h"

#include <sentencepiece_processor.h>

#include "engine/support/unpacker.h"
#include "engine/text/replacing.h"
#include "platform/error.h"

namespace dragoman {
namespace {

using Processor = std::shared_ptr<const sentencepiece::SentencePieceProcessor>;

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

class SentencePieceTokenizer final : public Tokenizer {
public:
    SentencePieceTokenizer(Processor processor, const fs::path& file)
        : Tokenizer(file, processor->unk_id()), processor_(std::move(processor)) {}
    SentencePieceTokenizer(Processor processor, SharedVocabulary vocabulary)
        : Tokenizer(std::move(vocabulary)), processor_(std::move(processor)) {}

    int size() const override { return vocabulary() ? Tokenizer::size() : processor_->GetPieceSize(); }

    std::string piece(TokenId token) const override {
        if (vocabulary()) return Tokenizer::piece(token);
        return token < 0 || token >= size() ? "" : processor_->IdToPiece(token);
    }

    std::optional<TokenId> find(const std::string& spelling) const override {
        if (vocabulary()) return Tokenizer::find(spelling);
        const TokenId token = processor_->PieceToId(spelling);
        return piece(token) == spelling ? std::optional(token) : std::nullopt;
    }

    Tokens encode(std::string_view text) const override {
        if (!vocabulary()) return processor_->EncodeAsIds(text);
        Tokens tokens;
        for (const std::string& spelling : processor_->EncodeAsPieces(text))
            tokens.push_back(bySpelling(spelling));
        return tokens;
    }

    TokenizedText encodeWithSpans(std::string_view text) const override {
        TokenizedText encoded{.text = std::string(text)};
        const auto result = processor_->EncodeAsImmutableProto(text);
        for (const auto& each : result.pieces()) {
            encoded.tokens.push_back(vocabulary() ? bySpelling(each.piece())
                                                  : static_cast<TokenId>(each.id()));
            encoded.spans.push_back({each.begin(), each.end()});
        }
        return encoded;
    }

    TokenizedText decodeWithSpans(std::span<const TokenId> tokens) const override {
        const auto isByte = [&](std::size_t i) {
            return i < tokens.size() && processor_->IsByte(processor_->PieceToId(piece(tokens[i])));
        };
        DecodedTokens decoded(tokens);
        std::vector<std::string> bytes;
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            std::string spelling = spellingOf(tokens[i]);
            // The last of a run of byte pieces stands for all that they spell.
            if (spelling.starts_with("<0x") && isByte(i)) {
                bytes.push_back(spelling);
                spelling = isByte(i + 1) ? "" : processor_->DecodePieces(std::exchange(bytes, {}));
            }
            decoded.append(i, replaced(spelling, spaceMark, " "));
        }
        return decoded.finish();
    }

    double likelihood(std::string_view text) const override {
        double sum = 0;
        for (const int id : processor_->EncodeAsIds(text))
            sum += processor_->IsUnknown(id) ? unknownScore : processor_->GetScore(id);
        return sum;
    }

    Tokens ordinaryTokens() const override {
        Tokens tokens;
        for (int i = 0; i < processor_->GetPieceSize(); ++i)
            if (const TokenId token = vocabulary() ? bySpelling(processor_->IdToPiece(i)) : i;
                token != unknownToken() && !processor_->IsControl(i) && !processor_->IsByte(i))
                tokens.push_back(token);
        return tokens;
    }

    /// What text can give is no tag or filler, however it looks.
    bool isControl(const std::string& spelling) const override {
        if (!Tokenizer::isControl(spelling)) return false;
        return (looksSpecial(spelling) && !spelling.starts_with("<2")) ||
               (vocabulary() && processor_->IsUnknown(processor_->PieceToId(spelling)));
    }

private:
    /// A character that this side's pieces lack can still be in a shared vocabulary.
    TokenId bySpelling(const std::string& spelling) const { return find(spelling).value_or(unknownToken()); }

    Processor processor_;
};

}  // namespace

SentencePieceModel::SentencePieceModel(std::string_view bytes, fs::path file)
    : file_(std::move(file)),
      processor_(std::make_shared<sentencepiece::SentencePieceProcessor>()),
      isSurelyWhole_(hasNormalizer(bytes)) {
    if (!processor_->LoadFromSerializedProto(bytes).ok())
        throw FileError(file_, "is truncated, or is not a SentencePiece model");
}

SentencePieceModel SentencePieceModel::read(const fs::path& file) {
    return {readUnpacked(file, maxVocabularyBytes), file};
}

bool SentencePieceModel::recognizes(std::string_view bytes) {
    // The first piece is field 1, and its spelling is field 1 of that.
    constexpr char firstField = 1 << 3 | 2;
    return bytes.size() < 3 || (bytes[0] == firstField && bytes[2] == firstField);
}

Vocabulary SentencePieceModel::ownVocabulary() const {
    Vocabulary vocabulary{.file = file_, .unknown = processor_->IdToPiece(processor_->unk_id())};
    for (int i = 0; i < processor_->GetPieceSize(); ++i) vocabulary.add(processor_->IdToPiece(i));
    return vocabulary;
}

bool SentencePieceModel::gives(const std::string& piece) const {
    return processor_->PieceToId(piece) != processor_->unk_id() ||
           processor_->PieceToId(std::string(spaceMark) + piece) != processor_->unk_id();
}

Vocabulary SentencePieceModel::fairseqVocabulary() const {
    Vocabulary vocabulary{.file = file_};
    vocabulary.ids.reserve(processor_->GetPieceSize() + maxFillerTokens);
    for (const char* control : fairseqControls) vocabulary.add(control);
    for (int i = 3; i < processor_->GetPieceSize(); ++i) vocabulary.add(processor_->IdToPiece(i));
    return vocabulary;
}

SharedTokenizer SentencePieceModel::tokenizer(const SharedVocabulary& vocabulary, int modelVocabulary) const {
    auto made = vocabulary ? std::make_shared<SentencePieceTokenizer>(processor_, vocabulary)
                           : std::make_shared<SentencePieceTokenizer>(processor_, file_);
    made->requireSize(modelVocabulary);
    const int count = processor_->GetPieceSize();
    const auto isOrdinary = [&](const std::string& each) {
        return !looksSpecial(each) && !made->isControl(each);
    };
    if (!isSurelyWhole_ &&
        count < (vocabulary ? std::ranges::count_if(vocabulary->pieces, isOrdinary) : modelVocabulary))
        throw FileError(file_, "is truncated: it ends after {} pieces", count);
    if (!vocabulary) return made;
    int known = 0;
    for (int i = 0; i < count; ++i) known += vocabulary->ids.contains(processor_->IdToPiece(i)) ? 1 : 0;
    // A vocabulary may hold only those of a large model's pieces that its corpus had.
    if (2 * known < std::min(count, made->size()))
        throw FileError(file_, "does not match the model: most of its pieces are not in the vocabulary");
    return made;
}

}  // namespace dragoman
