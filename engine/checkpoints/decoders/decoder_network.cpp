#include <fmt/ranges.h>
#include <re2/re2.h>

#include "engine/checkpoints/decoders/decoders.h"

namespace dragoman {
namespace {

constexpr std::array<DecoderArchitecture, 8> decoderArchitectures{
    {{"llama", "llama"},
     {"mistral", "llama"},
     {"qwen2", "qwen2", QkNorm::None, true},
     {"qwen3", "qwen3", QkNorm::BeforeRope},
     {"hunyuan_v1_dense", "hunyuan-dense", QkNorm::AfterRope},
     {"gemma2", "gemma2", QkNorm::None, false, 2},
     {"gemma3", "gemma3", QkNorm::BeforeRope, false, 6},
     {"gemma3_text", "gemma3", QkNorm::BeforeRope, false, 6}}};

/// Computed as its rows are read. The angles are rounded to float, as Transformers and llama.cpp round them.
StoredTensor ropeTable(const ModelSpec& spec, const RopeFrequencies& frequencies) {
    const int size = spec.decoder.headSize;
    const auto read = [size, frequencies](std::uint64_t at, std::span<std::byte> bytes) {
        std::vector<float> values(bytes.size() / sizeof(float));
        for (auto i = static_cast<Index>(at / sizeof(float)); float& value : values) {
            const Index position = i / size;
            const auto column = static_cast<int>(i++ % size);
            const float angle =
                static_cast<float>(position) * static_cast<float>(frequencies.of(column % (size / 2), size));
            value = column < size / 2 ? std::cos(angle) : std::sin(angle);
        }
        std::ranges::copy(std::as_bytes(std::span(values)), bytes.begin());
    };
    const std::vector<Index> shape{2 * spec.maxTokens, size};
    return StoredTensor::dense("the table of RoPE", {{}, shape[0] * shape[1] * sizeof(float), read},
                               ElementType::Float32, shape);
}

class DecoderBinder {
public:
    DecoderBinder(const TensorFile& file, const DecoderShape& shape, DecoderNaming naming)
        : file_(file), shape_(shape), spec_(shape.spec), isGguf_(naming == DecoderNaming::Gguf) {
        // Gemma 3 may have its text model beside one for pictures.
        for (const char* start : {"language_model.model.", "model.language_model."})
            if (file.has(std::string(start) + "norm.weight")) start_ = start;
    }

    WeightSources all(bool isTied) {
        const int vocabulary = spec_.decoder.vocabulary;
        const StoredTensor embedding =
            matrix(isGguf_ ? "token_embd.weight" : start_ + "embed_tokens.weight", vocabulary, spec_.width);
        sources_["decoder.embedding"] = {{embedding}};
        sources_["output.weight"] = {{isTied ? embedding
                                             : file_.first({isGguf_ ? "output.weight" : "lm_head.weight",
                                                            "language_model.lm_head.weight"})}};
        sources_["decoder.final_norm.weight"] = gain(isGguf_ ? "output_norm" : start_ + "norm", spec_.width);
        for (layer_ = 0; layer_ < spec_.decoder.layers; ++layer_) {
            addAttention(fmt::format("decoder.{}.self.", layer_));
            addFeedForward(fmt::format("decoder.{}.feed.", layer_));
        }
        file_.requireAllUsed([](const StoredTensor& tensor) {
            static const RE2 harmless(
                R"(vision_tower|multi_modal_projector|inv_freq$|lm_head\.weight$|^rope_freqs\.weight$)");
            return RE2::PartialMatch(tensor.name, harmless);
        });
        return std::move(sources_);
    }

private:
    std::string inLayer(const std::string& transformers, const std::string& gguf) const {
        return isGguf_ ? fmt::format("blk.{}.{}", layer_, gguf)
                       : fmt::format("{}layers.{}.{}", start_, layer_, transformers);
    }

    StoredTensor matrix(const std::string& name, Index rows, Index columns) const {
        const StoredTensor& tensor = file_.at(name);
        if (tensor.rows() != rows || tensor.columns() != columns)
            throw FileError(file_.path,
                            "does not match the model's configuration: {} is {} x {}, not {} x {}", name,
                            tensor.rows(), tensor.columns(), rows, columns);
        return tensor;
    }

    /// Transformers stores Gemma's gains less one.
    WeightSource gain(const std::string& module, Index size) const {
        const StoredTensor stored = matrix(module + ".weight", size, 1);
        if (isGguf_ || !shape_.architecture.isGemma()) return {{stored}};
        std::vector<float> values(size);
        stored.readRows(0, values);
        for (float& value : values) value += 1;
        return {{StoredTensor::computed(stored.name, 1, std::move(values))}};
    }

