#pragma once

#include "kernels/tensor.h"

// The operands of each op of the network. All live in the backend's memory. Activations are Float32, and an
// op uses their first rows. A blank row has noToken, noKvSlot and no keys; only a backend that
// pads its steps meets one.
namespace dragoman {

using TokenId = std::int32_t;
inline constexpr TokenId noToken = -1;

/// A row of an attention cache: one token's key followed by its value.
using KvSlot = std::int32_t;
inline constexpr KvSlot noKvSlot = -1;

inline constexpr int maxKeys = 1024;  // of one query
inline constexpr int maxBeamSize = 32;

enum class NormKind { Layer, RootMeanSquare };
enum class Activation { None, Relu, Swish, GeluErf, GeluTanh, GeluSigmoid };
enum class Combine { Assign, Add, Multiply };

struct Norm {
    NormKind kind = NormKind::Layer;
    float epsilon = 0;
    Tensor gain;
    Tensor bias;  // optional
};

struct Projection {
    Tensor weights;  // [outputs, inputs], Float32, Float16, Int8Panels or blocks
    Tensor bias;     // optional
};

/// output[i] = scale * table[tokens[i]] + positionTable[positions[i]]. The row of noToken is zero.
struct EmbedOp {
    const Tensor& table;  // Float32, Float16, Int8Rows or blocks
    DeviceSpan<const TokenId> tokens;
    float scale = 1;
    const Tensor& positionTable;  // optional
    DeviceSpan<const int> positions;
    const Tensor& output;
};

/// values = norm(values)
struct NormOp {
    const Norm& norm;
    const Tensor& values;
    Index rows = 0;
    const Tensor* sum = nullptr;  // the result is also added to it
};

/// output = combine(output, activation(norm(input) * weights' + bias))
struct LinearOp {
    const Tensor& input;  // on a GPU, it may be Float16
    Index rows = 0;
    const Norm* norm = nullptr;
    const Projection& projection;
    Activation activation = Activation::None;
    Combine combine = Combine::Assign;
    const Tensor& output;
    /// Only the next op reads the output. It need not be stored, and Float16 weights may give Float16 sums.
    bool isTemporary = false;
    Index firstColumn = 0;  // of the output
};

/// Rotary position embedding (RoPE) of the queries and keys at the start of each row, in place.
struct RotaryOp {
    const Tensor& values;
    DeviceSpan<const int> positions;
    int heads = 0;
    int kvHeads = 0;
    const Tensor& table;  // [positions, head size]: the cosines, then the sines
    /// Whether columns 2i and 2i + 1 of a head turn together, and not i and i + head size / 2.
    bool pairsNeighbours = false;
    // Each is over one head, and has no gain if there is none.
    const Norm& queryNorm;
    const Norm& keyNorm;
    bool normalizesFirst = false;
};

/// cache[slots[i]] = source[i] from firstColumn on. A Float16 cache clamps what it cannot hold.
struct KvCacheWriteOp {
    const Tensor& source;
    Index firstColumn = 0;
    DeviceSpan<const KvSlot> slots;
    const Tensor& cache;
    /// For an Int8 cache, Float32 [slots, 2 * heads]: what one step is worth in each head's key, then value.
    const Tensor* scales = nullptr;
};

/// The keys that one query sees, as a range of AttendOp::slots. Padding, causal masks and beam order are
/// all expressed by which slots are listed.
struct KeyRange {
    int first = 0;
    int count = 0;

