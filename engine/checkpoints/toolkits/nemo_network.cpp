#include "engine/checkpoints/toolkits/nemo.h"
#include "engine/checkpoints/toolkits/toolkits.h"
#include "engine/checkpoints/torch_layout.h"
#include "engine/text/replacing.h"

namespace dragoman {
namespace {

StackNames nemoNames(const std::string& stack) {
    const bool isDecoder = stack == "decoder";
    const std::string feed = isDecoder ? "third_sub_layer" : "second_sub_layer";
    return {.layers = fmt::format("{0}._{0}.layers.", stack),
            .self = {"first_sub_layer", "layer_norm_1"},
            .cross = {"second_sub_layer", "layer_norm_2"},
            .projections = {"query_net", "key_net", "value_net", "out_projection"},
            .feedNorm = isDecoder ? "layer_norm_3" : "layer_norm_2",
            .feedInput = feed + ".dense_in",
            .feedOutput = feed + ".dense_out",
            .embeddingNorm = stack + "._embedding.layer_norm",
            .finalNorm = fmt::format("{0}._{0}.final_layer_norm", stack)};
}

StackSpec nemoStack(const JsonFile& stack, int width, int vocabulary) {
    if (const std::string library = textOption(stack, "library"); !library.empty() && library != "nemo")
        refuseNetwork(stack.path(), "a stack from " + library);
    if (isSwitchedOn(stack, "arch")) refuseNetwork(stack.path(), "a bottleneck encoder");
    const int heads = stack.integer("num_attention_heads", 1, maxHeads);
    if (width % heads != 0)
        throw FileError(stack.path(), "{} heads do not divide a width of {}", heads, width);
    return {vocabulary, stack.integer("num_layers", 1, maxLayers), heads, width / heads,
            stack.integer("inner_size", 1, 4 * maxWidth)};
}

}  // namespace

JsonFile nemoSection(const JsonFile& config, const std::string& key) {
    return {config.path(), config.get<Json::object_t>(key)};
}

void requireNemoTranslator(const JsonFile& config) {
    const std::string target = textOption(config, "target");
    const std::string name = target.substr(target.rfind('.') + 1);
    if (contains(name, "Megatron") || config.has("tensor_model_parallel_size"))
        refuseNetwork(config.path(), "Megatron's network");
    if (name == "MTBottleneckModel") refuseNetwork(config.path(), "a bottleneck encoder");
    if (name.empty() ? !config.has("decoder_tokenizer") : name != "MTEncDecModel")
        throw FileError(config.path(), "is {} of NeMo, and not a translation model",
                        name.empty() ? "some model" : "an " + printable(name));
}

ModelSpec readNemoSpec(const JsonFile& config, int sourceVocabulary, int targetVocabulary) {
    const JsonFile encoder = nemoSection(config, "encoder");
    const JsonFile decoder = nemoSection(config, "decoder");
    const auto inBoth = [&](const char* key, const auto& usual) {
        auto value = encoder.get(key, usual);
        if (value != decoder.get(key, usual))
            refuseNetwork(config.path(), fmt::format("a different {} in each stack", key));
        return value;
    };
    const int width = decoder.integer("hidden_size", 4, maxWidth);
    ModelSpec spec{.width = width,
                   .encoder = nemoStack(encoder, width, sourceVocabulary),
                   .decoder = nemoStack(decoder, width, targetVocabulary),
                   .hasCausalEncoder = encoder.get("mask_future", true),
                   .normEpsilon = 1e-5F,
                   .normalizesEmbeddings = true,
                   .hasBiases = true,
                   .hasPositionTable = true,
                   .maxTokens = maxPositions};
    if (inBoth("pre_ln", false)) {
        spec.normPlacement = NormPlacement::BeforeSublayer;
        spec.normalizesStacks = inBoth("pre_ln_final_layer_norm", false);
    }
    const auto activation = inBoth("hidden_act", std::string("relu"));
    if (activation != "relu" && activation != "gelu")
        refuseNetwork(config.path(), "the activation " + activation);
    spec.activation = activation == "relu" ? Activation::Relu : Activation::GeluErf;
    for (const JsonFile* stack : {&encoder, &decoder})
        spec.maxTokens =
            std::min(spec.maxTokens, stack->integer("max_sequence_length", 8, 1 << 20, usualPositions));
    spec.requireSound(config.path());
    return spec;
}

WeightSources readNemoWeights(const TensorFile& file, const ModelSpec& spec) {
    WeightSources weights;
    for (const std::string stack : {"encoder", "decoder"}) {
        addTorchStack(file, spec, stack, nemoNames(stack), weights);
        const std::string embedding = stack + "._embedding.";
        weights[stack + ".embedding"] = {{file.at(embedding + "token_embedding.weight")}};
        weights[stack + ".positions"] = {
            {file.first({embedding + "position_embedding.pos_enc", embedding + "position_embedding.weight"})
                 .rowsFrom(0, spec.maxTokens)}};
    }
    for (const std::string kind : {"weight", "bias"})
        weights["output." + kind] = {{file.at("log_softmax.mlp.layer0." + kind)}};
    file.requireAllUsed(
        [](const StoredTensor& tensor) { return contains(tensor.name, "token_type_embedding"); });
    return weights;
}

}  // namespace dragoman
