#pragma once

#include "engine/network/weights.h"
#include "engine/types/profile.h"
#include "kernels/transfers.h"

namespace dragoman {

/// What a decoder pass is to give: the `best` next tokens for each row.
struct Predictions {
    const LowRankShortlist* lowRank = nullptr;
    int best = 1;
    DeviceSpan<ScoredToken> results;
};

/// The Transformer, with or without an encoder, on one backend, with its activations and its KV cache.
///
/// The KV cache is paged by token: a slot holds one token's keys and values, for every decoder layer, and
/// source and target tokens draw on the same slots. A row lists the slots that it sees, so nothing is ever
/// copied.
class Network {
public:
    Network(const Weights& weights, Backend& backend, Index rows, Index slots);

    /// The memory of a row, and of a slot that is in use.
    static Index rowBytes(const Weights& weights);
    static Index slotBytes(const Weights& weights);

    const Weights& weights() const { return weights_; }
    const ModelSpec& spec() const { return weights_.spec; }
    StageClock& clock() { return clock_; }
    /// Only for the profile's count of the output layer's work. 0 is none.
    void expectShortlistOf(Index tokens) { shortlisted_ = tokens; }

    /// Runs one layer of the encoder, counted from 0, and says whether it was the last. That one leaves what
    /// cross-attention needs in the rows' linked slots. No decode() may come between the layers.
    /// Without an encoder it is the prefill: a layer of the decoder, whose rows' keys are in `records`.
    bool encode(const Rows& rows, DeviceSpan<RecordUnit> records, int layer);

    /// Runs the decoder. The rows' keys and attention weights are in `records`.
    void decode(const Rows& rows, DeviceSpan<RecordUnit> records, const Predictions& wanted);

    /// Makes decode() keep the attention of these heads to the source, which are counted through all layers.
    void watch(std::span<const int> heads);

    /// What the last decode() fed to the output layer.
    void downloadStates(std::span<float> values) { download(backend_, state_, values); }

private:
    /// One layer's.
    struct KvCache {
        Tensor entries;  // [slots, 2 * key width]
        Tensor scales;   // [slots, 2 * heads], for entries in int8

        const Tensor* scalesIfAny() const { return scales ? &scales : nullptr; }
    };
    /// Views of the working memory at one stack's widths.
    struct Workspace {
        StackSpec shape;
        Tensor projected;
        Tensor queries;
        Tensor attended;
        Tensor hidden;
    };

    Workspace workspaceFor(const StackSpec& shape) const;
    void linear(const LinearOp& op);
    void attend(AttendOp op, const KvCache& cache);
    void embed(const Stack& stack, const Rows& rows);
    void selfAttend(const Stack& stack, const Sublayer& weights, const Workspace& space, const Rows& rows,
                    DeviceSpan<const KvSlot> keys, const KvCache& cache);
    bool prefill(const Rows& rows, DeviceSpan<RecordUnit> records, int layer);
    void projectRotary(int layer, const Rows& rows);
    void attendRotary(int layer, const Rows& rows, DeviceSpan<RecordUnit> records);
    AttentionRecord recordOf(std::size_t layer, const Rows& rows, DeviceSpan<RecordUnit> records) const;
    void recur(std::size_t layer, const Rows& rows);
    void crossAttend(std::size_t layer, const Rows& rows, DeviceSpan<RecordUnit> records);
    void feedForward(const Sublayer& weights, const Workspace& space, Index rows);
    void normalize(const Norm& norm, Index rows);
    const Norm* normBefore(const Sublayer& weights) const;
    void addToState(const Sublayer& weights, const Tensor& input, Index rows);
    float attentionScale(const StackSpec& shape) const;

    const Weights& weights_;
    Backend& backend_;
    Tensor state_;    // [rows, width]: the residual stream
    Tensor wide_;     // [rows, the larger of 3 * attention width and feed-forward width]
    Tensor narrow_;   // [rows, attention width]
    Tensor memory_;   // [rows, 2 * attention width], a view of wide_
    Tensor outputs_;  // [rows, width], if sublayers' outputs are normalised
    Workspace encoderSpace_;
    Workspace decoderSpace_;
    KvCache encoderCache_;          // with a slot for each row
    std::vector<KvCache> kvCache_;  // for each decoder layer
    std::vector<Tensor> cells_;     // for each layer of a recurrent decoder, [slots, width]
    DeviceArrays arrays_;
    DeviceSpan<int> planes_;  // by decoder layer and head
    Index shortlisted_ = 0;
    StageClock clock_;
    bool decoding_ = false;
};

}  // namespace dragoman
