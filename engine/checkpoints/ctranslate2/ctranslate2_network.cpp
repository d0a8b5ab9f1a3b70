#include "engine/checkpoints/ctranslate2/ctranslate2_network.h"

#include <re2/re2.h>
#include <cmath>

#include "engine/checkpoints/position_tables.h"

namespace dragoman {
namespace {

constexpr int newestRevision = 7;
constexpr int maxReach = 8192;

[[noreturn]] void refuse(const CTranslate2Binary& binary, const std::string& what) {
    throw FileError(binary.tensors.path, "the model has {}, which Dragoman does not implement",
                    printable(what));
}

const StoredTensor& embeddingOf(const TensorFile& file, const std::string& stack) {
    return file.first({stack + "/embeddings/weight", stack + "/embeddings_0/weight"});
}

/// A stack's option. Older models have one for both stacks.
double optionOf(const CTranslate2Binary& binary, const std::string& stack, const std::string& name,
                double usual) {
    for (const std::string& key : {fmt::format("{}/{}", stack, name), name})
        if (const auto found = binary.scalars.find(key); found != binary.scalars.end()) return found->second;
    return usual;
}

/// What the network has only once.
template <class Read>
auto inBothStacks(const CTranslate2Binary& binary, const char* what, const Read& read) {
    const auto value = read("encoder");
    if (value != read("decoder")) refuse(binary, fmt::format("a different {} in each stack", what));
    return value;
}

StackSpec readStack(const CTranslate2Binary& binary, const std::string& stack) {
    const TensorFile& file = binary.tensors;
    StackSpec shape{.vocabulary = static_cast<int>(embeddingOf(file, stack).rows()),
                    .heads = static_cast<int>(
                        optionOf(binary, stack, "num_heads", binary.spec == "TransformerBig" ? 16 : 8)),
                    .feedForward = static_cast<int>(file.at(stack + "/layer_0/ffn/linear_0/weight").rows())};
    while (file.has(fmt::format("{}/layer_{}/ffn/linear_0/weight", stack, shape.layers))) ++shape.layers;
    const Index inner = file.at(stack + "/layer_0/self_attention/linear_1/weight").columns();
    if (shape.heads < 1 || inner % shape.heads != 0)
        throw FileError(file.path, "{} heads do not divide a width of {}", shape.heads, inner);
    shape.headSize = static_cast<int>(inner / shape.heads);
    return shape;
}

float embeddingScaleOf(const CTranslate2Binary& binary, const std::string& stack, int width) {
    if (binary.floatScalars.contains(stack + "/scale_embeddings"))
        return static_cast<float>(binary.scalars.at(stack + "/scale_embeddings"));
    const bool scales = optionOf(binary, stack, "scale_embeddings",
                                 optionOf(binary, stack, "embeddings/multiply_by_sqrt_depth", 1)) != 0;
    return scales ? std::sqrt(static_cast<float>(width)) : 1;
}

void readPositions(const CTranslate2Binary& binary, ModelSpec& spec) {
    const TensorFile& file = binary.tensors;
    spec.distanceReach = inBothStacks(binary, "reach of attention", [&](const std::string& stack) {
        return static_cast<int>(
            optionOf(binary, stack, "layer_0/self_attention/relative_attention_max_distance", 0));
    });
    spec.vectorReach = inBothStacks(binary, "reach of attention", [&](const std::string& stack) {
        const std::string name = stack + "/layer_0/self_attention/relative_position_keys";
        return file.has(name) ? static_cast<int>(file.at(name).rows() / 2) : 0;
    });
    if (spec.distanceReach < 0 || std::max(spec.distanceReach, spec.vectorReach) > maxReach)
        refuse(binary, "such a reach of attention");
    spec.hasPositionTable = spec.distanceReach == 0 && spec.vectorReach == 0;
    spec.maxTokens = file.has("encoder/position_encodings/encodings") ? maxPositions : usualPositions;
    for (const char* name : {"encoder/position_encodings/encodings", "decoder/position_encodings/encodings"})
        if (file.has(name)) spec.maxTokens = std::min(spec.maxTokens, static_cast<int>(file.at(name).rows()));
}

/// An option that is not known is refused unless it is off.
void checkOptions(const CTranslate2Binary& binary, const ModelSpec& spec) {
    static const RE2 known(
        "(.*/"
        ")?(num_heads|pre_norm|activation|scale_embeddings|multiply_by_sqrt_depth|start_from_zero_embedding|"
        "scale_outputs|"
        "alignment_layer|alignment_heads|relative_attention_max_distance|embeddings_merge|with_relative_"
        "position|"
        "with_(source|target)_[be]os|user_decoder_start_tokens|weight_scale)");
    for (const auto& [name, value] : binary.scalars) {
        const StackSpec& shape = name.starts_with("encoder") ? spec.encoder : spec.decoder;
        const double usual = name.ends_with("/queries_scale")
                                 ? (spec.scalesAttention ? 1 / std::sqrt(shape.headSize) : 1)
                             : name.ends_with("/num_heads_kv") ? shape.heads
                             : name.ends_with("/head_dim")     ? shape.headSize
                                                               : 0;
        const bool isOnByItself = name.ends_with("/rotary_dim");
        if (isOnByItself || (std::abs(value - usual) > 1e-6 && !RE2::FullMatch(name, known)))
            refuse(binary, name);
    }
}

class Mapper {
public:
    Mapper(const CTranslate2Binary& binary, const ModelSpec& spec)
        : binary_(binary), file_(binary.tensors), spec_(spec) {}

