#include "engine/network/network.h"

#include <algorithm>
#include <cmath>

#include "kernels/packing.h"

namespace dragoman {
namespace {

Tensor withColumns(Tensor tensor, Index columns) {
    tensor.columns = columns;
    return tensor;
}

Index sizeOf(const Projection& projection) {
    return projection.weights.rows * projection.weights.columns;
}

Index innerWidthOf(const ModelSpec& spec) {
    return std::max(spec.encoder.attentionWidth(), spec.decoder.attentionWidth());
}

Index maxWidthOf(const ModelSpec& spec) {
    return std::max<Index>({3 * innerWidthOf(spec), spec.encoder.feedForward, spec.decoder.feedForward});
}

/// Attention only averages values of the cache, so Float16 weights can take its output as it is.
Layout attendedOf(const Weights& weights, Index rows) {
    return {weights.precision == Precision::Float16 ? Format::Float16 : Format::Float32, rows,
            innerWidthOf(weights.spec)};
}

Layout encoderCacheOf(const Weights& weights, Index rows) {
    return {weights.precision == Precision::Float32 ? Format::Float32 : Format::Float16, rows,
            2 * weights.spec.encoder.attentionWidth()};
}

Layout decoderCacheOf(const Weights& weights, Index slots) {
    return {weights.hasInt8KvCache ? Format::Int8 : encoderCacheOf(weights, slots).format, slots,
            2 * weights.spec.decoder.kvWidth()};
}

Layout cacheScalesOf(const Weights& weights, Index slots) {
    return {Format::Float32, slots, weights.hasInt8KvCache ? 2 * weights.spec.decoder.heads : 0};
}

}  // namespace

Network::Network(const Weights& weights, Backend& backend, Index rows, Index slots)
    : weights_(weights), backend_(backend), arrays_(backend) {
    const StackSpec& decoder = spec().decoder;
    backend.reserve({rows, std::max<Index>(maxWidthOf(spec()), spec().width), decoder.vocabulary});
    state_ = backend.allocate({Format::Float32, rows, spec().width});
    wide_ = backend.allocate({Format::Float32, rows, maxWidthOf(spec())});
    narrow_ = backend.allocate(attendedOf(weights, rows));
    memory_ = withColumns(wide_, 2 * decoder.attentionWidth());
    if (spec().normalizesOutputs) outputs_ = backend.allocate(state_);
    encoderSpace_ = workspaceFor(spec().encoder);
    decoderSpace_ = workspaceFor(decoder);
    planes_ = arrays_.make<int>(Index{decoder.layers} * decoder.heads);

    encoderCache_ = {backend.allocate(encoderCacheOf(weights, rows))};
    const Layout scales = cacheScalesOf(weights, slots);
    for (int layer = 0; layer < decoder.layers; ++layer) {
        kvCache_.push_back({backend.allocate(decoderCacheOf(weights, slots)),
                            scales.columns > 0 ? backend.allocate(scales) : Tensor{}});
        if (spec().decoderMemory == DecoderMemory::Recurrent)
            cells_.push_back(backend.allocate({Format::Float32, slots, spec().width}));
    }
}

Index Network::rowBytes(const Weights& weights) {
    const ModelSpec& spec = weights.spec;
    return byteSize({Format::Float32, 1, spec.width + maxWidthOf(spec)}) + byteSize(attendedOf(weights, 1)) +
           byteSize(encoderCacheOf(weights, 1));
}

Index Network::slotBytes(const Weights& weights) {
    const ModelSpec& spec = weights.spec;
    const Index cell = spec.decoderMemory == DecoderMemory::Recurrent ? spec.width : 0;
    return spec.decoder.layers * (byteSize(decoderCacheOf(weights, 1)) + byteSize(cacheScalesOf(weights, 1)) +
                                  byteSize({Format::Float32, 1, cell}));
}

Network::Workspace Network::workspaceFor(const StackSpec& shape) const {
    const Index inner = shape.attentionWidth();
    return {shape, withColumns(wide_, inner + 2 * shape.kvWidth()), withColumns(wide_, inner),
            withColumns(narrow_, inner), withColumns(wide_, shape.feedForward)};
}

void Network::watch(std::span<const int> heads) {
    std::vector<int> planes(planes_.size(), -1);
    for (std::size_t i = 0; i < heads.size(); ++i) planes.at(heads[i]) = static_cast<int>(i);
    upload(backend_, planes, planes_);
}

bool Network::encode(const Rows& rows, DeviceSpan<RecordUnit> records, int layer) {
    clock_.charge(Stage::Search);
    decoding_ = false;
    if (spec().isDecoderOnly) return prefill(rows, records, layer);
    const Stack& stack = weights_.encoder;
    if (layer == 0) embed(stack, rows);
    selfAttend(stack, stack.layers[layer].self, encoderSpace_, rows, rows.slots, encoderCache_);
    feedForward(stack.layers[layer].feedForward, encoderSpace_, rows.size());
    if (layer + 1 < std::ssize(stack.layers)) return false;
    normalize(stack.finalNorm, rows.size());
    for (std::size_t i = 0; i < kvCache_.size(); ++i) {
        linear({.input = state_,
                .rows = rows.size(),
                .projection = weights_.decoder.layers[i].cross.crossKv,
                .output = memory_,
                .isTemporary = true});
        backend_.writeKvCache({memory_, 0, rows.linkedSlots, kvCache_[i].entries, kvCache_[i].scalesIfAny()});
    }
    return true;
}

bool Network::prefill(const Rows& rows, DeviceSpan<RecordUnit> records, int layer) {
    if (layer == 0) embed(weights_.decoder, rows);
    projectRotary(layer, rows);
    // These rows predict nothing, so only their keys and values are wanted.
    if (layer + 1 == spec().decoder.layers) return true;
    attendRotary(layer, rows, records);
    feedForward(weights_.decoder.layers[layer].feedForward, decoderSpace_, rows.size());
    return false;
}

void Network::decode(const Rows& rows, DeviceSpan<RecordUnit> records, const Predictions& wanted) {
    clock_.charge(Stage::Search);
    decoding_ = true;
    const Stack& stack = weights_.decoder;
    embed(stack, rows);
    for (int i = 0; i < spec().decoder.layers; ++i) {
        if (spec().isDecoderOnly) {
            projectRotary(i, rows);
            attendRotary(i, rows, records);
        } else {
            cells_.empty()
                ? selfAttend(stack, stack.layers[i].self, decoderSpace_, rows, records, kvCache_[i])
                : recur(i, rows);
            crossAttend(i, rows, records);
        }
        feedForward(stack.layers[i].feedForward, decoderSpace_, rows.size());
    }
    normalize(stack.finalNorm, rows.size());
    const LowRankShortlist* lowRank = wanted.lowRank;
    backend_.predict({state_, weights_.output, lowRank, rows.constraints, wanted.best, wanted.results,
                      &weights_.outputRows, spec().logitCap});
    const Index perRow = shortlisted_ > 0 ? shortlisted_ * spec().width
                         : lowRank
                             ? sizeOf(lowRank->reduce) + sizeOf(lowRank->expand) +
                                   Index{lowRank->exactHead} * (spec().width - lowRank->reduce.weights.rows)
                             : sizeOf(weights_.output);
    clock_.charge(Stage::OutputLayer, static_cast<double>(rows.size() * perRow));
}

void Network::linear(const LinearOp& op) {
    backend_.linear(op);
    clock_.charge(decoding_ ? Stage::DecoderProducts : Stage::EncoderProducts,
                  static_cast<double>(op.rows * sizeOf(op.projection)));
}

void Network::attend(AttendOp op, const KvCache& cache) {
    op.scales = cache.scalesIfAny();
    op.isEncoder = !decoding_ && !spec().isDecoderOnly;
    op.longest = spec().maxTokens;
    backend_.attend(op);
    clock_.charge(decoding_ ? Stage::DecoderAttention : Stage::EncoderAttention);
}

void Network::embed(const Stack& stack, const Rows& rows) {
    backend_.embed(
        {stack.embedding, rows.tokens, spec().embeddingScale, stack.positions, rows.positions, state_});
    normalize(stack.embeddingNorm, rows.size());
}

void Network::selfAttend(const Stack& stack, const Sublayer& weights, const Workspace& space,
                         const Rows& rows, DeviceSpan<const KvSlot> keys, const KvCache& cache) {
    linear({.input = state_,
            .rows = rows.size(),
            .norm = normBefore(weights),
            .projection = weights.input,
            .output = space.projected});
    backend_.writeKvCache(
        {space.projected, space.shape.attentionWidth(), rows.slots, cache.entries, cache.scalesIfAny()});
    attend({space.projected, rows.selfKeys, keys, cache.entries, space.shape.heads, space.shape.headSize,
            attentionScale(space.shape), stack.distanceBias, rows.positions, space.attended, nullptr,
            weights.distanceVectors.keys ? &weights.distanceVectors : nullptr},
           cache);
    addToState(weights, space.attended, rows.size());
}

void Network::projectRotary(int layer, const Rows& rows) {
    const Stack& stack = weights_.decoder;
    const Sublayer& weights = stack.layers[layer].self;
    const StackSpec& shape = spec().decoder;
    const Tensor& projected = decoderSpace_.projected;
    linear({.input = state_,
            .rows = rows.size(),
            .norm = &weights.norm,
            .projection = weights.input,
            .output = projected});
    linear({.input = state_,
            .rows = rows.size(),
            .norm = &weights.norm,
            .projection = weights.values,
            .output = projected,
            .firstColumn = weights.input.weights.rows});
    backend_.rotate({projected, rows.positions, shape.heads, shape.heads / shape.groupSize,
                     spec().windowedLayers.contains(layer) ? stack.windowRope : stack.rope,
                     spec().ropePairsNeighbours, weights.queryNorm, weights.keyNorm,
                     spec().qkNorm == QkNorm::BeforeRope});
    backend_.writeKvCache({projected, shape.attentionWidth(), rows.slots, kvCache_[layer].entries});
}

void Network::attendRotary(int layer, const Rows& rows, DeviceSpan<RecordUnit> records) {
    const Workspace& space = decoderSpace_;
    AttentionRecord record = recordOf(layer, rows, records);
    record.keys = rows.sourceKeys;
    const Tensor noBias;
    attend({.queries = space.projected,
            .keys = rows.selfKeys,
            .slots = records,
            .cache = kvCache_[layer].entries,
            .heads = space.shape.heads,
            .headSize = space.shape.headSize,
            .scale = spec().attentionScale,
            .distanceBias = noBias,
            .output = space.attended,
            .record = &record,
            .groupSize = space.shape.groupSize,
            .window = spec().windowedLayers.contains(layer) ? spec().window : 0,
            .softCap = spec().attentionCap},
           kvCache_[layer]);
    addToState(weights_.decoder.layers[layer].self, space.attended, rows.size());
}

AttentionRecord Network::recordOf(std::size_t layer, const Rows& rows, DeviceSpan<RecordUnit> records) const {
    const int heads = spec().decoder.heads;
    return {planes_.subspan(layer * heads, heads),
            rows.attentionStarts,
            {reinterpret_cast<float*>(records.data()), records.size()}};
}

void Network::recur(std::size_t layer, const Rows& rows) {
    const Sublayer& weights = weights_.decoder.layers[layer].self;
    linear({.input = state_,
            .rows = rows.size(),
            .norm = normBefore(weights),
            .projection = weights.input,
            .output = memory_});
    backend_.recur({memory_, rows.linkedSlots, rows.slots, cells_[layer], state_});
    if (spec().normPlacement == NormPlacement::AfterResidual) normalize(weights.norm, rows.size());
    clock_.charge(Stage::DecoderAttention);
}

void Network::crossAttend(std::size_t layer, const Rows& rows, DeviceSpan<RecordUnit> records) {
    const Sublayer& weights = weights_.decoder.layers[layer].cross;
    const Workspace& space = decoderSpace_;
    const AttentionRecord record = recordOf(layer, rows, records);
    linear({.input = state_,
            .rows = rows.size(),
            .norm = normBefore(weights),
            .projection = weights.input,
            .output = space.queries});
    attend({space.queries,
            rows.sourceKeys,
            records,
            kvCache_[layer].entries,
            space.shape.heads,
            space.shape.headSize,
            attentionScale(space.shape),
            Tensor{},
            {},
            space.attended,
            &record},
           kvCache_[layer]);
    addToState(weights, space.attended, rows.size());
}

void Network::feedForward(const Sublayer& weights, const Workspace& space, Index rows) {
    const Norm* norm = normBefore(weights);
    const bool isGated = spec().gatedFeedForward;
    linear({state_, rows, norm, weights.input, spec().activation, Combine::Assign, space.hidden, !isGated});
    if (isGated)
        linear({state_, rows, norm, weights.upProjection, Activation::None, Combine::Multiply, space.hidden,
                true});
    addToState(weights, space.hidden, rows);
}

void Network::normalize(const Norm& norm, Index rows) {
    if (norm.gain) backend_.normalize({norm, state_, rows});
}

const Norm* Network::normBefore(const Sublayer& weights) const {
    return spec().normPlacement == NormPlacement::BeforeSublayer ? &weights.norm : nullptr;
}

void Network::addToState(const Sublayer& weights, const Tensor& input, Index rows) {
    if (spec().normalizesOutputs) {
        linear({.input = input, .rows = rows, .projection = weights.output, .output = outputs_});
        return backend_.normalize({weights.outputNorm, outputs_, rows, &state_});
    }
    linear({.input = input,
            .rows = rows,
            .projection = weights.output,
            .combine = Combine::Add,
            .output = state_});
    if (spec().normPlacement == NormPlacement::AfterResidual) normalize(weights.norm, rows);
}

float Network::attentionScale(const StackSpec& shape) const {
    return spec().scalesAttention ? 1 / std::sqrt(static_cast<float>(shape.headSize)) : 1;
}

}  // namespace dragoman
