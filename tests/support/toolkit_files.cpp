#include "tests/support/toolkit_files.h"

#include <re2/re2.h>
#include <cmath>

#include "engine/checkpoints/position_tables.h"
#include "tests/support/fixtures.h"

namespace dragoman::testing {
namespace {

using namespace std::string_literals;

constexpr int tinyWidth = 32;

std::string lowBytes(std::uint64_t value, std::size_t bytes) {
    return {reinterpret_cast<const char*>(&value), bytes};
}

std::string pickledTensor(const std::string& name, const PlainTensor& tensor) {
    const Json strides = tensor.shape.size() == 2 ? Json{tensor.shape[1], 1} : Json{1};
    const auto tuple = [](const Json& items) {
        std::string pickle = "(";
        for (const Json& item : items) pickle += pickleOf(item);
        return pickle + "t";
    };
    return fmt::format("ctorch._utils\n_rebuild_tensor_v2\n(({}ctorch\nFloatStorage\n{}{}{}tQ{}{}{}\x89}}tR",
                       pickledText("storage"), pickledText(name), pickledText("cpu"),
                       pickleOf(tensor.values.size()), pickleOf(0), tuple(tensor.shape), tuple(strides));
}

Json namespaceOf(Json options) {
    options["class"] = "argparse\nNamespace";
    return options;
}

PlainTensor zerosOf(int count) {
    return {{count}, std::vector<float>(count)};
}

/// Without Transformers' prefix, and with the one table under the names of its three uses.
Training untied(Family family, const std::array<const char*, 3>& names) {
    Training training{.tensors = tensorsOf({family})};
    const PlainTensor table = training.tensors.extract("model.shared.weight").mapped();
    training.rename(R"(^model\.)", "");
    for (const char* name : names) training.tensors[name] = table;
    return training;
}

}  // namespace

std::string pickledText(const std::string& text) {
    return "X" + lowBytes(text.size(), 4) + text;
}

std::string pickleOf(const Json& value, const PlainTensors& tensors) {
    if (value.is_null()) return "N";
    if (value.is_boolean()) return value == true ? "\x88" : "\x89";
    if (value.is_number_integer()) return "J" + lowBytes(value.get<std::uint64_t>(), 4);
    if (value.is_number())
        return "G" + lowBytes(__builtin_bswap64(std::bit_cast<std::uint64_t>(value.get<double>())), 8);
    if (value.is_string()) return pickledText(value);
    if (value.contains("tensor")) return pickledTensor(value["tensor"], tensors.at(value["tensor"]));
    std::string items;
    for (const auto& [key, item] : value.items())
        if (key != "class") items += (value.is_object() ? pickledText(key) : "") + pickleOf(item, tensors);
    if (value.is_array()) return "](" + items + "e";
    return value.contains("class")
               ? fmt::format("c{}\n)\x81}}({}ub", value["class"].get<std::string>(), items)
               : "}(" + items + "u";
}

Json stateDictionaryOf(const PlainTensors& tensors) {
    Json dictionary;
    for (const auto& [name, tensor] : tensors) dictionary[name] = {{"tensor", name}};
    return dictionary;
}

std::string torchFileOf(const std::string& pickle, const PlainTensors& tensors) {
    Json keys = Json::array();
    std::string data;
    for (const auto& [name, tensor] : tensors) {
        keys.push_back(name);
        data += lowBytes(tensor.values.size(), 8) + bytesOf(tensor, "F32");
    }
    return "\x80\x02\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19."s + pickleOf(1001) + ".}." + pickle +
           "." + pickleOf(keys) + "." + data;
}

void Training::rename(const std::string& pattern, const std::string& replacement) {
    for (auto& [old, tensor] : std::exchange(tensors, {})) {
        std::string name = old;
        RE2::Replace(&name, pattern, replacement);
        tensors[name] = std::move(tensor);
    }
}

Training fairseqTraining() {
    Training training = untied(Family::M2m, {"encoder.embed_tokens.weight", "decoder.embed_tokens.weight",
                                             "decoder.output_projection.weight"});
    training.options = {
        {"arch", "transformer"}, {"source_lang", "en"}, {"target_lang", "de"}, {"max_source_positions", 256}};
    for (const std::string stack : {"encoder", "decoder"})
        training.options.update({{stack + "_attention_heads", 4}, {stack + "_normalize_before", true}});
    return training;
}

Training openNmtTraining() {
    Training training = untied(Family::M2m, {"encoder.table", "decoder.table", "generator.weight"});
    training.tensors["generator.bias"] = zerosOf(training.tensors["generator.weight"].shape[0]);
    PlainTensor positions{{usualPositions, tinyWidth},
                          std::vector<float>(std::size_t{usualPositions} * tinyWidth)};
    sinusoidTable({.width = tinyWidth, .maxTokens = usualPositions}, {.firstPosition = 2})
        .readRows(0, positions.values);
    for (const std::string stack : {"encoder", "decoder"})
        training.tensors[stack + ".embeddings.make_embedding.pe.pe"] = positions;
    for (const auto& [pattern, name] : {std::pair{"table", "embeddings.make_embedding.emb_luts.0.weight"},
                                        {R"(^(encoder.*)self_attn_layer_norm)", R"(\1layer_norm)"},
                                        {"self_attn_layer_norm", "layer_norm_1"},
                                        {"encoder_attn_layer_norm", "layer_norm_2"},
                                        {"final_layer_norm", "feed_forward.layer_norm"},
                                        {"fc", "feed_forward.w_"},
                                        {"encoder_attn", "context_attn"},
                                        {"q_proj", "linear_query"},
                                        {"k_proj", "linear_keys"},
                                        {"v_proj", "linear_values"},
                                        {"out_proj", "final_linear"},
                                        {"encoder.layers", "encoder.transformer"},
                                        {"decoder.layers", "decoder.transformer_layers"}})
        training.rename(pattern, name);
    training.options = {{"encoder_type", "transformer"},
                        {"decoder_type", "transformer"},
                        {"heads", 4},
                        {"position_encoding", true},
                        {"norm_eps", 1e-5}};
    return training;
}

Training nemoTraining() {
    Training training =
        untied(Family::Mbart, {"encoder.table", "decoder.table", "log_softmax.mlp.layer0.weight"});
    training.tensors["log_softmax.mlp.layer0.bias"] = {
        {training.tensors["encoder.table"].shape[0]},
        training.tensors.extract("final_logits_bias").mapped().values};
    for (const std::string stack : {"encoder", "decoder"}) {
        for (float& value : training.tensors[stack + ".table"].values) value *= std::sqrt(float{tinyWidth});
        PlainTensor& positions = training.tensors[stack + ".embed_positions.weight"];
        positions = {{positions.shape[0] - 2, tinyWidth},
                     {positions.values.begin() + std::ptrdiff_t{2} * tinyWidth, positions.values.end()}};
    }
    for (const auto& [pattern, name] : {std::pair{"table", "_embedding.token_embedding.weight"},
                                        {"embed_positions", "_embedding.position_embedding"},
                                        {R"(^(encoder.*)final_layer_norm)", R"(\1layer_norm_2)"},
                                        {"final_layer_norm", "layer_norm_3"},
                                        {R"(^(..coder)\.layer_norm)", R"(\1._\1.final_layer_norm)"},
                                        {"layernorm_embedding", "_embedding.layer_norm"},
                                        {"self_attn_layer_norm", "layer_norm_1"},
                                        {"encoder_attn_layer_norm", "layer_norm_2"},
                                        {"self_attn", "first_sub_layer"},
                                        {"encoder_attn", "second_sub_layer"},
                                        {R"(^(encoder.*)fc)", R"(\1second_sub_layer.fc)"},
                                        {R"(^(decoder.*)fc)", R"(\1third_sub_layer.fc)"},
                                        {"fc1", "dense_in"},
                                        {"fc2", "dense_out"},
                                        {"q_proj", "query_net"},
                                        {"k_proj", "key_net"},
                                        {"v_proj", "value_net"},
                                        {"out_proj", "out_projection"},
                                        {R"(^(..coder)\.layers)", R"(\1._\1.layers)"}})
        training.rename(pattern, name);
    const Json stack{{"hidden_size", tinyWidth}, {"inner_size", 2 * tinyWidth},
                     {"num_layers", 2},          {"num_attention_heads", 4},
                     {"pre_ln", true},           {"pre_ln_final_layer_norm", true},
                     {"mask_future", false},     {"max_sequence_length", 256}};
    const Json tokenizer{{"tokenizer_model", "nemo:1f_pieces.model"}};
    training.options = {{"target", "nemo.MTEncDecModel"},
                        {"src_language", "en"},
                        {"tgt_language", "de"},
                        {"encoder", stack},
                        {"decoder", stack},
                        {"encoder_tokenizer", tokenizer},
                        {"decoder_tokenizer", tokenizer}};
    return training;
}

std::vector<std::string> bpePieces(std::size_t count) {
    std::vector<std::string> pieces{"the", "is", "th@@", "@-@", "&quot;"};
    for (char each = '!'; each <= '~'; ++each) pieces.insert(pieces.end(), {{each}, each + "@@"s});
    while (pieces.size() < count) pieces.push_back(fmt::format("w{}", pieces.size()));
    return pieces;
}

fs::path writeFairseq(const fs::path& folder, const Training& training) {
    PlainTensors all = training.tensors;
    all["moments"] = zerosOf(100'000);
    const Json root{
        {"args", namespaceOf(training.options)},
        {"model", stateDictionaryOf(training.tensors)},
        {"last_optimizer_state", {{"class", "some.module\nOptimizer"}, {"state", {{"tensor", "moments"}}}}}};
    writeFile(folder / "checkpoint_best.pt", torchFileOf(pickleOf(root, all), all));
    std::string dictionary;
    for (const std::string& piece : bpePieces(305)) dictionary += piece + " 7\n";
    for (const char* name : {"dict.en.txt", "dict.de.txt"}) writeFile(folder / name, dictionary);
    writeFile(folder / "bpecodes", bpeCodes);
    return folder / "checkpoint_best.pt";
}

fs::path writeOpenNmt(const fs::path& folder, const Training& training) {
    std::vector<std::string> pieces = bpePieces(305);
    pieces.insert(pieces.begin(), {"<unk>", "<blank>", "</s>", "<s>"});
    const Json root{{"opt", namespaceOf(training.options)},
                    {"model", stateDictionaryOf(training.tensors)},
                    {"vocab", {{"src", pieces}, {"tgt", pieces}, {"decoder_start_token", "</s>"}}}};
    writeFile(folder / "news_step_7.pt", torchFileOf(pickleOf(root, training.tensors), training.tensors));
    writeFile(folder / "bpe.codes", bpeCodes);
    return folder / "news_step_7.pt";
}

fs::path writeNemo(const fs::path& folder, const Training& training) {
    // A space and the ASCII signs, then the space with each sign, and then with two.
    constexpr int signs = 94;
    constexpr int rules = 155;
    std::string model = fmt::format("{} {}\n9601 4\n", signs + 1, rules);
    for (int i = 0; i < signs; ++i) model += fmt::format("{} {}\n", '!' + i, 5 + i);
    for (int i = 0; i < rules; ++i)
        model += fmt::format("{} {} {}\n", i < signs ? 4 : 5 + i, i < signs ? 5 + i : 5 + 'h' - '!',
                             5 + signs + i);
    writeFile(folder / "inside/1f_pieces.model", model + "1 0 2 3\n");
    writeFile(folder / "inside/model_config.yaml", training.options.dump(1));
    writeFile(folder / "inside/model_weights.ckpt",
              torchFileOf(pickleOf(stateDictionaryOf(training.tensors), training.tensors), training.tensors));
    runIn(folder, "tar -cf model.nemo -C inside . && rm -r inside");
    return folder / "model.nemo";
}

}  // namespace dragoman::testing
