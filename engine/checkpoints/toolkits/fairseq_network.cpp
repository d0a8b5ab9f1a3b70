#include <re2/re2.h>
#include <cmath>

#include "engine/checkpoints/position_tables.h"
#include "engine/checkpoints/toolkits/toolkits.h"
#include "engine/checkpoints/torch_layout.h"
#include "engine/text/replacing.h"

namespace dragoman {
namespace {

using Tensors = std::map<std::string, StoredTensor>;

/// The modules of a pipeline are numbered in the order of their use. Their tensors show what each is.
Tensors withoutPartitions(const TensorFile& file) {
    static const RE2 form(R"(model\.partitions\.(\d{1,4})\.(\d{1,4})\.(.+))");
    std::map<std::pair<int, int>, Tensors> modules;
    Tensors renamed;
    for (const auto& [name, tensor] : file.tensors) {
        std::pair<int, int> place;
        std::string rest;
        (RE2::FullMatch(name, form, &place.first, &place.second, &rest) ? modules[place][rest]
                                                                        : renamed[name]) = tensor;
    }
    int embeddings = 0;
    int layer = 0;
    for (const auto& [place, tensors] : modules) {
        const bool isLayer = tensors.contains("fc1.weight");
        if (!isLayer && std::ranges::any_of(tensors, [](const auto& each) {
                return each.first.starts_with("embed_tokens");
            })) {
            ++embeddings;
            layer = 0;
        }
        const std::string stack = embeddings <= 1 ? "encoder." : "decoder.";
        for (const auto& [rest, tensor] : tensors) {
            // The third embedding is the output layer's.
            const bool isOutput = embeddings > 2 && rest.starts_with("embed_tokens");
            renamed[isLayer ? fmt::format("{}layers.{}.{}", stack, layer, rest)
                            : stack + (isOutput ? replaced(rest, "embed_tokens", "output_projection")
                                                : rest)] = tensor;
        }
        layer += isLayer ? 1 : 0;
    }
    return renamed;
}

/// Old files stack the projections of attention, and number the norms.
void upgradeNames(TensorFile& file) {
    static const RE2 stacked(R"((.+\.)in_proj_(weight|bias))");
    static const RE2 numbered(R"(((en|de)coder\.layers\.\d+\.)layer_norms\.([012])(\..+))");
    // Version 0.12 saves these beside the real ones, and never trains them.
    static const RE2 spare(R"(encoder\.layers\.\d+\.(in_proj|out_proj|fc[12]|norm[12])_(weight|bias))");
    for (auto& [name, tensor] : std::exchange(file.tensors, {})) {
        if (RE2::FullMatch(name, spare)) continue;
        std::array<std::string, 3> parts;
        if (int number = 0; RE2::FullMatch(name, numbered, parts.data(), &parts[1], &number, &parts[2])) {
            const bool isCross = parts[1] == "de" && number == 1;
            file.tensors[parts[0] +
                         (number == 0 ? "self_attn"
                          : isCross   ? "encoder_attn"
                                      : "final") +
                         "_layer_norm" + parts[2]] = tensor;
        } else if (RE2::FullMatch(name, stacked, parts.data(), &parts[1])) {
            tensor.requireReadable();
            for (const Index i : {0, 1, 2})
                file.tensors[fmt::format("{}{}_proj.{}", parts[0], "qkv"[i], parts[1])] =
                    tensor.rowsFrom(i * (tensor.rows() / 3), tensor.rows() / 3);
        } else {
            file.tensors[name] = std::move(tensor);
        }
    }
}

void refuseOtherNetworks(const TensorFile& file, const JsonFile& options) {
    const std::string name = textOption(options, options.has("arch") ? "arch" : "_name");
    if (RE2::PartialMatch(name,
                          "lstm|conv|levenshtein|insertion|nonauto|cmlm|nacrf|multilingual_|_lm|s2t|wav2vec|"
                          "roberta|pointer"))
        refuseNetwork(file.path,
                      fmt::format("the architecture {}{}", name, contains(name, "lstm") ? " (an RNN)" : ""));
    if (isSwitchedOn(options, "moe_freq") || isSwitchedOn(options, "encoder_moe_freq") ||
        std::ranges::any_of(file.tensors,
                            [](const auto& each) { return contains(each.first, ".moe_layer."); }))
        refuseNetwork(file.path, "a mixture of experts");
    for (const char* key : {"cross_self_attention", "no_cross_attention", "adaptive_softmax_cutoff",
                            "adaptive_input", "encoder_xformers_att_config", "decoder_xformers_att_config"})
        if (isSwitchedOn(options, key)) refuseNetwork(file.path, key);
    if (isSwitchedOn(options, "encoder_normalize_before") !=
        isSwitchedOn(options, "decoder_normalize_before"))
        refuseNetwork(file.path, "its norms in a different place in each stack");
}

Activation fairseqActivation(const JsonFile& options) {
    using enum Activation;
    static const std::map<std::string, Activation> known{{"", Relu},
                                                         {"relu", Relu},
                                                         {"gelu", GeluErf},
                                                         {"gelu_fast", GeluTanh},
                                                         {"gelu_accurate", GeluTanh},
                                                         {"swish", Swish}};
    const std::string name = textOption(options, "activation_fn");
    if (!known.contains(name)) refuseNetwork(options.path(), "the activation " + name);
    return known.at(name);
}

/// A pipeline cuts its tables into chunks of columns. Those that are the same stay one.
class FairseqTables {
public:
    explicit FairseqTables(const TensorFile& file) : file_(file) {}

