#include "engine/checkpoints/torch_layout.h"

namespace dragoman {

StackNames fairseqNames(const std::string& prefix, const std::string& stack) {
    return {.layers = prefix + stack + ".layers.",
            .self = {"self_attn", "self_attn_layer_norm"},
            .cross = {"encoder_attn", "encoder_attn_layer_norm"},
            .projections = {"q_proj", "k_proj", "v_proj", "out_proj"},
            .feedNorm = "final_layer_norm",
            .feedInput = "fc1",
            .feedOutput = "fc2",
            .embeddingNorm = prefix + stack + ".layernorm_embedding",
            .finalNorm = prefix + stack + ".layer_norm"};
}

StackSpec stackSpecOf(const TensorFile& file, const StackNames& names, const StoredTensor& embedding,
                      int heads) {
    const auto width = static_cast<int>(embedding.columns());
    if (width % heads != 0) throw FileError(file.path, "{} heads do not divide a width of {}", heads, width);
    const std::string feedInput = "." + names.feedInput + ".weight";
    return {.vocabulary = static_cast<int>(embedding.rows()),
            .layers = file.countLayers(names.layers, feedInput),
            .heads = heads,
            .headSize = width / heads,
            .feedForward = static_cast<int>(file.at(names.layers + "0" + feedInput).rows())};
}

void addTorchStack(const TensorFile& file, const ModelSpec& spec, const std::string& stack,
                   const StackNames& names, WeightSources& sources) {
    const auto add = [&](const std::string& name, const std::string& module) {
        const StoredTensor& weight = file.at(module + ".weight");
        const std::string bias = module + ".bias";
        sources[fmt::format("{}.{}.weight", stack, name)].parts.push_back(weight);
        sources[fmt::format("{}.{}.bias", stack, name)].parts.push_back(
            names.hasOptionalBiases && !file.has(bias) ? StoredTensor::zeros(weight.rows()) : file.at(bias));
    };
    const int layers = (stack == "decoder" ? spec.decoder : spec.encoder).layers;
    for (int layer = 0; layer < layers; ++layer) {
        const auto addToLayer = [&](const std::string& name, const std::string& module) {
            add(fmt::format("{}.{}", layer, name), fmt::format("{}{}.{}", names.layers, layer, module));
        };
        const auto addAttention = [&](const std::string& name, const StackNames::Attention& attention,
                                      const char* keysAndValues) {
            addToLayer(name + ".norm", attention.norm);
            const std::array roles{".input", keysAndValues, keysAndValues, ".output"};
            for (std::size_t i = 0; i < roles.size(); ++i)
                addToLayer(name + roles.at(i), attention.module + "." + names.projections.at(i));
        };
        addAttention("self", names.self, ".input");
        if (stack == "decoder") addAttention("cross", names.cross, ".memory");
        addToLayer("feed.norm", names.feedNorm);
        addToLayer("feed.input", names.feedInput);
        if (spec.gatedFeedForward) addToLayer("feed.gated", names.feedGated);
        addToLayer("feed.output", names.feedOutput);
    }
    file.requireAbsent(fmt::format("{}{}.{}.weight", names.layers, layers, names.feedInput));
    spec.normalizesStacks ? add("final_norm", names.finalNorm)
                          : file.requireAbsent(names.finalNorm + ".weight");
    spec.normalizesEmbeddings ? add("embedding_norm", names.embeddingNorm)
                              : file.requireAbsent(names.embeddingNorm + ".weight");
}

}  // namespace dragoman
