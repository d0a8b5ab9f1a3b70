#include "engine/checkpoints/marian/marian_network.h"

#include <cmath>

#include "engine/checkpoints/containers/marian_binary.h"
#include "engine/checkpoints/position_tables.h"
#include "engine/support/json_file.h"
#include "engine/support/yaml.h"

namespace dragoman {
namespace {

constexpr const char* configName = "special:model.yml";

JsonFile configIn(const TensorFile& file) {
    if (!file.has(configName)) throw FileError(file.path, "is not a Marian model: it has no {}", configName);
    const std::string text = file.tensors.at(configName).storage->start(maxYamlBytes);
    return parseYaml(text.substr(0, text.find('\0')), file.path);
}

[[noreturn]] void refuse(const JsonFile& config, const std::string& key) {
    throw FileError(config.path(), "the model has {}: {}, which Dragoman does not implement", key,
                    printable(jsonText(config.root().value(key, Json()))));
}

void refuseRareOptions(const JsonFile& config) {
    static const std::map<std::string, std::vector<Json>> allowed{
        {"type", {"transformer"}},
        {"transformer-ffn-depth", {2}},
        {"transformer-decoder-ffn-depth", {0, 2}},
        {"transformer-decoder-autoreg", {"self-attention", "rnn"}},
        {"transformer-attention-mask", {"default"}},
        {"transformer-ffn-activation", {"relu", "swish", "gelu"}},
        {"lemma-dim-emb", {0}},
        {"factors-dim-emb", {0}}};
    for (const auto& [key, values] : allowed)
        if (config.has(key) && std::ranges::count(values, config.root()[key]) == 0) refuse(config, key);
    for (const char* key :
         {"transformer-no-projection", "transformer-rnn-projection", "transformer-pool",
          "transformer-no-affine", "transformer-no-bias", "transformer-disable-position-embeddings",
          "layer-normalization", "right-left", "ulr"})
        if (config.get(key, false)) refuse(config, key);
}

/// Without dropout, which does nothing here.
std::string stepsOf(const JsonFile& config, const char* key, const char* usual,
                    std::initializer_list<const char*> allowed) {
    auto steps = config.get<std::string>(key, usual);
    std::erase(steps, 'd');
    if (std::ranges::count(allowed, steps) == 0) refuse(config, key);
    return steps;
}

int extentOf(Index extent) {
    return static_cast<int>(extent);
}

const StoredTensor& embeddingOf(const TensorFile& file, const std::string& stack) {
    return file.first({stack + "_Wemb", "Wemb"});
}

StackSpec readStack(const TensorFile& file, const JsonFile& config, const std::string& stack) {
    const int width = extentOf(embeddingOf(file, stack).columns());
    const int heads = config.integer("transformer-heads", 1, maxHeads, 8);
    if (width % heads != 0) throw FileError(file.path, "{} heads do not divide a width of {}", heads, width);
    return {.vocabulary = extentOf(embeddingOf(file, stack).rows()),
            .layers = config.integer(stack == "encoder" ? "enc-depth" : "dec-depth", 1, maxLayers),
            .heads = heads,
            .headSize = width / heads,
            .feedForward = extentOf(file.at(stack + "_l1_ffn_W1").columns())};
}

ModelSpec readSpec(const MarianBinary& binary, const JsonFile& config) {
    const TensorFile& file = binary.tensors;
    refuseRareOptions(config);
    ModelSpec spec{.width = extentOf(embeddingOf(file, "encoder").columns()),
                   .encoder = readStack(file, config, "encoder"),
                   .decoder = readStack(file, config, "decoder"),
                   .normEpsilon = 1e-6F,
                   .hasBiases = true,
                   .hasPositionTable = true,
                   .startToken = noToken,
                   .shrinksBeam = true};
    if (config.get<std::string>("transformer-decoder-autoreg", "") == "rnn") {
        if (config.get<std::string>("dec-cell", "") != "ssru") refuse(config, "dec-cell");
        spec.decoderMemory = DecoderMemory::Recurrent;
    }
    const bool normsFirst = stepsOf(config, "transformer-preprocess", "", {"", "n"}) == "n";
    // The fork then normalises the queries, but not the keys and values.
    if (normsFirst && binary.isFromBergamot) refuse(config, "transformer-preprocess");
    stepsOf(config, "transformer-postprocess", "dan", {normsFirst ? "a" : "an"});
    if (normsFirst) spec.normPlacement = NormPlacement::BeforeSublayer;
    spec.normalizesEmbeddings = stepsOf(config, "transformer-postprocess-emb", "d", {"", "n"}) == "n";
    spec.normalizesStacks = stepsOf(config, "transformer-postprocess-top", "", {"", "n"}) == "n";

    const auto activation = config.get<std::string>("transformer-ffn-activation", "swish");
    const Activation gelu = binary.isFromBergamot ? Activation::GeluSigmoid : Activation::GeluErf;
    spec.activation = activation == "relu"    ? Activation::Relu
                      : activation == "swish" ? Activation::Swish
                                              : gelu;
    spec.maxTokens =
        file.has("Wpos") ? std::min(extentOf(file.at("Wpos").rows()), maxPositions) : usualPositions;
    if (!file.has("Wpos")) spec.embeddingScale = std::sqrt(static_cast<float>(spec.width));
    spec.requireSound(file.path);
    return spec;
}

/// Marian declares a matrix as [inputs, outputs], and a vector as a matrix of one row.
class Mapper {
public:
    Mapper(const TensorFile& file, const JsonFile& config, const ModelSpec& spec)
        : file_(file),
          spec_(spec),
          tiedLayers_(config.get<std::vector<int>>("transformer-tied-layers", {})) {}

