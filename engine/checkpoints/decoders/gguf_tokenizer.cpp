#include <numeric>

#include "engine/checkpoints/decoders/decoders.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

std::string chatPattern(const char* digits) {
    return fmt::format(
        R"((?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{{L}}\p{{N}}]?\p{{L}}+|{}| ?[^\s\p{{L}}\p{{N}}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+)",
        digits);
}

/// A file only names its way of splitting text.
void setSplitting(const std::string& name, ByteBpe& bpe) {
    if (name == "qwen2" || name == "hunyuan") {
        bpe.patterns = {chatPattern(R"(\p{N})")};
        bpe.composes = name == "qwen2";
    } else if (name == "llama-bpe") {
        bpe.patterns = {chatPattern(R"(\p{N}{1,3})")};
        bpe.takesWholePieces = true;
    } else if (name == "hunyuan-dense") {
        bpe.patterns = {
            R"(\p{N}{1,3})", R"([\u4E00-\u9FA5\u3040-\u30FF]+)",
            R"([\x21-\x2F\x3A-\x40\x5B-\x60\x7B-\x7E][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+| ?[\p{P}\p{S}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+)"};
    } else if (name == "smollm") {
        bpe.patterns = {R"(\p{N})", gpt2Pattern};
    } else if (name == "gpt-2") {
        bpe.patterns = {gpt2Pattern};
    } else {
        throw FileError(bpe.vocabulary.file, "Dragoman does not implement the pre-tokenizer \"{}\"",
                        printable(name));
    }
}

/// SentencePiece joins the two neighbours that make the piece with the best score.
void addMergesByScore(const std::vector<float>& scores, ByteBpe& bpe) {
    constexpr std::size_t maxPieceBytes = 256;
    const std::vector<std::string>& pieces = bpe.vocabulary.pieces;
    if (scores.size() != pieces.size())
        throw FileError(bpe.vocabulary.file, "is damaged: some pieces have no score");
    std::vector<std::size_t> order(pieces.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t token) { return scores[token]; });
    for (const std::size_t token : order) {
        const std::string& piece = pieces[token];
        for (std::size_t at = 0; piece.size() <= maxPieceBytes && at < piece.size(); nextCharacter(piece, at))
            if (at > 0) bpe.addMerge(piece.substr(0, at), piece.substr(at));
    }
}

}  // namespace

std::shared_ptr<const ByteBpe> readGgufTokenizer(const JsonFile& metadata) {
    constexpr double normal = 1;
    constexpr double userDefined = 4;
    constexpr double byte = 6;
    const auto bpe = std::make_shared<ByteBpe>();
    bpe->vocabulary.file = metadata.path();
    const auto model = metadata.get<std::string>("tokenizer.ggml.model");
    if (model != "gpt2" && model != "llama")
        throw FileError(metadata.path(), "Dragoman does not implement the tokenizer \"{}\"",
                        printable(model));
    bpe->isByteLevel = model == "gpt2";
    const auto types = metadata.get<std::vector<double>>("tokenizer.ggml.token_type", {});
    for (std::string& piece : metadata.get<std::vector<std::string>>("tokenizer.ggml.tokens")) {
        const double type = bpe->isControl.size() < types.size() ? types[bpe->isControl.size()] : normal;
        // Some files call the tokens around a turn ordinary.
        const bool isMistyped = piece.size() > 6 && looksSpecial(piece) && isSteering(piece);
        bpe->isControl.push_back(type == userDefined ? isSteering(piece)
                                 : type == normal    ? isMistyped
                                                     : type != byte);
        // The converter writes added pieces with plain spaces.
        bpe->vocabulary.add(bpe->isByteLevel ? std::move(piece) : replaced(piece, " ", spaceMark));
    }
    if (bpe->isByteLevel) {
        setSplitting(metadata.get<std::string>("tokenizer.ggml.pre"), *bpe);
        for (const std::string& rule : metadata.get<std::vector<std::string>>("tokenizer.ggml.merges"))
            bpe->addMerge(rule);
    } else {
        addMergesByScore(metadata.get<std::vector<float>>("tokenizer.ggml.scores"), *bpe);
        if (metadata.get("tokenizer.ggml.add_space_prefix", true))
            bpe->spacePrefix = ByteBpe::SpacePrefix::AfterEachControl;
    }
    if (metadata.get("tokenizer.ggml.add_bos_token", !bpe->isByteLevel || bpe->takesWholePieces))
        bpe->startToken =
            metadata.integer("tokenizer.ggml.bos_token_id", 0, static_cast<int>(bpe->isControl.size()) - 1);
    return bpe;
}

}  // namespace dragoman