    WeightSources map() {
        addStack("encoder", spec_.encoder);
        addStack("decoder", spec_.decoder);
        addProjection("output", "decoder/projection");
        // In the gain before it where there is one, so that tied weights stay one copy.
        const auto scale = static_cast<float>(optionOf(binary_, "decoder", "scale_outputs", 1));
        for (const char* name : {"decoder.final_norm.weight", "decoder.final_norm.bias"})
            sources_[name].scale = scale;
        if (!spec_.normalizesStacks) sources_["output.weight"].scale = scale;
        file_.requireAllUsed([](const StoredTensor& tensor) {
            return tensor.name.ends_with("/weight_scale") || tensor.name.ends_with("_token");
        });
        return std::move(sources_);
    }

private:
    void add(const std::string& name, const std::string& weight, const std::string& bias) {
        sources_[name + ".weight"] = {{file_.at(weight)}};
        if (spec_.hasBiases)
            sources_[name + ".bias"] = {
                {file_.has(bias) ? file_.at(bias) : StoredTensor::zeros(file_.at(weight).rows())}};
    }
    void addNorm(const std::string& name, const std::string& stored) {
        add(name, stored + "/gamma", stored + "/beta");
    }
    void addProjection(const std::string& name, const std::string& stored) {
        add(name, stored + "/weight", stored + "/bias");
    }

    void addLayer(const std::string& name, const std::string& stored, bool isDecoder) {
        addNorm(name + ".self.norm", stored + "/self_attention/layer_norm");
        addProjection(name + ".self.input", stored + "/self_attention/linear_0");
        addProjection(name + ".self.output", stored + "/self_attention/linear_1");
        for (const char* kind : {"keys", "values"})
            if (spec_.vectorReach > 0)
                sources_[name + ".self.distance_" + kind] = {
                    {file_.at(stored + "/self_attention/relative_position_" + kind)}};
        if (isDecoder) {
            addNorm(name + ".cross.norm", stored + "/attention/layer_norm");
            addProjection(name + ".cross.input", stored + "/attention/linear_0");
            addProjection(name + ".cross.memory", stored + "/attention/linear_1");
            addProjection(name + ".cross.output", stored + "/attention/linear_2");
        }
        addNorm(name + ".feed.norm", stored + "/ffn/layer_norm");
        addProjection(name + ".feed.input", stored + "/ffn/linear_0");
        if (spec_.gatedFeedForward) addProjection(name + ".feed.gated", stored + "/ffn/linear_0_noact");
        addProjection(name + ".feed.output", stored + "/ffn/linear_1");
    }

    void addDistanceBias(const std::string& stack, const StackSpec& shape) {
        const auto ofLayer = [&](int layer) -> const StoredTensor& {
            return file_.at(fmt::format("{}/layer_{}/self_attention/relative_attention_bias", stack, layer));
        };
        const StoredTensor& byBucket = ofLayer(0);
        for (int i = 1; i < shape.layers; ++i)
            if (!ofLayer(i).sameView(byBucket)) refuse(binary_, "a distance bias for each layer");
        if (byBucket.rows() < 4 || byBucket.rows() / 2 >= spec_.distanceReach ||
            byBucket.columns() != shape.heads)
            throw FileError(file_.path, "is damaged: {} does not fit the model", byBucket.name);
        sources_[stack + ".distance_bias"] = {
            {distanceBiasTable(byBucket, spec_.distanceReach,
                               stack == "decoder" ? AttentionSpan::Backwards : AttentionSpan::BothWays)}};
    }

