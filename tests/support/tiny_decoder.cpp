#include "tests/support/tiny_decoder.h"

#include <random>

#include "engine/text/unicode.h"
#include "kernels/half.h"
#include "tests/support/tiny_model.h"

namespace dragoman::testing {
namespace {

constexpr int decoderWidth = 64;
constexpr float weightStep = 1.0F / 32;
constexpr int controlTokens = 3;
constexpr const char* chatTemplate = "<|im_start|>user";
const std::vector<std::string> mergeRules{"t h", "Ġ th", "Ġth e", "Ċ Ċ", "Ã ©", "< |"};

/// The control tokens come last.
std::vector<std::string> decoderPieces() {
    std::vector<std::string> pieces;
    for (char32_t byte = 0, next = 256; byte < 256; ++byte)
        pieces.push_back(utf8Of((byte > 32 && byte < 127) || (byte > 160 && byte != 173) ? byte : next++));
    for (std::string rule : mergeRules) pieces.push_back(rule.erase(rule.find(' '), 1));
    pieces.insert(pieces.end(), {"<|im_start|>", "<|im_end|>", "<eos>"});
    return pieces;
}

struct NamedTensor {
    std::string name;
    std::string ggufName;
    PlainTensor tensor;
};

std::vector<NamedTensor> decoderTensors() {
    std::mt19937 random(4);
    std::vector<NamedTensor> all;
    const auto add = [&](const std::string& name, const std::string& ggufName,
                         const std::vector<int>& shape) {
        std::vector<float> values(shape[0] * (shape.size() > 1 ? shape[1] : 1));
        for (float& value : values) value = weightStep * (static_cast<float>(random() % 15) - 7);
        all.push_back({"model." + name + ".weight", ggufName + ".weight", {shape, values}});
    };
    add("embed_tokens", "token_embd", {static_cast<int>(decoderPieces().size()), decoderWidth});
    add("norm", "output_norm", {decoderWidth});
    using Entry = std::tuple<const char*, const char*, std::vector<int>>;
    for (const int layer : {0, 1})
        for (const auto& [name, ggufName, shape] :
             {Entry{"self_attn.q_proj", "attn_q", {96, decoderWidth}},
              {"self_attn.k_proj", "attn_k", {48, decoderWidth}},
              {"self_attn.v_proj", "attn_v", {48, decoderWidth}},
              {"self_attn.o_proj", "attn_output", {decoderWidth, 96}},
              {"self_attn.q_norm", "attn_q_norm", {24}},
              {"self_attn.k_norm", "attn_k_norm", {24}},
              {"mlp.gate_proj", "ffn_gate", {32, decoderWidth}},
              {"mlp.up_proj", "ffn_up", {32, decoderWidth}},
              {"mlp.down_proj", "ffn_down", {decoderWidth, 32}},
              {"input_layernorm", "attn_norm", {decoderWidth}},
              {"post_attention_layernorm", "post_attention_norm", {decoderWidth}},
              {"pre_feedforward_layernorm", "ffn_norm", {decoderWidth}},
              {"post_feedforward_layernorm", "post_ffw_norm", {decoderWidth}}})
            add(fmt::format("layers.{}.{}", layer, name), fmt::format("blk.{}.{}", layer, ggufName), shape);
    return all;
}

template <class T>
std::string rawBytes(T value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string ggufText(const std::string& text) {
    return rawBytes(std::uint64_t{text.size()}) + text;
}

/// Its type, then its bytes.
std::string ggufValue(const Json& value) {
    if (value.is_string()) return rawBytes(8) + ggufText(value);
    if (value.is_number_float()) return rawBytes(6) + rawBytes(value.get<float>());
    if (value.is_number()) return rawBytes(5) + rawBytes(value.get<int>());
    std::string bytes =
        rawBytes(9) + ggufValue(value[0]).substr(0, 4) + rawBytes(std::uint64_t{value.size()});
    for (const Json& item : value) bytes += ggufValue(item).substr(4);
    return bytes;
}

std::string ggufData(const PlainTensor& tensor) {
    std::string bytes;
    const auto levelAt = [&](std::size_t i) { return static_cast<int>(tensor.values[i] / weightStep) + 8; };
    for (std::size_t i = 0; i < tensor.values.size(); ++i) {
        if (tensor.shape.size() == 1) {
            bytes += rawBytes(tensor.values[i] + 1);
        } else if (i % 32 < 16) {
            if (i % 32 == 0) bytes += rawBytes(floatToHalf(weightStep));
            bytes += static_cast<char>(levelAt(i) + 16 * levelAt(i + 16));
        }
    }
    return bytes;
}

std::string alignedForGguf(const std::string& bytes) {
    return bytes + std::string((32 - bytes.size() % 32) % 32, '\0');
}

}  // namespace

fs::path writeDecoder(const fs::path& folder, const Json& config) {
    const std::vector<std::string> pieces = decoderPieces();
    Json whole{{"model_type", "gemma3_text"},
               {"hidden_size", decoderWidth},
               {"vocab_size", pieces.size()},
               {"num_hidden_layers", 2},
               {"num_attention_heads", 4},
               {"num_key_value_heads", 2},
               {"head_dim", 24},
               {"query_pre_attn_scalar", 24},
               {"intermediate_size", 32},
               {"sliding_window", 20},
               {"sliding_window_pattern", 2},
               {"final_logit_softcapping", 8},
               {"max_position_embeddings", 1024},
               {"eos_token_id", pieces.size() - 1}};
    whole.update(config);
    writeFile(folder / "config.json", whole.dump());
    std::map<std::string, PlainTensor> tensors;
    for (const NamedTensor& each : decoderTensors()) tensors[each.name] = each.tensor;
    writeFile(folder / "model.safetensors", safetensorsOf(tensors, "F32"));
    Json tokenizer{{"pre_tokenizer", {{"type", "ByteLevel"}}}, {"model", {{"merges", mergeRules}}}};
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        tokenizer["model"]["vocab"][pieces[i]] = i;
        if (i + controlTokens >= pieces.size())
            tokenizer["added_tokens"].push_back({{"id", i}, {"content", pieces[i]}, {"special", true}});
    }
    writeFile(folder / "tokenizer.json", tokenizer.dump());
    writeFile(folder / "chat_template.jinja", chatTemplate);
    return folder;
}

fs::path writeDecoderAsGguf(const fs::path& file, const Json& metadata) {
    const std::vector<std::string> pieces = decoderPieces();
    std::vector<int> types(pieces.size() - controlTokens, 1);
    types.resize(pieces.size(), 3);
    Json header{{"general.architecture", "gemma3"},
                {"gemma3.embedding_length", decoderWidth},
                {"gemma3.block_count", 2},
                {"gemma3.attention.head_count", 4},
                {"gemma3.attention.head_count_kv", 2},
                {"gemma3.attention.key_length", 24},
                {"gemma3.feed_forward_length", 32},
                {"gemma3.context_length", 1024},
                {"gemma3.rope.freq_base", 1e6},
                {"gemma3.attention.layer_norm_rms_epsilon", 1e-6},
                {"gemma3.attention.sliding_window", 20},
                {"gemma3.attention.sliding_window_pattern", 2},
                {"gemma3.final_logit_softcapping", 8.0},
                {"tokenizer.ggml.model", "gpt2"},
                {"tokenizer.ggml.pre", "gpt-2"},
                {"tokenizer.ggml.tokens", pieces},
                {"tokenizer.ggml.token_type", types},
                {"tokenizer.ggml.merges", mergeRules},
                {"tokenizer.ggml.eos_token_id", pieces.size() - 1},
                {"tokenizer.chat_template", chatTemplate}};
    header.update(metadata);
    const std::vector<NamedTensor> tensors = decoderTensors();
    std::string bytes = "GGUF" + rawBytes(3) + rawBytes(std::uint64_t{tensors.size()}) +
                        rawBytes(std::uint64_t{header.size()});
    for (const auto& [key, value] : header.items()) bytes += ggufText(key) + ggufValue(value);
    std::string data;
    for (const auto& [name, ggufName, tensor] : tensors) {
        bytes += ggufText(ggufName) + rawBytes(static_cast<int>(tensor.shape.size()));
        for (std::size_t i = tensor.shape.size(); i-- > 0;) bytes += rawBytes(std::int64_t{tensor.shape[i]});
        bytes += rawBytes(tensor.shape.size() == 1 ? 0 : 2) + rawBytes(std::uint64_t{data.size()});
        data += alignedForGguf(ggufData(tensor));
    }
    writeFile(file, alignedForGguf(bytes) + data);
    return file;
}

}  // namespace dragoman::testing
