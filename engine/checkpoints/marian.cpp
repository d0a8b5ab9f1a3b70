#include <future>

#include "engine/checkpoints/hugging_face.h"
#include "engine/checkpoints/position_tables.h"

namespace dragoman {
namespace {

std::vector<PromptedDirection> readDirections(const JsonFile& settings,
                                              const Tokenizer::Vocabulary& vocabulary) {
    const std::string from = canonicalLanguage(settings.get<std::string>("source_lang", ""));
    std::vector<PromptedDirection> directions;
    for (const std::string& piece : vocabulary.pieces)
        if (piece.size() > 4 && piece.starts_with(">>") && piece.ends_with("<<"))
            directions.push_back({{from, canonicalLanguage(piece.substr(2, piece.size() - 4))}, piece});
    if (directions.empty())
        directions.push_back({{from, canonicalLanguage(settings.get<std::string>("target_lang", ""))}});
    return directions;
}

}  // namespace

Checkpoint openMarian(const JsonFile& config) {
    const auto folder = config.path().parent_path();
    Checkpoint checkpoint{.spec = bartLayoutSpec(config)};
    ModelSpec& spec = checkpoint.spec;
    if (spec.width % 2 != 0) throw FileError(config.path(), "\"d_model\" must be even");
    // Marian has no such token: its logit is an untrained zero that can beat real words.
    const TokenId padding = config.integer("pad_token_id", 0, mostVocabulary, spec.startToken);
    if (padding != spec.endToken && padding < spec.decoder.vocabulary &&
        std::ranges::count(spec.bannedTokens, padding) == 0)
        spec.bannedTokens.push_back(padding);

    const auto settings = JsonFile::optional(folder / "tokenizer_config.json");
    const auto source = Tokenizer::Vocabulary::read(folder / "vocab.json");
    const auto target = settings.get("separate_vocabs", false)
                            ? Tokenizer::Vocabulary::read(folder / "target_vocab.json")
                            : source;
    auto targetTokenizer = std::async(std::launch::async, [&] {
        return std::make_shared<Tokenizer>(folder / "target.spm", target, spec.decoder.vocabulary);
    });
    checkpoint.sourceTokenizer =
        std::make_shared<Tokenizer>(folder / "source.spm", source, spec.encoder.vocabulary);
    checkpoint.targetTokenizer = targetTokenizer.get();
    if (checkpoint.targetTokenizer->piece(spec.endToken) != "</s>")
        throw FileError(target->file, "does not match the model: token {} is not </s>", spec.endToken);
    checkpoint.directions = readDirections(settings, *source);

    checkpoint.openWeights = [folder, spec] {
        WeightSources sources = bartLayoutWeights(openWeightsFile(folder), spec);
        sources["encoder.positions"] =
            sources["decoder.positions"] = {{sinusoidTable(spec.mostTokens, spec.width)}};
        return sources;
    };
    return checkpoint;
}

}  // namespace dragoman