    /// Nothing if there is no such module.
    std::optional<StoredTensor> find(const std::string& module) {
        for (const std::string& name : {module + ".weight", module})
            if (file_.has(name)) return file_.at(name);
        std::vector<StoredTensor> chunks;
        for (int i = 0, count = file_.countLayers(module + ".", ".weight"); i < count; ++i)
            chunks.push_back(file_.at(fmt::format("{}.{}.weight", module, i)));
        if (chunks.empty()) return {};
        if (!std::ranges::equal(chunks, lastChunks_, &StoredTensor::sameView))
            last_ = StoredTensor::joinedByColumns(lastChunks_ = chunks);
        return last_;
    }

    StoredTensor at(const std::string& module) {
        auto table = find(module);
        return table ? *table : file_.at(module + ".weight");
    }

private:
    const TensorFile& file_;
    std::vector<StoredTensor> lastChunks_;
    StoredTensor last_;
};

ModelSpec fairseqSpec(const TensorFile& file, const JsonFile& options,
                      const std::array<StoredTensor, 2>& embeddings) {
    const auto stack = [&](const std::string& name, const StoredTensor& embedding) {
        return stackSpecOf(file, fairseqNames("", name), embedding,
                           options.integer(name + "_attention_heads", 1, maxHeads));
    };
    ModelSpec spec{.width = static_cast<int>(embeddings[0].columns()),
                   .encoder = stack("encoder", embeddings[0]),
                   .decoder = stack("decoder", embeddings[1]),
                   .normEpsilon = 1e-5F,
                   .normalizesEmbeddings = file.has("encoder.layernorm_embedding.weight"),
                   .normalizesStacks = file.has("encoder.layer_norm.weight"),
                   .activation = fairseqActivation(options),
                   .hasBiases = true,
                   .hasPositionTable = !isSwitchedOn(options, "no_token_positional_embeddings"),
                   .maxTokens = maxPositions};
    if (embeddings[1].columns() != spec.width) refuseNetwork(file.path, "a different width in each stack");
    if (isSwitchedOn(options, "encoder_normalize_before")) spec.normPlacement = NormPlacement::BeforeSublayer;
    if (!isSwitchedOn(options, "no_scale_embedding"))
        spec.embeddingScale = std::sqrt(static_cast<float>(spec.width));
    for (const char* key : {"max_source_positions", "max_target_positions"}) {
        const Json limit = options.root().value(key, Json());
        spec.maxTokens = static_cast<int>(
            std::clamp<double>(limit.is_number_integer() ? limit.get<double>() : 1024, 0, spec.maxTokens));
    }
    spec.requireSound(file.path);
    return spec;
}

}  // namespace

JsonFile fairseqOptions(const TorchFile& file, const fs::path& origin) {
    const Pickled& root = file.root();
    if (root["args"]) return optionsIn(root["args"], origin);
    const Json config = optionsIn(root["cfg"], origin).root();
    Json options = Json::object();
    for (const char* part : {"task", "model"})
        if (config.contains(part) && config[part].is_object()) options.update(config[part]);
    // The task is the one that saw the data, and a model's options may only point at it.
    const Json task = config.value("task", Json());
    for (const auto& [key, value] : task.items())
        if (task.is_object() && key != "_name" && !value.is_null()) options[key] = value;
    for (const std::string stack : {"encoder", "decoder"})
        for (const Json nested = options.value(stack, Json()); const auto& [key, value] : nested.items())
            if (nested.is_object()) options.emplace(fmt::format("{}_{}", stack, key), value);
    return {origin, std::move(options)};
}

TrainedNetwork readFairseqNetwork(TorchFile& file, const JsonFile& options) {
    TensorFile tensors = file.tensorsIn(file.root()["model"]);
    tensors.tensors = withoutPartitions(tensors);
    upgradeNames(tensors);
    refuseOtherNetworks(tensors, options);
    FairseqTables tables(tensors);
    const std::array embeddings{tables.at("encoder.embed_tokens"), tables.at("decoder.embed_tokens")};
    TrainedNetwork network{fairseqSpec(tensors, options, embeddings)};
    auto& [spec, weights] = network;
    for (const std::string stack : {"encoder", "decoder"}) {
        addTorchStack(tensors, spec, stack, fairseqNames("", stack), weights);
        weights[stack + ".embedding"] = {{embeddings.at(stack == "encoder" ? 0 : 1)}};
        if (const std::string learned = stack + ".embed_positions.weight"; spec.hasPositionTable)
            weights[stack + ".positions"] = {
                {tensors.has(learned) ? tensors.at(learned).rowsFrom(fairseqFirstPosition, spec.maxTokens)
                                      : sinusoidTable(spec, {.firstPosition = fairseqFirstPosition})}};
    }
    weights["output.weight"] = {{tables.find("decoder.output_projection")
                                     .value_or(tables.find("decoder.embed_out").value_or(embeddings[1]))}};
    weights["output.bias"] = {{StoredTensor::zeros(spec.decoder.vocabulary)}};
    tensors.requireAllUsed([](const StoredTensor& tensor) {
        return tensor.name.ends_with("version") || tensor.name.ends_with("_float_tensor");
    });
    return network;
}

}  // namespace dragoman
