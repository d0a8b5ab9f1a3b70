#include <cmath>

#include "engine/checkpoints/hugging_face/hugging_face.h"

namespace dragoman {
namespace {

StackSpec readStack(const JsonFile& config, const std::string& stack, int width) {
    const int heads = config.integer(stack + "_attention_heads", 1, maxHeads);
    if (width % heads != 0)
        throw FileError(config.path(), "{} heads do not divide a width of {}", heads, width);
    return {.vocabulary = config.integer("vocab_size", 2, maxVocabulary),
            .layers = config.integer(stack + "_layers", 1, maxLayers),
            .heads = heads,
            .headSize = width / heads,
            .feedForward = config.integer(stack + "_ffn_dim", 1, 4 * maxWidth)};
}

void addStack(const TensorFile& file, const ModelSpec& spec, const std::string& stack,
              WeightSources& sources) {
    const bool isDecoder = stack == "decoder";
    const auto add = [&](const std::string& name, const std::string& prefix,
                         std::initializer_list<std::string_view> parts) {
        for (const char* kind : {"weight", "bias"})
            for (const std::string_view part : parts)
                sources[fmt::format("{}.{}.{}", stack, name, kind)].parts.push_back(
                    file.at(fmt::format("model.{}.{}{}.{}", stack, prefix, part, kind)));
    };
    const int layers = (isDecoder ? spec.decoder : spec.encoder).layers;
    for (int layer = 0; layer < layers; ++layer) {
        const auto addToLayer = [&](std::string_view name, std::initializer_list<std::string_view> parts) {
            add(fmt::format("{}.{}", layer, name), fmt::format("layers.{}.", layer), parts);
        };
        addToLayer("self.norm", {"self_attn_layer_norm"});
        addToLayer("self.input", {"self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"});
        addToLayer("self.output", {"self_attn.out_proj"});
        if (isDecoder) {
            addToLayer("cross.norm", {"encoder_attn_layer_norm"});
            addToLayer("cross.input", {"encoder_attn.q_proj"});
            addToLayer("cross.memory", {"encoder_attn.k_proj", "encoder_attn.v_proj"});
            addToLayer("cross.output", {"encoder_attn.out_proj"});
        }
        addToLayer("feed.norm", {"final_layer_norm"});
        addToLayer("feed.input", {"fc1"});
        addToLayer("feed.output", {"fc2"});
    }
    file.requireAbsent(fmt::format("model.{}.layers.{}.fc1.weight", stack, layers));
    if (spec.normalizesStacks)
        add("final_norm", "", {"layer_norm"});
    else
        file.requireAbsent(fmt::format("model.{}.layer_norm.weight", stack));
    if (spec.normalizesEmbeddings)
        add("embedding_norm", "", {"layernorm_embedding"});
    else
        file.requireAbsent(fmt::format("model.{}.layernorm_embedding.weight", stack));

    // A file may keep only one of several tied names.
    sources[stack + ".embedding"] = {{file.first({"model." + stack + ".embed_tokens.weight",
                                                  "model.shared.weight", "model.encoder.embed_tokens.weight",
                                                  "model.decoder.embed_tokens.weight", "lm_head.weight"})}};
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
    sources["output.weight"] =
        file.has("lm_head.weight") ? WeightSource{{file.at("lm_head.weight")}} : sources["decoder.embedding"];
    sources["output.bias"] = {{file.has("final_logits_bias") ? file.at("final_logits_bias").asVector()
                                                             : StoredTensor::zeros(spec.decoder.vocabulary)}};
    return sources;
}

}  // namespace dragoman
