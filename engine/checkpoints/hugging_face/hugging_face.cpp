#include "engine/checkpoints/hugging_face/hugging_face.h"

#include "engine/checkpoints/decoders/decoders.h"

namespace dragoman {
namespace {

TensorFile readWeightsFile(const fs::path& file) {
    return file.extension() == ".safetensors" ? readSafetensors(file) : readTorchFile(file);
}

std::function<TensorFile()> shardsOf(ModelFiles& files, const std::string& indexName) {
    const JsonFile index(files.use(indexName));
    const auto shardOf = index.get<std::map<std::string, std::string>>("weight_map");
    std::map<std::string, fs::path> shards;
    for (const auto& [tensor, name] : shardOf) {
        if (!isPlainName(name))
            throw FileError(index.path(), "names \"{}\", which is no file of its folder", printable(name));
        if (!shards.contains(name)) shards[name] = files.use(name);
    }
    return [shardOf, shards, path = index.path()] {
        TensorFile whole{.path = path};
        for (const auto& [name, file] : shards) whole.tensors.merge(readWeightsFile(file).tensors);
        for (const auto& [tensor, name] : shardOf)
            if (!whole.has(tensor))
                throw FileError(shards.at(name), "lacks {}, which the index says that it has",
                                printable(tensor));
        return whole;
    };
}

}  // namespace

Configuration::Configuration(ModelFiles& files)
    : model(files.use("config.json")),
      generation(files.optionalJson("generation_config.json")),
      tokenizer(files.optionalJson("tokenizer_config.json")) {}

Activation activationNamed(const std::string& name, const JsonFile& config) {
    if (name == "relu") return Activation::Relu;
    if (name == "swish" || name == "silu") return Activation::Swish;
    if (name == "gelu") return Activation::GeluErf;
    if (name == "gelu_new" || name == "gelu_fast" || name == "gelu_pytorch_tanh") return Activation::GeluTanh;
    throw FileError(config.path(), "Dragoman does not implement the activation \"{}\"", name);
}

void readSpecialTokens(const Configuration& configuration, ModelSpec& spec) {
    const auto holder = std::bind_front(&Configuration::holding, &configuration);
    const int last = spec.decoder.vocabulary - 1;
    spec.startToken = holder("decoder_start_token_id").integer("decoder_start_token_id", 0, last);
    spec.endToken =
        holder("eos_token_id").integer("eos_token_id", 0, std::min(last, spec.encoder.vocabulary - 1));
    const JsonFile& banning = holder("bad_words_ids");
    for (const Tokens& word : banning.get<std::vector<Tokens>>("bad_words_ids", {})) {
        if (word.size() != 1 || word[0] < 0 || word[0] > last)
            throw FileError(banning.path(), "each of \"bad_words_ids\" must be one token of the vocabulary");
        if (word[0] != spec.endToken) spec.bannedTokens.push_back(word[0]);
    }
}

std::function<TensorFile()> weightsOf(ModelFiles& files) {
    for (const std::string name : {"model.safetensors", "pytorch_model.bin"}) {
        if (files.has(name)) return [file = files.use(name)] { return readWeightsFile(file); };
        if (files.has(name + ".index.json")) return shardsOf(files, name + ".index.json");
    }
    return [folder = files.folder()]() -> TensorFile {
        throw FileError(folder,
                        "the weights are missing: there is no model.safetensors or pytorch_model.bin");
    };
}

Checkpoint openHuggingFace(ModelFiles& files) {
    static const std::map<std::string, decltype(&openT5)> readers{
        {"fsmt", openFsmt},   {"m2m_100", openM2m}, {"marian", openMarian},
        {"mbart", openMbart}, {"mt5", openT5},      {"t5", openT5}};
    const Configuration configuration(files);
    const JsonFile& config = configuration.model;
    const auto family = config.get<std::string>("model_type");
    if (!readers.contains(family) && decoderArchitecture(family) == nullptr)
        throw FileError(
            config.path(),
            "the model type is \"{}\", and Dragoman runs only marian, fsmt, m2m_100, mbart, t5, mt5, {}",
            printable(family), decoderArchitecturesInWords());
    if (config.has("quantization_config"))
        throw FileError(config.path(),
                        "the model is quantised for another program; use the one that it was made from");
    Checkpoint checkpoint =
        (readers.contains(family) ? readers.at(family) : openDecoderOnly)(files, configuration);
    checkpoint.spec.requireSound(config.path());
    checkpoint.format = "Hugging Face " + checkpoint.format;
    return checkpoint;
}

}  // namespace dragoman
