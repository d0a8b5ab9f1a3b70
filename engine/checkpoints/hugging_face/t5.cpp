#include <cmath>

#include "engine/checkpoints/hugging_face/hugging_face.h"
#include "engine/checkpoints/language_tags.h"
#include "engine/checkpoints/position_tables.h"

namespace dragoman {
namespace {

struct T5Facts {
    int buckets = 0;
    bool tied = true;
    float outputScale = 1;
};

bool isMt5(const JsonFile& config) {
    return config.get<std::string>("model_type") == "mt5";
}

ModelSpec readSpec(const Configuration& configuration, int buckets) {
    const JsonFile& config = configuration.model;
    ModelSpec spec;
    spec.width = config.integer("d_model", 1, maxWidth);
    spec.encoder = {.vocabulary = config.integer("vocab_size", 2, maxVocabulary),
                    .layers = config.integer("num_layers", 1, maxLayers),
                    .heads = config.integer("num_heads", 1, maxHeads),
                    .headSize = config.integer("d_kv", 1, 1024, 64),
                    .feedForward = config.integer("d_ff", 1, 4 * maxWidth)};
    spec.decoder = spec.encoder;
    spec.decoder.layers = config.integer("num_decoder_layers", 1, maxLayers, spec.encoder.layers);
    spec.normKind = NormKind::RootMeanSquare;
    spec.normPlacement = NormPlacement::BeforeSublayer;
    spec.normalizesStacks = true;
    spec.normEpsilon = config.get("layer_norm_epsilon", 1e-6F);
    if (spec.normEpsilon <= 0 || spec.normEpsilon > 1)
        throw FileError(config.path(), "\"layer_norm_epsilon\" must be above 0 and at most 1");

    const auto form = config.get<std::string>("feed_forward_proj", isMt5(config) ? "gated-gelu" : "relu");
    spec.gatedFeedForward = form.starts_with("gated-");
    spec.activation = form == "gated-gelu"
                          ? Activation::GeluTanh
                          : activationNamed(form.substr(spec.gatedFeedForward ? 6 : 0), config);
    spec.scalesAttention = false;
    spec.distanceReach = config.integer("relative_attention_max_distance", buckets / 2 + 1, 8192, 128);
    spec.maxTokens = usualPositions;
    readSpecialTokens(configuration, spec);
    return spec;
}

std::vector<std::pair<Direction, std::string>> readPrompts(const JsonFile& config) {
    std::vector<std::pair<Direction, std::string>> directions;
    const std::string_view start = "translation_";
    for (const auto& [task, settings] : config.get<std::map<std::string, Json>>("task_specific_params", {})) {
        const auto middle = task.find("_to_", start.size());
        if (!task.starts_with(start) || middle == std::string::npos) continue;
        if (!settings.contains("prefix") || !settings["prefix"].is_string()) continue;
        directions.push_back({{canonicalLanguage(task.substr(start.size(), middle - start.size())),
                               canonicalLanguage(task.substr(middle + 4))},
                              settings["prefix"].get<std::string>()});
    }
    return directions;
}

void addT5Stack(const TensorFile& file, const ModelSpec& spec, const T5Facts& facts, const std::string& stack,
                WeightSources& sources) {
    const bool isDecoder = stack == "decoder";
    const StackSpec& shape = isDecoder ? spec.decoder : spec.encoder;
    const auto stored = [&](int layer, int sublayer, std::string_view name) {
        return fmt::format("{}.block.{}.layer.{}.{}.weight", stack, layer, sublayer, name);
    };
    for (int layer = 0; layer < shape.layers; ++layer) {
        const auto add = [&](std::string_view name, int sublayer,
                             std::initializer_list<std::string_view> parts) {
            WeightSource& source = sources[fmt::format("{}.{}.{}.weight", stack, layer, name)];
            for (const std::string_view part : parts)
                source.parts.push_back(file.at(stored(layer, sublayer, part)));
        };
        add("self.norm", 0, {"layer_norm"});
        add("self.input", 0, {"SelfAttention.q", "SelfAttention.k", "SelfAttention.v"});
        add("self.output", 0, {"SelfAttention.o"});
        if (isDecoder) {
            add("cross.norm", 1, {"layer_norm"});
            add("cross.input", 1, {"EncDecAttention.q"});
            add("cross.memory", 1, {"EncDecAttention.k", "EncDecAttention.v"});
            add("cross.output", 1, {"EncDecAttention.o"});
        }
        const int last = isDecoder ? 2 : 1;
        add("feed.norm", last, {"layer_norm"});
        add("feed.input", last, {spec.gatedFeedForward ? "DenseReluDense.wi_0" : "DenseReluDense.wi"});
        if (spec.gatedFeedForward) add("feed.gated", last, {"DenseReluDense.wi_1"});
        add("feed.output", last, {"DenseReluDense.wo"});
    }
    file.requireAbsent(stored(shape.layers, 0, "layer_norm"));

    const StoredTensor& byBucket = file.at(stored(0, 0, "SelfAttention.relative_attention_bias"));
    if (byBucket.rows() != facts.buckets || byBucket.columns() != shape.heads)
        throw FileError(file.path, "does not match the model's configuration: {} should be {} x {}",
                        byBucket.name, facts.buckets, shape.heads);
    sources[stack + ".distance_bias"] = {{distanceBiasTable(
        byBucket, spec.distanceReach, isDecoder ? AttentionSpan::Backwards : AttentionSpan::BothWays)}};
    sources[stack + ".embedding"] = {
        {file.first({"shared.weight", stack + ".embed_tokens.weight", "decoder.embed_tokens.weight",
                     "encoder.embed_tokens.weight"})}};
    // The scale of the output layer folds into the gain before it.
    sources[stack + ".final_norm.weight"] = {{file.at(stack + ".final_layer_norm.weight")},
                                             isDecoder ? facts.outputScale : 1};
}

}  // namespace

Checkpoint openT5(ModelFiles& files, const Configuration& configuration) {
    const JsonFile& config = configuration.model;
    T5Facts facts{.buckets = config.integer("relative_attention_num_buckets", 4, 254, 32),
                  .tied = config.get("tie_word_embeddings", !isMt5(config))};
    Checkpoint checkpoint{.format = isMt5(config) ? "mT5" : "T5",
                          .spec = readSpec(configuration, facts.buckets)};
    if (config.get("scale_decoder_outputs", facts.tied))
        facts.outputScale = 1 / std::sqrt(static_cast<float>(checkpoint.spec.width));

    const TokenizerFiles pieces{files.pieces(ModelFiles::Side::Source, {"spiece.model"})};
    setTokenizers(checkpoint, pieces, pieces);
    const auto prompts = readPrompts(config);
    if (checkpoint.sourceTokenizer->find("<2en>")) {
        checkpoint.format = "MADLAD-400";
        setPrompts(checkpoint, {TagStyle::Madlad});
    } else {
        prompts.empty() ? setPrompts(checkpoint, {}) : setTextPrompts(checkpoint, prompts);
    }
    checkpoint.openWeights = [open = weightsOf(files), facts, spec = checkpoint.spec] {
        const TensorFile file = open();
        WeightSources sources;
        addT5Stack(file, spec, facts, "encoder", sources);
        addT5Stack(file, spec, facts, "decoder", sources);
        sources["output.weight"] = facts.tied && !file.has("lm_head.weight")
                                       ? sources["decoder.embedding"]
                                       : WeightSource{{file.at("lm_head.weight")}};
        return sources;
    };
    return checkpoint;
}

}  // namespace dragoman