    void addAttention(const std::string& own) {
        const StackSpec& stack = spec_.decoder;
        const auto part = [&](const std::string& letter, const char* kind, Index columns) {
            return matrix(inLayer("self_attn." + letter + "_proj.", "attn_" + letter + ".") + kind,
                          letter == "q" ? stack.attentionWidth() : stack.kvWidth(), columns);
        };
        sources_[own + "norm.weight"] = gain(inLayer("input_layernorm", "attn_norm"), spec_.width);
        sources_[own + "input.weight"] = {
            {part("q", "weight", spec_.width), part("k", "weight", spec_.width)}, 1, true};
        sources_[own + "values.weight"] = {{part("v", "weight", spec_.width)}};
        sources_[own + "output.weight"] = {{matrix(inLayer("self_attn.o_proj", "attn_output") + ".weight",
                                                   spec_.width, stack.attentionWidth())}};
        if (spec_.hasQkvBiases) {
            sources_[own + "input.bias"] = {{part("q", "bias", 1), part("k", "bias", 1)}, 1, true};
            sources_[own + "values.bias"] = {{part("v", "bias", 1)}};
        }
        if (spec_.normalizesOutputs)
            sources_[own + "output_norm.weight"] =
                gain(inLayer("post_attention_layernorm", "post_attention_norm"), spec_.width);
        if (spec_.qkNorm == QkNorm::None) return;
        const bool isHunyuan = spec_.qkNorm == QkNorm::AfterRope;
        sources_[own + "query_norm.weight"] =
            gain(inLayer(isHunyuan ? "self_attn.query_layernorm" : "self_attn.q_norm", "attn_q_norm"),
                 stack.headSize);
        sources_[own + "key_norm.weight"] =
            gain(inLayer(isHunyuan ? "self_attn.key_layernorm" : "self_attn.k_norm", "attn_k_norm"),
                 stack.headSize);
    }

    void addFeedForward(const std::string& own) {
        const auto part = [&](const std::string& name, Index rows, Index columns) {
            return WeightSource{
                {matrix(inLayer("mlp." + name + "_proj", "ffn_" + name) + ".weight", rows, columns)}};
        };
        const int inner = spec_.decoder.feedForward;
        sources_[own + "norm.weight"] =
            gain(inLayer(spec_.normalizesOutputs ? "pre_feedforward_layernorm" : "post_attention_layernorm",
                         "ffn_norm"),
                 spec_.width);
        sources_[own + "input.weight"] = part("gate", inner, spec_.width);
        sources_[own + "gated.weight"] = part("up", inner, spec_.width);
        sources_[own + "output.weight"] = part("down", spec_.width, inner);
        if (spec_.normalizesOutputs)
            sources_[own + "output_norm.weight"] =
                gain(inLayer("post_feedforward_layernorm", "post_ffw_norm"), spec_.width);
    }

    const TensorFile& file_;
    const DecoderShape& shape_;
    const ModelSpec& spec_;
    bool isGguf_;
    std::string start_ = "model.";
    int layer_ = 0;
    WeightSources sources_;
};

}  // namespace

const DecoderArchitecture* decoderArchitecture(std::string_view name) {
    const auto* found = std::ranges::find_if(decoderArchitectures, [&](const DecoderArchitecture& each) {
        return each.name == name || each.ggufName == name;
    });
    return found == decoderArchitectures.end() ? nullptr : found;
}

std::string decoderArchitecturesInWords() {
    std::vector<std::string_view> names;
    std::ranges::transform(decoderArchitectures, std::back_inserter(names), &DecoderArchitecture::name);
    return fmt::to_string(fmt::join(names, ", "));
}

double RopeFrequencies::of(int pair, int headSize) const {
    return std::pow(base, -2.0 * pair / headSize) / factor / (divisors.empty() ? 1 : divisors.at(pair));
}

void DecoderShape::complete(const fs::path& origin) {
    constexpr int maxHeadSize = 1024;
    StackSpec& stack = spec.decoder;
    spec.isDecoderOnly = spec.normalizesStacks = spec.gatedFeedForward = true;
    spec.encoder.vocabulary = stack.vocabulary;
    spec.normKind = NormKind::RootMeanSquare;
    spec.normPlacement = NormPlacement::BeforeSublayer;
    spec.qkNorm = architecture.qkNorm;
    spec.hasQkvBiases = architecture.hasQkvBiases;
    spec.normalizesOutputs = architecture.isGemma();
    if (architecture.isGemma()) spec.embeddingScale = std::sqrt(static_cast<float>(spec.width));
    // The answer needs as much room again.
    spec.maxTokens = std::min(contextLength / 2, maxPromptTokens);
    if (spec.window == 0) spec.windowedLayers.clear();
    spec.requireSound(origin);
    if (stack.heads % kvHeads != 0 || stack.headSize % 2 != 0 || stack.headSize > maxHeadSize)
        throw FileError(origin, "cannot have {} heads of size {} with {} for keys", stack.heads,
                        stack.headSize, kvHeads);
    stack.groupSize = stack.heads / kvHeads;
}

WeightSources decoderWeights(const TensorFile& file, const DecoderShape& shape, DecoderNaming naming,
                             bool isTied) {
    WeightSources sources = DecoderBinder(file, shape, naming).all(isTied);
    sources["decoder.rope"] = {{ropeTable(shape.spec, shape.rope)}};
    sources["decoder.window_rope"] = {{ropeTable(shape.spec, shape.windowRope)}};
    return sources;
}

}  // namespace dragoman
