#include "engine/network/weights.h"

#include "kernels/packing.h"

namespace dragoman {
namespace {

class Binder {
public:
    Binder(const ModelSpec& spec, Precision precision, const WeightResolver& resolve)
        : spec_(spec), precision_(precision), resolve_(resolve) {}

    Tensor table(const std::string& name, Index rows) const {
        return resolve_(name, {formatOf(name, Format::Int8Rows), rows, spec_.width});
    }

    Projection projection(const std::string& name, Index outputs, Index inputs) const {
        return {resolve_(name + ".weight", {formatOf(name + ".weight", Format::Int8Panels), outputs, inputs}),
                bias(name, outputs)};
    }

    Stack stack(const std::string& name, const StackSpec& shape, bool hasCrossAttention) const {
        Stack result{.embedding = table(name + ".embedding", shape.vocabulary)};
        if (spec_.hasPositionTable)
            result.positions = floats(name + ".positions", spec_.maxTokens, spec_.width);
        if (spec_.distanceReach > 0)
            result.distanceBias = floats(name + ".distance_bias", shape.heads, 2 * spec_.distanceReach + 1);
        if (spec_.isDecoderOnly) result.rope = floats(name + ".rope", 2 * spec_.maxTokens, shape.headSize);
        if (!spec_.windowedLayers.empty())
            result.windowRope = floats(name + ".window_rope", 2 * spec_.maxTokens, shape.headSize);
        if (spec_.normalizesEmbeddings) result.embeddingNorm = norm(name + ".embedding_norm");
        for (int i = 0; i < shape.layers; ++i)
            result.layers.push_back(layer(name + "." + std::to_string(i), shape, hasCrossAttention));
        if (spec_.normalizesStacks) result.finalNorm = norm(name + ".final_norm");
        return result;
    }

private:
    Format formatOf(const std::string& name, Format int8) const {
        if (spec_.isDecoderOnly)
            int8 = spec_.fourBitWeights.contains(name) ? Format::Blocks4 : Format::Blocks8;
        return precision_ == Precision::Int8      ? int8
               : precision_ == Precision::Float16 ? Format::Float16
                                                  : Format::Float32;
    }

    Tensor floats(const std::string& name, Index rows, Index columns = 1) const {
        return resolve_(name, {Format::Float32, rows, columns});
    }

    Tensor bias(const std::string& name, Index size) const {
        return spec_.hasBiases ? floats(name + ".bias", size) : Tensor{};
    }

    Norm norm(const std::string& name, Index size) const {
        return {spec_.normKind, spec_.normEpsilon, floats(name + ".weight", size), bias(name, size)};
    }

    Norm norm(const std::string& name) const { return norm(name, spec_.width); }

    Sublayer sublayer(const std::string& name, Index inputWidth, Index innerWidth) const {
        return {.norm = norm(name + ".norm"),
                .input = projection(name + ".input", inputWidth, spec_.width),
                .output = projection(name + ".output", spec_.width, innerWidth),
                .outputNorm = spec_.normalizesOutputs ? norm(name + ".output_norm") : Norm()};
    }

    Sublayer rotaryAttention(const std::string& name, const StackSpec& shape) const {
        const Index queriesAndKeys = shape.attentionWidth() + shape.kvWidth();
        Sublayer result = sublayer(name, queriesAndKeys, shape.attentionWidth());
        result.values = projection(name + ".values", shape.kvWidth(), spec_.width);
        if (spec_.hasQkvBiases) {
            result.input.bias = floats(name + ".input.bias", queriesAndKeys);
            result.values.bias = floats(name + ".values.bias", shape.kvWidth());
        }
        if (spec_.qkNorm != QkNorm::None) {
            result.queryNorm = norm(name + ".query_norm", shape.headSize);
            result.keyNorm = norm(name + ".key_norm", shape.headSize);
        }
        return result;
    }

    Sublayer selfAttention(const std::string& name, const StackSpec& shape) const {
        if (spec_.isDecoderOnly) return rotaryAttention(name, shape);
        Sublayer result = sublayer(name, 3 * shape.attentionWidth(), shape.attentionWidth());
        if (const Index distances = 2 * spec_.vectorReach + 1; distances > 1)
            result.distanceVectors = {floats(name + ".distance_keys", distances, shape.headSize),
                                      floats(name + ".distance_values", distances, shape.headSize)};
        return result;
    }

    Sublayer recurrentUnit(const std::string& name) const {
        return {.norm = norm(name + ".norm"),
                .input = projection(name + ".input", 2 * spec_.width, spec_.width)};
    }

    Layer layer(const std::string& name, const StackSpec& shape, bool hasCrossAttention) const {
        const Index inner = shape.attentionWidth();
        const bool recurs = hasCrossAttention && spec_.decoderMemory == DecoderMemory::Recurrent;
        Layer result{.self = recurs ? recurrentUnit(name + ".self") : selfAttention(name + ".self", shape)};
        if (hasCrossAttention) {
            result.cross = sublayer(name + ".cross", inner, inner);
            result.cross.crossKv = projection(name + ".cross.memory", 2 * inner, spec_.width);
        }
        result.feedForward = sublayer(name + ".feed", shape.feedForward, shape.feedForward);
        if (spec_.gatedFeedForward)
            result.feedForward.upProjection =
                projection(name + ".feed.gated", shape.feedForward, spec_.width);
        return result;
    }

    const ModelSpec& spec_;
    Precision precision_;
    const WeightResolver& resolve_;
};

}  // namespace

Weights bindWeights(const ModelSpec& spec, Precision precision, const WeightResolver& resolve) {
    const Binder binder(spec, precision, resolve);
    if (spec.isDecoderOnly)
        return {.spec = spec,
                .precision = precision,
                .decoder = binder.stack("decoder", spec.decoder, false),
                .output = binder.projection("output", spec.decoder.vocabulary, spec.width)};
    return {.spec = spec,
            .precision = precision,
            .encoder = binder.stack("encoder", spec.encoder, false),
            .decoder = binder.stack("decoder", spec.decoder, true),
            .output = binder.projection("output", spec.decoder.vocabulary, spec.width),
            .outputRows = binder.table("output.weight", spec.decoder.vocabulary)};
}

std::uint64_t memoryFor(const ModelSpec& spec, Precision precision) {
    std::uint64_t bytes = 0;
    bindWeights(spec, precision, [&](const std::string& name, const Layout& layout) {
        // Tables are mostly tied, and only the rows that are looked up are ever read.
        if (layout.format != Format::Int8Rows && !name.ends_with(".embedding")) bytes += byteSize(layout);
        return Tensor{};
    });
    const Layout output{precision == Precision::Float16 ? Format::Float16 : Format::Float32,
                        spec.decoder.vocabulary, spec.width};
    return precision == Precision::Int8 || spec.isDecoderOnly ? bytes : bytes - byteSize(output);
}

}  // namespace dragoman
