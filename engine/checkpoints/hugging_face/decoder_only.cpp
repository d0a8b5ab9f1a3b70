#include <numbers>

#include "engine/checkpoints/decoders/decoders.h"
#include "engine/checkpoints/hugging_face/hugging_face.h"

namespace dragoman {
namespace {

JsonFile partOf(const JsonFile& config, const std::string& key) {
    return {config.path(), config.get<Json::object_t>(key, {})};
}

/// With what Transformers takes for the keys that are left out.
JsonFile textConfigOf(const JsonFile& config, const DecoderArchitecture& architecture) {
    Json all{{"rms_norm_eps", 1e-6},
             {"rope_theta", 1e4},
             {"hidden_act", "silu"},
             {"max_position_embeddings", 2048}};
    if (architecture.name == "hunyuan_v1_dense") all["rms_norm_eps"] = 1e-5;
    if (architecture.name == "qwen3") all["head_dim"] = 128;
    if (architecture.name == "mistral") all.update({{"sliding_window", 4096}, {"num_key_value_heads", 8}});
    if (architecture.isGemma())
        all.update({{"num_attention_heads", 8},
                    {"num_key_value_heads", 4},
                    {"head_dim", 256},
                    {"query_pre_attn_scalar", 256},
                    {"sliding_window", 4096},
                    {"tie_word_embeddings", true},
                    {"max_position_embeddings", 8192},
                    {"hidden_activation", "gelu_pytorch_tanh"}});
    if (architecture.name == "gemma2")
        all.update({{"attn_logit_softcapping", 50}, {"final_logit_softcapping", 30}});
    if (architecture.ggufName == "gemma3") all.update({{"vocab_size", 262208}, {"rope_theta", 1e6}});
    all.update(config.has("text_config") ? partOf(config, "text_config").root() : config.root());
    return {config.path(), std::move(all)};
}

RopeFrequencies ropeOf(const JsonFile& parameters, double base, int headSize) {
    RopeFrequencies rope{parameters.get("rope_theta", base)};
    const auto type = parameters.get("rope_type", parameters.get<std::string>("type", "default"));
    if (type == "linear") {
        rope.factor = parameters.get<double>("factor");
    } else if (type == "dynamic" && parameters.has("alpha")) {
        rope.base *= std::pow(parameters.get<double>("alpha"), headSize / (headSize - 2.0));
    } else if (type == "llama3") {
        const auto low = parameters.get<double>("low_freq_factor");
        const double range = parameters.get<double>("high_freq_factor") - low;
        const double turns =
            parameters.get<double>("original_max_position_embeddings") / (2 * std::numbers::pi);
        std::vector<float> divisors;
        for (int pair = 0; pair < headSize / 2; ++pair) {
            const double kept = std::clamp((turns * rope.of(pair, headSize) - low) / range, 0.0, 1.0);
            divisors.push_back(
                static_cast<float>(1 / (kept + (1 - kept) / parameters.get<double>("factor"))));
        }
        rope.divisors = std::move(divisors);
    } else if (type != "default") {
        throw FileError(parameters.path(), "Dragoman does not implement the RoPE scaling \"{}\"",
                        printable(type));
    }
    if (parameters.get("partial_rotary_factor", 1.0) != 1)
        throw FileError(parameters.path(), "Dragoman does not implement RoPE on a part of each head");
    return rope;
}

void readRope(const JsonFile& config, DecoderShape& shape) {
    const JsonFile given = partOf(config, config.has("rope_parameters") ? "rope_parameters" : "rope_scaling");
    const int size = shape.spec.decoder.headSize;
    shape.rope = ropeOf(given.has("full_attention") ? partOf(given, "full_attention") : given,
                        config.get<double>("rope_theta"), size);
    shape.windowRope =
        shape.architecture.ggufName == "gemma3"
            ? ropeOf(partOf(given, "sliding_attention"), config.get("rope_local_base_freq", 1e4), size)
            : shape.rope;
}

std::set<int> windowedLayersOf(const JsonFile& config, const DecoderArchitecture& architecture, int layers) {
    const auto types = config.get<std::vector<std::string>>("layer_types", {});
    const int period = config.integer("sliding_window_pattern", 1, maxLayers, architecture.windowPeriod);
    const bool isQwenWithWindow =
        architecture.name.starts_with("qwen") && config.get("use_sliding_window", false);
    std::set<int> windowed;
    for (int layer = 0; layer < layers; ++layer)
        if (layer < std::ssize(types) ? types[layer] == "sliding_attention"
            : architecture.isGemma()  ? (layer + 1) % period != 0
            : isQwenWithWindow        ? layer >= config.get("max_window_layers", 28.0)
                                      : architecture.name == "mistral")
            windowed.insert(layer);
    return windowed;
}

DecoderShape shapeOf(const JsonFile& config, const DecoderArchitecture& architecture) {
    for (const char* key : {"attention_bias", "mlp_bias", "use_bidirectional_attention", "use_cla"})
        if (config.get(key, false) && !architecture.hasQkvBiases)
            throw FileError(config.path(), "Dragoman does not implement \"{}\"", key);
    DecoderShape shape{architecture};
    ModelSpec& spec = shape.spec;
    StackSpec& stack = spec.decoder;
    spec.width = config.integer("hidden_size", 1, maxWidth);
    stack.vocabulary = config.integer("vocab_size", 2, maxVocabulary);
    stack.layers = config.integer("num_hidden_layers", 1, maxLayers);
    stack.heads = config.integer("num_attention_heads", 1, maxHeads);
    stack.headSize = config.integer("head_dim", 1, maxWidth, spec.width / stack.heads);
    stack.feedForward = config.integer("intermediate_size", 1, 4 * maxWidth);
    shape.kvHeads = config.integer("num_key_value_heads", 1, maxHeads, stack.heads);
    shape.contextLength = config.integer("max_position_embeddings", 1, maxContextLength);
    spec.normEpsilon = config.get<float>("rms_norm_eps");
    spec.activation =
        activationNamed(config.get<std::string>(architecture.isGemma() ? "hidden_activation" : "hidden_act",
                                                "gelu_pytorch_tanh"),
                        config);
    spec.attentionScale =
        1 / std::sqrt(config.get("query_pre_attn_scalar", static_cast<float>(stack.headSize)));
    spec.attentionCap = architecture.name == "gemma2" ? config.get("attn_logit_softcapping", 0.0F) : 0;
    spec.logitCap = config.get("final_logit_softcapping", 0.0F);
    spec.window = config.integer("sliding_window", 0, maxContextLength, 0);
    spec.windowedLayers = windowedLayersOf(config, architecture, stack.layers);
    shape.complete(config.path());
    readRope(config, shape);
    return shape;
}

std::string chatTemplateOf(ModelFiles& files, const JsonFile& tokenizer) {
    constexpr std::uint64_t maxTemplateBytes = 1'000'000;
    if (files.has("chat_template.jinja")) return readFile(files.use("chat_template.jinja"), maxTemplateBytes);
    const JsonFile holder =
        tokenizer.has("chat_template") ? tokenizer : files.optionalJson("chat_template.json");
    // It is only searched, and may be a list of named ones.
    return holder.has("chat_template") ? holder.root()["chat_template"].dump() : "";
}

}  // namespace

Checkpoint openDecoderOnly(ModelFiles& files, const Configuration& configuration) {
    const DecoderArchitecture& architecture =
        *decoderArchitecture(configuration.model.get<std::string>("model_type"));
    const JsonFile config = textConfigOf(configuration.model, architecture);
    const DecoderShape shape = shapeOf(config, architecture);
    Checkpoint checkpoint{.format = std::string(architecture.name), .spec = shape.spec};
    ChatClues clues{configuration.model.get<std::string>("_name_or_path", ""),
                    chatTemplateOf(files, configuration.tokenizer)};
    const JsonFile& ends = configuration.holding("eos_token_id");
    if (ends.has("eos_token_id"))
        clues.endTokens = ends.root()["eos_token_id"].is_array()
                              ? ends.get<std::vector<double>>("eos_token_id")
                              : std::vector{ends.get<double>("eos_token_id")};
    setChatPrompts(checkpoint, files, readTokenizerJson(JsonFile(files.use("tokenizer.json"))), clues);
    checkpoint.openWeights = [open = weightsOf(files), shape,
                              isTied = config.get("tie_word_embeddings", false)] {
        return decoderWeights(open(), shape, DecoderNaming::Transformers, isTied);
    };
    return checkpoint;
}

}  // namespace dragoman
