#include <cmath>

#include "engine/checkpoints/toolkits/toolkits.h"
#include "engine/checkpoints/torch_layout.h"
#include "engine/text/replacing.h"

namespace dragoman {
namespace {

constexpr const char* openNmtEmbedding = ".embeddings.make_embedding.emb_luts.0.weight";
constexpr const char* openNmtPositions = ".embeddings.make_embedding.pe.pe";
constexpr const char* relativePositions = ".self_attn.relative_positions_embeddings.weight";

StackNames openNmtNames(const std::string& stack) {
    const bool isDecoder = stack == "decoder";
    return {.layers = isDecoder ? "decoder.transformer_layers." : "encoder.transformer.",
            .self = {"self_attn", isDecoder ? "layer_norm_1" : "layer_norm"},
            .cross = {"context_attn", "layer_norm_2"},
            .projections = {"linear_query", "linear_keys", "linear_values", "final_linear"},
            .feedNorm = "feed_forward.layer_norm",
            .feedInput = "feed_forward.w_1",
            .feedOutput = "feed_forward.w_2",
            .feedGated = "feed_forward.w_3",
            .finalNorm = stack + ".layer_norm",
            .hasOptionalBiases = true};
}

void refuseOpenNmtOptions(const JsonFile& options) {
    if (textOption(options, "model_task") == "lm")
        throw FileError(options.path(), "is a language model, and not a translation model");
    for (const char* key : {"encoder_type", "decoder_type"})
        if (const std::string type = textOption(options, key); type != "transformer")
            refuseNetwork(options.path(),
                          fmt::format("the {} {}{}", key, type, contains(type, "rnn") ? " (an RNN)" : ""));
    for (const char* key :
         {"copy_attn", "n_src_feats", "parallel_residual", "num_kv", "multiquery", "lora_layers",
          "lora_embedding", "quant_layers", "relative_positions_buckets", "sliding_window"})
        if (isSwitchedOn(options, key)) refuseNetwork(options.path(), key);
    if (isSwitchedOn(options, "num_experts")) refuseNetwork(options.path(), "a mixture of experts");
    if (textOption(options, "self_attn_type") == "average")
        refuseNetwork(options.path(), "average attention");
    if (textOption(options, "generator_function") == "sparsemax") refuseNetwork(options.path(), "sparsemax");
    if (const double reach = options.get("max_relative_positions", 0.0); reach < 0)
        refuseNetwork(options.path(), reach == -1 ? "rotary positions" : "ALiBi");
}

/// With the names and shapes of the newest version.
TensorFile upgraded(const TensorFile& file) {
    TensorFile renamed{.path = file.path};
    for (auto [name, tensor] : file.tensors) {
        if (name.ends_with(".pe.pe") && tensor.shape.size() == 3 && tensor.strides.size() == 3) {
            tensor.shape.erase(tensor.shape.begin() + 1);
            tensor.strides.erase(tensor.strides.begin() + 1);
        }
        renamed.tensors[replaced(replaced(replaced(name, ".a_2", ".weight"), ".b_2", ".bias"), "generator.0.",
                                 "generator.")] = tensor;
    }
    return renamed;
}

ModelSpec openNmtSpec(const TensorFile& file, const JsonFile& options) {
    const auto stack = [&](const std::string& name) {
        return stackSpecOf(file, openNmtNames(name), file.at(name + openNmtEmbedding),
                           options.integer("heads", 1, maxHeads));
    };
    const std::string activation = textOption(options, "pos_ffn_activation_fn");
    ModelSpec spec{
        .width = static_cast<int>(file.at(std::string("encoder") + openNmtEmbedding).columns()),
        .encoder = stack("encoder"),
        .decoder = stack("decoder"),
        .normKind = textOption(options, "layer_norm") == "rms" ? NormKind::RootMeanSquare : NormKind::Layer,
        .normPlacement = NormPlacement::BeforeSublayer,
        .normEpsilon = options.get("norm_eps", 1e-6F),
        .normalizesStacks = true,
        .activation = activation == "silu"           ? Activation::Swish
                      : contains(activation, "gelu") ? Activation::GeluErf
                                                     : Activation::Relu,
        .gatedFeedForward = file.has("encoder.transformer.0.feed_forward.w_3.weight"),
        .hasBiases = true,
        .hasPositionTable = isSwitchedOn(options, "position_encoding"),
        .vectorReach = options.integer("max_relative_positions", 0, maxPositions, 0),
        .maxTokens = usualPositions};
    if (!(spec.normEpsilon > 0 && spec.normEpsilon <= 1))
        throw FileError(file.path, "\"norm_eps\" must be above 0 and at most 1");
    if (spec.hasPositionTable) spec.embeddingScale = std::sqrt(static_cast<float>(spec.width));
    spec.requireSound(file.path);
    return spec;
}

}  // namespace

TrainedNetwork readOpenNmtNetwork(const TensorFile& stored, const JsonFile& options) {
    refuseOpenNmtOptions(options);
    const TensorFile file = upgraded(stored);
    if (file.has("encoder.embeddings.make_embedding.emb_luts.1.weight"))
        refuseNetwork(file.path, "source features");
    TrainedNetwork network{openNmtSpec(file, options)};
    auto& [spec, weights] = network;
    for (const std::string stack : {"encoder", "decoder"}) {
        const StackNames names = openNmtNames(stack);
        addTorchStack(file, spec, stack, names, weights);
        weights[stack + ".embedding"] = {{file.at(stack + openNmtEmbedding)}};
        if (spec.hasPositionTable)
            weights[stack + ".positions"] = {{file.at(stack + openNmtPositions).rowsFrom(0, spec.maxTokens)}};
        for (int i = 0; spec.vectorReach > 0 && i < (stack == "encoder" ? spec.encoder : spec.decoder).layers;
             ++i)
            for (const char* kind : {"keys", "values"})
                weights[fmt::format("{}.{}.self.distance_{}", stack, i, kind)] = {
                    {file.at(fmt::format("{}{}{}", names.layers, i, relativePositions))}};
    }
    weights["output.weight"] = {
        {file.first({"generator.weight", std::string("decoder") + openNmtEmbedding})}};
    weights["output.bias"] = {{file.at("generator.bias")}};
    file.requireAllUsed([](const StoredTensor& tensor) { return tensor.name.ends_with(".mask"); });
    return network;
}

}  // namespace dragoman
