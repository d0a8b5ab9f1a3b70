#include "tests/support/tiny_model.h"

#include <random>

#include "engine/support/json_file.h"
#include "kernels/half.h"
#include "platform/files.h"
#include "tests/support/tiny_decoder.h"

namespace dragoman::testing {
namespace {

constexpr int layers = 2;
constexpr int heads = 4;

template <class T>
std::string rawBytes(T value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

bool isMultilingual(const TinyModel& model) {
    return model.family >= Family::M2m;
}

/// With room for the tags, and for the tokens that stand around them.
int vocabularyOf(const TinyModel& model) {
    return model.pieces + (model.family == Family::M2m     ? 109
                           : model.family == Family::Nllb  ? 204
                           : model.family == Family::Mbart ? 54
                                                           : 0);
}

/// The three control pieces in T5's or fairseq's order, then single characters, then ever longer runs of
/// letters.
std::vector<std::string> piecesOf(const TinyModel& model) {
    std::vector<std::string> pieces{"<pad>", "</s>", "<unk>", "\u2581"};
    if (isMultilingual(model)) pieces = {"<unk>", "<s>", "</s>", "\u2581"};
    for (char each = '!'; each <= '~'; ++each) pieces.emplace_back(1, each);
    for (int number = 0; std::ssize(pieces) < model.pieces; ++number) {
        std::string& piece = pieces.emplace_back("\u2581");
        for (int rest = number + 1; rest > 0; rest = (rest - 1) / 26)
            piece += static_cast<char>('a' + (rest - 1) % 26);
    }
    return pieces;
}

/// A SentencePiece model is a protocol buffer: a list of spellings, each with a score and a kind.
std::string pieceModelOf(const std::vector<std::string>& pieces) {
    const auto field = [](char tag, const std::string& body) {
        return std::string{tag, static_cast<char>(body.size())} + body;
    };
    std::string bytes;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const char kind = pieces[i] == "<unk>" ? '\2' : i < 3 ? '\3' : '\1';
        bytes += field('\x0A', field('\x0A', pieces[i]) + '\x15' +
                                   rawBytes(-1 - 0.001F * static_cast<float>(i)) + '\x18' + kind);
    }
    return bytes;
}

class TensorMaker {
public:
    /// Uniform within `spread` of `mean`, in steps coarse enough for 16 bits.
    void add(const std::string& name, std::vector<int> shape, float spread, float mean = 0) {
        std::vector<float> values(static_cast<std::size_t>(shape.front()) *
                                  (shape.size() > 1 ? shape.back() : 1));
        for (float& value : values)
            value = mean + spread * static_cast<float>(static_cast<int>(random_() % 65) - 32) / 32;
        tensors[name] = {std::move(shape), std::move(values)};
    }

