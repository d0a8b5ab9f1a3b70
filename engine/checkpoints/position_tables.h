#pragma once

#include "engine/checkpoints/stored_tensor.h"

// Every way of encoding position becomes a plain table when a model is packed.
namespace dragoman {

/// Sines, then cosines, with frequencies 10000^(-i / (width / 2)), as Transformers computes them for Marian.
StoredTensor sinusoidTable(int positions, int width);

enum class AttentionSpan { BothWays, Backwards };

/// T5's bucket for a key `distance` places after the query.
int distanceBucket(int distance, int buckets, int reach, AttentionSpan span);

/// Spreads T5's [buckets, heads] bias into the [heads, 2 * reach + 1] table that AttendOp takes.
StoredTensor distanceBiasTable(const StoredTensor& byBucket, int reach, AttentionSpan span);

}  // namespace dragoman
