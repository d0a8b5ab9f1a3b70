#include <cmath>

#include "engine/checkpoints/hugging_face/hugging_face.h"
#include "engine/checkpoints/position_tables.h"
#include "engine/checkpoints/torch_layout.h"

namespace dragoman {
namespace {

constexpr const char* fsmtOutput = "model.decoder.output_projection.weight";

StackSpec readStack(const JsonFile& config, const std::string& stack, int width) {
    const int heads = config.integer(stack + "_attention_heads", 1, maxHeads);
    const char* ownSize = stack == "encoder" ? "src_vocab_size" : "tgt_vocab_size";
    if (width % heads != 0)
        throw FileError(config.path(), "{} heads do not divide a width of {}", heads, width);
    return {.vocabulary = config.integer(config.has(ownSize) ? ownSize : "vocab_size", 2, maxVocabulary),
            .layers = config.integer(stack + "_layers", 1, maxLayers),
            .heads = heads,
            .headSize = width / heads,
            .feedForward = config.integer(stack + "_ffn_dim", 1, 4 * maxWidth)};
}

void addStack(const TensorFile& file, const ModelSpec& spec, const std::string& stack,
              WeightSources& sources) {
    addTorchStack(file, spec, stack, fairseqNames("model.", stack), sources);
    // A file may keep only one of several tied names.
    std::vector<std::string> names{"model." + stack + ".embed_tokens.weight", "model.shared.weight",
                                   "model.encoder.embed_tokens.weight", "model.decoder.embed_tokens.weight",
                                   "lm_head.weight"};
    names.insert(stack == "decoder" ? names.begin() + 1 : names.end(), fsmtOutput);
    sources[stack + ".embedding"] = {{file.first(names)}};
}

}  // namespace

ModelSpec bartLayoutSpec(const Configuration& configuration) {
    const JsonFile& config = configuration.model;
    ModelSpec spec;
    spec.width = config.integer("d_model", 2, maxWidth);
    spec.encoder = readStack(config, "encoder", spec.width);
    spec.decoder = readStack(config, "decoder", spec.width);
    if (!config.get("share_encoder_decoder_embeddings", true))
        spec.decoder.vocabulary =
            config.integer("decoder_vocab_size", 2, maxVocabulary, spec.encoder.vocabulary);
    spec.normEpsilon = 1e-5F;
    spec.activation = activationNamed(config.get<std::string>("activation_function", "gelu"), config);
    spec.hasBiases = true;
    if (config.get("scale_embedding", false)) spec.embeddingScale = std::sqrt(static_cast<float>(spec.width));
    spec.hasPositionTable = true;
    spec.maxTokens = std::min(config.integer("max_position_embeddings", 8, 1 << 20, 1024), maxPositions);
    readSpecialTokens(configuration, spec);
    return spec;
}

WeightSources bartLayoutWeights(const TensorFile& file, const ModelSpec& spec) {
    WeightSources sources;
    addStack(file, spec, "encoder", sources);
    addStack(file, spec, "decoder", sources);
    sources["output.weight"] = file.has("lm_head.weight") || file.has(fsmtOutput)
                                   ? WeightSource{{file.first({"lm_head.weight", fsmtOutput})}}
                                   : sources["decoder.embedding"];
    sources["output.bias"] = {{file.has("final_logits_bias") ? file.at("final_logits_bias").asVector()
                                                             : StoredTensor::zeros(spec.decoder.vocabulary)}};
    return sources;
}

std::function<WeightSources()> weightsWithFairseqPositions(ModelFiles& files, const ModelSpec& spec) {
    return [open = weightsOf(files), spec] {
        WeightSources sources = bartLayoutWeights(open(), spec);
        sources["encoder.positions"] =
            sources["decoder.positions"] = {{sinusoidTable(spec, {.firstPosition = fairseqFirstPosition})}};
        return sources;
    };
}

}  // namespace dragoman
