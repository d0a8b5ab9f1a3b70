#include "engine/checkpoints/hugging_face.h"

#include "engine/support/files.h"

namespace dragoman {
namespace {

constexpr const char* configName = "config.json";
constexpr const char* safetensorsName = "model.safetensors";
constexpr const char* torchName = "pytorch_model.bin";

auto readerFor(const JsonFile& config) {
    const auto family = config.get<std::string>("model_type");
    if (family == "t5") return openT5;
    if (family == "marian") return openMarian;
    throw FileError(config.path(), "the model type is \"{}\", and Dragoman runs only \"marian\" and \"t5\"",
                    family);
}

std::string weightsFileAmong(const std::function<bool(const std::string&)>& present,
                             const std::string& model) {
    for (const char* name : {safetensorsName, torchName})
        if (present(name)) return name;
    for (const std::string name : {safetensorsName, torchName})
        if (present(name + ".index.json"))
            throw Error("{}: its weights are in shards, which Dragoman does not read", model);
    throw Error("{}: the weights are missing: there is no {} or {}", model, safetensorsName, torchName);
}

fs::path weightsFileIn(const fs::path& folder) {
    return folder / weightsFileAmong([&](const std::string& name) { return fs::exists(folder / name); },
                                     folder.string());
}

}  // namespace

Activation activationNamed(const std::string& name, const JsonFile& config) {
    if (name == "relu") return Activation::Relu;
    if (name == "swish" || name == "silu") return Activation::Swish;
    if (name == "gelu") return Activation::GeluErf;
    if (name == "gelu_new" || name == "gelu_fast" || name == "gelu_pytorch_tanh") return Activation::GeluTanh;
    throw FileError(config.path(), "Dragoman does not implement the activation \"{}\"", name);
}

void readSpecialTokens(const JsonFile& config, ModelSpec& spec) {
    const auto generation = JsonFile::optional(config.path().parent_path() / "generation_config.json");
    const auto holder = [&](const char* key) -> const JsonFile& {
        return generation.has(key) ? generation : config;
    };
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

TensorFile openWeightsFile(const fs::path& folder) {
    const fs::path file = weightsFileIn(folder);
    return file.filename() == safetensorsName ? readSafetensors(file) : readTorchFile(file);
}

void requireSupportedFamily(const fs::path& folder) {
    readerFor(JsonFile(folder / configName));
}

Checkpoint openCheckpoint(const fs::path& folder) {
    if (!fs::is_directory(folder))
        throw FileError(folder, "is not a folder; a model is a folder with a {}", configName);
    const JsonFile config(folder / configName);
    Checkpoint checkpoint = readerFor(config)(config);
    checkpoint.folder = folder;
    if (checkpoint.directions.empty()) checkpoint.directions.emplace_back();
    return checkpoint;
}

std::vector<std::string> filesToRead(const std::vector<std::string>& published, const std::string& model) {
    const auto present = [&](const std::string& name) { return std::ranges::count(published, name) > 0; };
    if (!present(configName)) throw Error("{}: it has no {}", model, configName);
    std::vector<std::string> files;
    for (const char* name : {configName, "generation_config.json", "tokenizer_config.json", "spiece.model",
                             "source.spm", "target.spm", "vocab.json", "target_vocab.json"})
        if (present(name)) files.emplace_back(name);
    files.push_back(weightsFileAmong(present, model));
    return files;
}

}  // namespace dragoman