    WeightSources map() {
        addStack("encoder", spec_.encoder);
        addStack("decoder", spec_.decoder);
        sources_["encoder.positions"] = sources_["decoder.positions"] = {
            {file_.has("Wpos") ? file_.at("Wpos").rowsFrom(0, spec_.maxTokens) : sinusoidTable(spec_, {})}};
        const std::string output = "decoder_ff_logit_out_";
        sources_["output.weight"] = {{file_.has(output + "Wt")  ? file_.at(output + "Wt")
                                      : file_.has(output + "W") ? file_.at(output + "W").transposed()
                                                                : embeddingOf(file_, "decoder")}};
        sources_["output.bias"] = {{file_.has(output + "b") ? file_.at(output + "b").asVector()
                                                            : StoredTensor::zeros(spec_.decoder.vocabulary)}};
        file_.requireAllUsed([](const StoredTensor& tensor) { return tensor.name.starts_with("special:"); });
        return std::move(sources_);
    }

private:
    void addNorm(const std::string& name, const std::string& stored, bool comesFirst) {
        const std::string ending = comesFirst ? "_pre" : "";
        sources_[name + ".weight"] = {{file_.at(stored + "_ln_scale" + ending).asVector()}};
        sources_[name + ".bias"] = {{file_.at(stored + "_ln_bias" + ending).asVector()}};
    }

    void addProjection(const std::string& name, const std::string& stored,
                       std::initializer_list<const char*> parts) {
        for (const char* part : parts) {
            sources_[name + ".weight"].parts.push_back(file_.at(stored + "_W" + part).transposed());
            // A recurrent unit's candidate has no bias.
            sources_[name + ".bias"].parts.push_back(
                *part == '\0' ? StoredTensor::zeros(spec_.width) : file_.at(stored + "_b" + part).asVector());
        }
    }

    void addLayer(const std::string& name, const std::string& stored, bool isDecoder) {
        const bool normsFirst = spec_.normPlacement == NormPlacement::BeforeSublayer;
        if (isDecoder && spec_.decoderMemory == DecoderMemory::Recurrent) {
            addNorm(name + ".self.norm", stored + (normsFirst ? "_rnn" : "_rnn_ffn"), normsFirst);
            addProjection(name + ".self.input", stored + "_rnn", {"", "f"});
        } else {
            addNorm(name + ".self.norm", stored + "_self_Wo", normsFirst);
            addProjection(name + ".self.input", stored + "_self", {"q", "k", "v"});
            addProjection(name + ".self.output", stored + "_self", {"o"});
        }
        if (isDecoder) {
            addNorm(name + ".cross.norm", stored + "_context_Wo", normsFirst);
            addProjection(name + ".cross.input", stored + "_context", {"q"});
            addProjection(name + ".cross.memory", stored + "_context", {"k", "v"});
            addProjection(name + ".cross.output", stored + "_context", {"o"});
        }
        addNorm(name + ".feed.norm", stored + "_ffn_ffn", normsFirst);
        addProjection(name + ".feed.input", stored + "_ffn", {"1"});
        addProjection(name + ".feed.output", stored + "_ffn", {"2"});
    }

    void addStack(const std::string& stack, const StackSpec& shape) {
        const bool isDecoder = stack == "decoder";
        sources_[stack + ".embedding"] = {{embeddingOf(file_, stack)}};
        for (int i = 0; i < shape.layers; ++i)
            addLayer(fmt::format("{}.{}", stack, i),
                     fmt::format("{}_l{}", stack,
                                 isDecoder && i < std::ssize(tiedLayers_) ? tiedLayers_[i] : i + 1),
                     isDecoder);
        if (spec_.normalizesEmbeddings) addNorm(stack + ".embedding_norm", stack + "_emb", true);
        if (spec_.normalizesStacks) addNorm(stack + ".final_norm", stack + "_top", false);
    }

    const TensorFile& file_;
    const ModelSpec& spec_;
    std::vector<int> tiedLayers_;
    WeightSources sources_;
};

MarianBinary readEitherForm(const fs::path& file) {
    return file.extension() == ".npz" ? MarianBinary{readNpz(file)} : readMarianBinary(file);
}

}  // namespace

MarianNetwork readMarianNetwork(const fs::path& file) {
    const MarianBinary binary = readEitherForm(file);
    const JsonFile config = configIn(binary.tensors);
    const ModelSpec spec = readSpec(binary, config);
    // Read again, so that a loaded model keeps no file open and none in memory.
    return {spec, binary.isFromBergamot,
            [file, config, spec] { return Mapper(readEitherForm(file).tensors, config, spec).map(); }};
}

}  // namespace dragoman
