#include "engine/checkpoints/hugging_face/hugging_face.h"
#include "engine/checkpoints/language_tags.h"
#include "engine/checkpoints/position_tables.h"

namespace dragoman {

Checkpoint openMarian(ModelFiles& files, const Configuration& configuration) {
    using enum ModelFiles::Side;
    Checkpoint checkpoint{.format = "Marian", .spec = bartLayoutSpec(configuration)};
    ModelSpec& spec = checkpoint.spec;
    // Marian has no such token: its logit is an untrained zero that can beat real words.
    const TokenId padding = configuration.model.integer("pad_token_id", 0, maxVocabulary, spec.startToken);
    if (padding != spec.endToken && padding < spec.decoder.vocabulary &&
        std::ranges::count(spec.bannedTokens, padding) == 0)
        spec.bannedTokens.push_back(padding);

    const auto read = [&](const char* name) {
        return std::make_shared<const Vocabulary>(Vocabulary::readJson(files.use(name)));
    };
    const auto source = read("vocab.json");
    const auto target =
        configuration.tokenizer.get("separate_vocabs", false) ? read("target_vocab.json") : source;
    setTokenizers(checkpoint, {files.pieces(Source, {"source.spm"}), source},
                  {files.pieces(Target, {"target.spm"}), target});
    if (checkpoint.targetTokenizer->piece(spec.endToken) != "</s>")
        throw FileError(target->file, "does not match the model: token {} is not </s>", spec.endToken);
    setPrompts(checkpoint, {TagStyle::Opus, namedLanguages(files)});

    checkpoint.openWeights = [open = weightsOf(files), spec,
                              isTied = configuration.model.get("tie_word_embeddings", true)] {
        WeightSources sources = bartLayoutWeights(open(), spec);
        // Several published models have a stale lm_head.weight, which Transformers used to overwrite.
        if (isTied) sources["output.weight"] = sources["decoder.embedding"];
        sources["encoder.positions"] =
            sources["decoder.positions"] = {{sinusoidTable(spec, {Sinusoids::Range::StepShort})}};
        return sources;
    };
    return checkpoint;
}

}  // namespace dragoman