    std::map<std::string, PlainTensor> tensors;

private:
    std::mt19937 random_{5};
};

void addMarianLayer(TensorMaker& maker, const std::string& stack, int layer, int width) {
    const std::string prefix = fmt::format("model.{}.layers.{}.", stack, layer);
    const auto add = [&](const std::string& name, int outputs, int inputs) {
        inputs > 0 ? maker.add(prefix + name + ".weight", {outputs, inputs}, 0.25F)
                   : maker.add(prefix + name + ".weight", {outputs}, 0.25F, 1);
        maker.add(prefix + name + ".bias", {outputs}, 0.125F);
    };
    for (const std::string attention : {"self_attn", "encoder_attn"}) {
        if (stack == "encoder" && attention == "encoder_attn") continue;
        for (const char* part : {".q_proj", ".k_proj", ".v_proj", ".out_proj"})
            add(attention + part, width, width);
        add(attention + "_layer_norm", width, 0);
    }
    add("fc1", 2 * width, width);
    add("fc2", width, 2 * width);
    add("final_layer_norm", width, 0);
}

void addT5Layer(TensorMaker& maker, const std::string& stack, int layer, const TinyModel& model) {
    const int width = model.width;
    const int last = stack == "encoder" ? 1 : 2;
    const auto name = [&](int sublayer, const std::string& part) {
        return fmt::format("{}.block.{}.layer.{}.{}.weight", stack, layer, sublayer, part);
    };
    for (int sublayer = 0; sublayer <= last; ++sublayer)
        maker.add(name(sublayer, "layer_norm"), {width}, 0.25F, 1);
    for (const std::string part : {"q", "k", "v", "o"}) {
        maker.add(name(0, "SelfAttention." + part), {width, width}, 0.25F);
        if (last == 2) maker.add(name(1, "EncDecAttention." + part), {width, width}, 0.25F);
    }
    if (layer == 0) maker.add(name(0, "SelfAttention.relative_attention_bias"), {32, heads}, 2);
    for (const std::string& part : model.family == Family::T5 ? std::vector<std::string>{"wi"}
                                                              : std::vector<std::string>{"wi_0", "wi_1"})
        maker.add(name(last, "DenseReluDense." + part), {2 * width, width}, 0.25F);
    maker.add(name(last, "DenseReluDense.wo"), {width, 2 * width}, 0.25F);
}

void addMultilingualParts(TensorMaker& maker, const std::string& stack, const TinyModel& model) {
    const auto addNorm = [&](const std::string& name) {
        maker.add(stack + name + ".weight", {model.width}, 0.25F, 1);
        maker.add(stack + name + ".bias", {model.width}, 0.125F);
    };
    addNorm(".layer_norm");
    if (model.family != Family::Mbart) return;
    addNorm(".layernorm_embedding");
    maker.add(stack + ".embed_positions.weight", {258, model.width}, 2);
}

/// A ReLU passes a factor through, so only the rounding of its output to bytes sees this.
void addOutlier(std::map<std::string, PlainTensor>& tensors, const TinyModel& model) {
    const std::string layer = "decoder.block.1.layer.2.DenseReluDense.";
    for (std::ptrdiff_t i = 0; i < model.width; ++i) {
        tensors[layer + "wi.weight"].values[i] *= model.outlier;
        tensors[layer + "wo.weight"].values[i * 2 * model.width] /= model.outlier;
    }
}

void writeMultilingualTokenizer(const fs::path& folder, const TinyModel& model,
                                const std::vector<std::string>& pieces) {
    writeFile(folder / "sentencepiece.bpe.model", pieceModelOf(pieces));
    const char* kind = model.family == Family::M2m    ? "M2M100Tokenizer"
                       : model.family == Family::Nllb ? "NllbTokenizer"
                                                      : "MBart50Tokenizer";
    Json settings{{"tokenizer_class", kind}};
    // Transformers would put it before the languages, where the published tokenizer does not have it.
    if (model.family == Family::Nllb) settings["mask_token"] = "<unk>";
    writeFile(folder / "tokenizer_config.json", settings.dump());
    if (model.family != Family::M2m) return;
    // In another order than SentencePiece's.
    Json vocabulary{{"<s>", 0}, {"<pad>", 1}, {"</s>", 2}, {"<unk>", 3}};
    for (std::size_t i = 3; i < pieces.size(); ++i) vocabulary[pieces[i]] = pieces.size() + 3 - i;
    writeFile(folder / "vocab.json", vocabulary.dump());
}

Json configOf(const TinyModel& model) {
    Json config{{"d_model", model.width},
                {"vocab_size", vocabularyOf(model)},
                {"pad_token_id", 0},
                {"eos_token_id", 1},
                {"decoder_start_token_id", 0}};
    if (model.family == Family::Marian || isMultilingual(model)) {
        config.update({{"model_type", "marian"},
                       {"activation_function", "swish"},
                       {"scale_embedding", true},
                       {"max_position_embeddings", 256}});
        for (const std::string stack : {"encoder", "decoder"})
            config.update({{stack + "_layers", layers},
                           {stack + "_attention_heads", heads},
                           {stack + "_ffn_dim", 2 * model.width}});
        if (isMultilingual(model))
            config.update({{"model_type", model.family == Family::Mbart ? "mbart" : "m2m_100"},
                           {"activation_function", "relu"},
                           {"pad_token_id", 1},
                           {"eos_token_id", 2},
                           {"decoder_start_token_id", 2}});
        return config;
    }
    config.update({{"model_type", "t5"},
                   {"num_layers", layers},
                   {"num_heads", heads},
                   {"d_kv", model.width / heads},
                   {"d_ff", 2 * model.width}});
    if (model.family == Family::GatedT5)
        config.update({{"feed_forward_proj", "gated-gelu"}, {"tie_word_embeddings", false}});
    config["task_specific_params"][fmt::format("translation_{}_to_{}", model.from, model.to)]["prefix"] =
        "go: ";
    return config;
}

}  // namespace

std::map<std::string, PlainTensor> tensorsOf(const TinyModel& model) {
    TensorMaker maker;
    const bool isMarian = model.family == Family::Marian || isMultilingual(model);
    maker.add(isMarian ? "model.shared.weight" : "shared.weight", {vocabularyOf(model), model.width}, 0.5F);
    if (model.family == Family::Marian || model.family == Family::Mbart)
        maker.add("final_logits_bias", {1, vocabularyOf(model)}, 1);
    if (model.family == Family::GatedT5) maker.add("lm_head.weight", {model.pieces, model.width}, 0.5F);
    for (const std::string stack : {"encoder", "decoder"}) {
        for (int layer = 0; layer < layers; ++layer)
            isMarian ? addMarianLayer(maker, stack, layer, model.width)
                     : addT5Layer(maker, stack, layer, model);
        if (!isMarian) maker.add(stack + ".final_layer_norm.weight", {model.width}, 0.25F, 1);
        if (isMultilingual(model)) addMultilingualParts(maker, "model." + stack, model);
    }
    if (model.outlier != 1) addOutlier(maker.tensors, model);
    for (auto& [name, tensor] : maker.tensors)
        if (name.starts_with("model.decoder") && name.ends_with("k_proj.bias"))
            for (float& value : tensor.values) value += model.keyBias;
    return maker.tensors;
}

std::string bytesOf(const PlainTensor& tensor, const std::string& type) {
    std::string bytes;
    const bool isHalf = type == "F16";
    const std::size_t dropped = type == "BF16" ? 2 : 0;
    for (const float value : tensor.values)
        bytes += isHalf ? rawBytes(floatToHalf(value)) : rawBytes(value).substr(dropped);
    return bytes;
}

std::string safetensorsOf(const std::map<std::string, PlainTensor>& tensors, const std::string& type) {
    Json header{{"__metadata__", {{"format", "pt"}}}};
    std::string data;
    for (const auto& [name, tensor] : tensors) {
        const std::size_t begin = data.size();
        data += bytesOf(tensor, type);
        header[name] = {{"dtype", type}, {"shape", tensor.shape}, {"data_offsets", {begin, data.size()}}};
    }
    return rawBytes<std::uint64_t>(header.dump().size()) + header.dump() + data;
}

void shardWeights(const fs::path& folder, const std::map<std::string, PlainTensor>& tensors) {
    std::map<std::string, std::map<std::string, PlainTensor>> shards;
    Json index;
    for (const auto& [name, tensor] : tensors) {
        const std::string shard =
            fmt::format("model-0000{}-of-00002.safetensors", 1 + index["weight_map"].size() % 2);
        shards[shard][name] = tensor;
        index["weight_map"][name] = shard;
    }
    for (const auto& [name, shard] : shards) writeFile(folder / name, safetensorsOf(shard, "F32"));
    writeFile(folder / "model.safetensors.index.json", index.dump());
}

fs::path writeModel(const fs::path& folder, const TinyModel& model) {
    if (model.family == Family::Gemma) return writeDecoder(folder);
    const std::vector<std::string> pieces = piecesOf(model);
    writeFile(folder / "config.json", configOf(model).dump());
    writeFile(folder / "model.safetensors", safetensorsOf(tensorsOf(model), "F32"));
    if (isMultilingual(model)) {
        writeMultilingualTokenizer(folder, model, pieces);
        return folder;
    }
    writeFile(folder / (model.family == Family::Marian ? "source.spm" : "spiece.model"),
              pieceModelOf(pieces));
    if (model.family != Family::Marian) return folder;
    Json vocabulary;
    for (std::size_t i = 0; i < pieces.size(); ++i) vocabulary[pieces[i]] = i;
    writeFile(folder / "target.spm", pieceModelOf(pieces));
    writeFile(folder / "vocab.json", vocabulary.dump());
    writeFile(folder / "tokenizer_config.json",
              Json{{"source_lang", model.from}, {"target_lang", model.to}}.dump());
    return folder;
}

}  // namespace dragoman::testing