    bool operator==(const KeyRange&) const = default;
};

/// Where the attention weights of some heads go. From a row's start on, each such head has a plane with one
/// weight for each of the row's keys.
struct AttentionRecord {
    DeviceSpan<const int> planes;  // by head; negative for one that is not wanted
    DeviceSpan<const int> starts;  // by row; likewise
    DeviceSpan<float> weights;
    DeviceSpan<const KeyRange> keys;  // if given, only so many of each row's first keys count
};

/// Added to each head's key and value by (key index - query position), clamped to ±reach. Both are Float32
/// [2 * reach + 1, head size].
struct DistanceVectors {
    Tensor keys;
    Tensor values;
};

/// Multi-head attention of each row of `queries` over its own list of cache slots.
struct AttendOp {
    const Tensor& queries;  // the first heads * headSize columns
    DeviceSpan<const KeyRange> keys;
    DeviceSpan<const KvSlot> slots;
    const Tensor& cache;
    int heads = 0;
    int headSize = 0;
    float scale = 1;
    /// Optional [heads, 2 * reach + 1]: added to a score by (key index - query position), clamped to ±reach.
    const Tensor& distanceBias;
    DeviceSpan<const int> positions;
    const Tensor& output;  // on a GPU, it may be Float16
    const AttentionRecord* record = nullptr;
    const DistanceVectors* distanceVectors = nullptr;
    int longest = maxKeys;           // no row has more keys, but for a decoder-only model's
    const Tensor* scales = nullptr;  // as in KvCacheWriteOp
    /// Rows with the same keys are many and always come together, so sums may take another order.
    bool isEncoder = false;
    // Not with an Int8 cache.
    int groupSize = 1;  // the query heads that share a key and a value
    int window = 0;     // above 0, only so many of the last keys count
    float softCap = 0;  // above 0, a score becomes softCap * tanh(score / softCap)
};

/// A simple recurrent unit: cell = gate * previous cell + (1 - gate) * candidate, and output += relu(cell).
/// A row may follow on the row just before it, but on no other of the same op.
struct RecurOp {
    const Tensor& input;                // the candidates, then the logits of the gates
    DeviceSpan<const KvSlot> previous;  // noKvSlot stands for a cell of zeros
    DeviceSpan<const KvSlot> slots;     // where each row's cell goes
    const Tensor& cells;                // Float32
    const Tensor& output;
};

struct ScoredToken {
    TokenId token = noToken;
    float score = 0;
};

/// Best first; the lower id wins a tie, so that the order never depends on how the work was split.
constexpr bool ranksBefore(const ScoredToken& a, const ScoredToken& b) {
    return a.score > b.score || (a.score == b.score && a.token < b.token);
}

struct TokenConstraint {
    DeviceSpan<const TokenId> banned;      // removed before the softmax
    DeviceSpan<const TokenId> considered;  // scored exactly even if a low-rank shortlist would drop them
    TokenId forced = noToken;              // if set, the row's first result is this token
    /// If there are any, the softmax is over these alone. They are in order. Either every row of an op has
    /// some, or none has.
    DeviceSpan<const TokenId> shortlist;
    bool isBlank = false;  // its row needs no results
};

/// A low-rank substitute for the output layer that picks the few tokens worth scoring exactly. The commonest
/// tokens and the considered ones always are. Any other is a contender if its estimate comes within `margin`
/// and extraMargin of the best common token. The best contenders are scored, and then those within `margin`
/// of the best score so far. So a row gets more candidates the less sure the model is.
struct LowRankShortlist {
    /// A state's estimates are often all too low, so their order counts for more than their level.
    static constexpr float extraMargin = 4;

    Projection reduce;      // [rank, width]
    Projection expand;      // [vocabulary, rank]
    Tensor exactRows;       // the output layer as Int8Rows
    int exactHead = 0;      // the number of commonest tokens, which come first; a multiple of int8Block
    int minCandidates = 0;  // of the first round, if there are so many contenders
    int maxCandidates = 0;  // of the second round
    float margin = 0;
    float tailWeight = 1;  // the true mass of the dropped tokens, per unit of their estimated mass
};

/// The output layer, log-softmax and top-k in one: `results` gets `best` log-probabilities for each row.
/// Places that no allowed token fills hold noToken. `best` is at most maxBeamSize + 1. Float16 weights may
/// give Float16 sums.
struct PredictOp {
    const Tensor& input;
    const Projection& projection;
    const LowRankShortlist* lowRank = nullptr;      // only with int8 weights
    DeviceSpan<const TokenConstraint> constraints;  // one for each row
    int best = 1;
    DeviceSpan<ScoredToken> results;
    const Tensor* weightRows = nullptr;  // for shortlists: the projection's weights as Float32 or Int8Rows
    float softCap = 0;                   // with no shortlist: as in AttendOp, for the logits
};

}  // namespace dragoman
