#include "engine/checkpoints/containers/gguf.h"
#include "engine/checkpoints/decoders/decoders.h"
#include "engine/checkpoints/readers.h"

namespace dragoman {
namespace {

constexpr const char* ggufPattern = R"(.*\.gguf)";

/// The keys that start with the architecture's name.
JsonFile ggufSettings(const JsonFile& metadata, const std::string& architecture) {
    Json own = Json::object();
    for (const auto& [key, value] : metadata.root().items())
        if (key.starts_with(architecture + ".")) own[key.substr(architecture.size() + 1)] = value;
    return {metadata.path(), std::move(own)};
}

RopeFrequencies ggufRope(const JsonFile& settings, const TensorFile& tensors, int headSize) {
    RopeFrequencies rope{settings.get("rope.freq_base", 10000.0)};
    const auto scaling = settings.get<std::string>("rope.scaling.type", "linear");
    if (scaling == "linear") rope.factor = settings.get("rope.scaling.factor", 1.0);
    if (scaling != "linear" && scaling != "none")
        throw FileError(settings.path(), "Dragoman does not implement the RoPE scaling \"{}\"",
                        printable(scaling));
    if (settings.integer("rope.dimension_count", 0, maxWidth, headSize) != headSize)
        throw FileError(settings.path(), "Dragoman does not implement RoPE on a part of each head");
    if (!tensors.has("rope_freqs.weight")) return rope;
    const StoredTensor& divisors = tensors.at("rope_freqs.weight");
    if (divisors.rows() != headSize / 2 || divisors.columns() != 1)
        throw FileError(settings.path(), "is damaged: rope_freqs.weight does not fit the size of a head");
    rope.divisors.resize(headSize / 2);
    divisors.readRows(0, rope.divisors);
    return rope;
}

DecoderShape ggufShape(const GgufFile& file) {
    const auto name = file.metadata.get<std::string>("general.architecture");
    const DecoderArchitecture* architecture = decoderArchitecture(name);
    const JsonFile settings = ggufSettings(file.metadata, name);
    if (architecture == nullptr || settings.get("expert_count", 0.0) > 0)
        throw FileError(
            settings.path(), "the architecture is \"{}\"{}, and from GGUF files Dragoman runs only {}",
            printable(name), architecture != nullptr ? " with experts" : "", decoderArchitecturesInWords());
    if (file.metadata.get("split.count", 1.0) > 1)
        throw FileError(settings.path(), "is one of several parts; join them with llama-gguf-split --merge");
    DecoderShape shape{*architecture};
    ModelSpec& spec = shape.spec;
    StackSpec& stack = spec.decoder;
    spec.width = settings.integer("embedding_length", 1, maxWidth);
    stack.vocabulary = static_cast<int>(file.tensors.at("token_embd.weight").rows());
    stack.layers = settings.integer("block_count", 1, maxLayers);
    stack.heads = settings.integer("attention.head_count", 1, maxHeads);
    stack.headSize = settings.integer("attention.key_length", 1, maxWidth, spec.width / stack.heads);
    stack.feedForward = settings.integer("feed_forward_length", 1, 4 * maxWidth);
    shape.kvHeads = settings.integer("attention.head_count_kv", 1, maxHeads, stack.heads);
    shape.contextLength = settings.integer("context_length", 1, maxContextLength);
    spec.normEpsilon = settings.get<float>("attention.layer_norm_rms_epsilon");
    spec.activation = architecture->isGemma() ? Activation::GeluTanh : Activation::Swish;
    spec.ropePairsNeighbours = architecture->ggufName == "llama";
    const bool isGemma2 = architecture->ggufName == "gemma2";
    spec.attentionCap = isGemma2 ? settings.get("attn_logit_softcapping", 50.0F) : 0;
    spec.logitCap = settings.get("final_logit_softcapping", isGemma2 ? 30.0F : 0);
    // The files do not store the scale, which is unusual only in the two 27B models.
    const bool is27B = architecture->isGemma() && stack.layers == (isGemma2 ? 46 : 62);
    const int scaledBy = is27B ? spec.width / stack.heads : stack.headSize;
    spec.attentionScale = 1 / std::sqrt(static_cast<float>(scaledBy));
    if (architecture->isGemma()) {
        spec.window = settings.integer("attention.sliding_window", 0, maxContextLength, isGemma2 ? 4096 : 0);
        const int period =
            settings.integer("attention.sliding_window_pattern", 1, maxLayers, architecture->windowPeriod);
        for (int layer = 0; layer < stack.layers; ++layer)
            if ((layer + 1) % period != 0) spec.windowedLayers.insert(layer);
    }
    shape.complete(settings.path());
    shape.rope = ggufRope(settings, file.tensors, stack.headSize);
    shape.windowRope = isGemma2 ? shape.rope : RopeFrequencies{settings.get("rope.freq_base_swa", 10000.0)};
    return shape;
}

WeightSources ggufWeights(const GgufFile& file, const DecoderShape& shape) {
    return decoderWeights(file.tensors, shape, DecoderNaming::Gguf, !file.tensors.has("output.weight"));
}

std::vector<std::string> ggufModelsIn(const ModelFiles& files) {
    std::vector<std::string> names = files.matching(ggufPattern);
    std::erase_if(names, isGgufForPictures);
    return names;
}

}  // namespace

bool holdsGguf(const ModelFiles& files) {
    if (!files.chosen().empty()) return files.chosen().ends_with(".gguf");
    return !ggufModelsIn(files).empty() && files.matching(R"(.*\.(safetensors|bin|npz|pt|nemo))").empty();
}

Checkpoint openGguf(ModelFiles& files) {
    const std::vector<std::string> names =
        files.chosen().empty() ? ggufModelsIn(files) : std::vector{files.chosen()};
    if (names.size() > 1)
        throw FileError(files.folder(), "has both {} and {}; name the file that you mean", names[0],
                        names[1]);
    const fs::path path = files.use(names.front());
    const GgufFile file = readGguf(Storage::ofFile(path));
    const DecoderShape shape = ggufShape(file);
    Checkpoint checkpoint{.format = fmt::format("GGUF {}", shape.architecture.ggufName),
                          .licence = printable(file.metadata.get<std::string>("general.license", "")),
                          .spec = shape.spec};
    for (const auto& [name, source] : ggufWeights(file, shape))
        if (std::ranges::all_of(source.parts,
                                [](const StoredTensor& part) { return part.readFourBitRows != nullptr; }))
            checkpoint.spec.fourBitWeights.insert(name);
    ChatClues clues{file.metadata.get<std::string>("general.name", "") + " " + names.front(),
                    file.metadata.get<std::string>("tokenizer.chat_template", "")};
    for (const char* key : {"tokenizer.ggml.eos_token_id", "tokenizer.ggml.eot_token_id"})
        if (file.metadata.has(key)) clues.endTokens.push_back(file.metadata.get<double>(key));
    setChatPrompts(checkpoint, files, readGgufTokenizer(file.metadata), clues);
    checkpoint.openWeights = [path, shape] { return ggufWeights(readGguf(Storage::ofFile(path)), shape); };
    return checkpoint;
}

}  // namespace dragoman