    void addStack(const std::string& stack, const StackSpec& shape) {
        sources_[stack + ".embedding"] = {{embeddingOf(file_, stack)}};
        if (const std::string table = stack + "/position_encodings/encodings"; spec_.hasPositionTable)
            sources_[stack + ".positions"] = {{file_.has(table)
                                                   ? file_.at(table).rowsFrom(0, spec_.maxTokens)
                                                   : sinusoidTable(spec_, {.firstPosition = 1})}};
        if (spec_.distanceReach > 0) addDistanceBias(stack, shape);
        for (int i = 0; i < shape.layers; ++i)
            addLayer(fmt::format("{}.{}", stack, i), fmt::format("{}/layer_{}", stack, i),
                     stack == "decoder");
        if (spec_.normalizesEmbeddings) addNorm(stack + ".embedding_norm", stack + "/layernorm_embedding");
        if (spec_.normalizesStacks) addNorm(stack + ".final_norm", stack + "/layer_norm");
    }

    const CTranslate2Binary& binary_;
    const TensorFile& file_;
    const ModelSpec& spec_;
    WeightSources sources_;
};

}  // namespace

ModelSpec readCTranslate2Spec(const CTranslate2Binary& binary) {
    const TensorFile& file = binary.tensors;
    if (!RE2::FullMatch(binary.spec, "(Transformer(Spec|Base|Big))?"))
        throw FileError(file.path, "is a {}, and not a translation model", printable(binary.spec));
    if (binary.revision > newestRevision)
        refuse(binary, fmt::format("revision {} of the format", binary.revision));
    if (file.has("encoder/embeddings_1/weight")) refuse(binary, "source factors");

    ModelSpec spec{.width = static_cast<int>(embeddingOf(file, "encoder").columns()),
                   .encoder = readStack(binary, "encoder"),
                   .decoder = readStack(binary, "decoder")};
    const auto option = [&](const char* name, double usual) {
        return inBothStacks(binary, name,
                            [&](const std::string& stack) { return optionOf(binary, stack, name, usual); });
    };
    const auto has = [&](const char* name) {
        return inBothStacks(binary, name,
                            [&](const std::string& stack) { return file.has(stack + "/" + name); });
    };
    spec.normKind = has("layer_0/ffn/layer_norm/beta") ? NormKind::Layer : NormKind::RootMeanSquare;
    spec.normEpsilon = spec.normKind == NormKind::Layer ? 1e-5F : 1e-6F;
    if (option("pre_norm", 1) != 0) spec.normPlacement = NormPlacement::BeforeSublayer;
    spec.normalizesEmbeddings = has("layernorm_embedding/gamma");
    spec.normalizesStacks = has("layer_norm/gamma");
    spec.gatedFeedForward = has("layer_0/ffn/linear_0_noact/weight");
    spec.hasBiases =
        spec.normKind == NormKind::Layer ||
        std::ranges::any_of(file.tensors, [](const auto& each) { return each.first.ends_with("/bias"); });

    using enum Activation;
    constexpr std::array activations{Relu, GeluTanh, Swish, GeluErf, GeluSigmoid};
    const double activation = option("activation", 0);
    if (activation < 0 || activation >= activations.size())
        refuse(binary, fmt::format("activation {}", activation));
    spec.activation = activations.at(static_cast<std::size_t>(activation));
    spec.embeddingScale = inBothStacks(binary, "embedding scale", [&](const std::string& stack) {
        return embeddingScaleOf(binary, stack, spec.width);
    });
    spec.scalesAttention = option("layer_0/self_attention/queries_scale", 0) != 1;
    readPositions(binary, spec);
    spec.requireSound(file.path);
    checkOptions(binary, spec);
    return spec;
}

WeightSources readCTranslate2Weights(const CTranslate2Binary& binary, const ModelSpec& spec) {
    return Mapper(binary, spec).map();
}

}  // namespace dragoman
