#pragma once

#include "engine/checkpoints/model_spec.h"
#include "engine/checkpoints/stored_tensor.h"

// Every way of encoding position becomes a plain table when a model is packed.
namespace dragoman {

struct Sinusoids {
    /// The lowest frequency is 1/10000 itself, except where Transformers runs Marian: there it stops a step
    /// short.
    enum class Range { Whole, StepShort };

    Range range = Range::Whole;
    int firstPosition = 0;
};

// fairseq counts positions on from the id of its padding token.
inline constexpr int fairseqFirstPosition = 2;

/// Sines, then cosines, of falling frequencies.
StoredTensor sinusoidTable(const ModelSpec& spec, const Sinusoids& kind);

enum class AttentionSpan { BothWays, Backwards };

/// T5's bucket for a key `distance` places after the query.
int distanceBucket(int distance, int buckets, int reach, AttentionSpan span);

/// Spreads T5's [buckets, heads] bias into the [heads, 2 * reach + 1] table that AttendOp takes.
StoredTensor distanceBiasTable(const StoredTensor& byBucket, int reach, AttentionSpan span);

}  // namespace dragoman
