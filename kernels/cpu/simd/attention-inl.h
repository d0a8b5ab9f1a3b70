// Attention of one query at a time over a list of cache slots.
#if defined(DRAGOMAN_SIMD_ATTENTION) == defined(HWY_TARGET_TOGGLE)
#ifdef DRAGOMAN_SIMD_ATTENTION
#undef DRAGOMAN_SIMD_ATTENTION
#else
#define DRAGOMAN_SIMD_ATTENTION
#endif

#include "kernels/cpu/simd/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dragoman::HWY_NAMESPACE {

/// Some heads of one row. `FixedSize` is the head size where it is known when compiling, or else 0.
template <class Element, int FixedSize>
class HeadGroup {
public:
    HeadGroup(const AttendOp& op, Index row, Index firstHead, Index heads, float* scratch)
        : op_(op),
          row_(row),
          firstHead_(firstHead),
          heads_(heads),
          keys_(op.keys[row].count),
          slots_(&op.slots[op.keys[row].first]),
          cache_(hostData<Element>(op.cache) + firstHead * size()),
          scores_(scratch),
          scoreStride_(roundUp(keys_, lanes)) {}

    void run() const {
        // The rows of one sentence share their keys, which only the first of them has to fetch.
        const bool fetched = row_ > 0 && op_.keys[row_ - 1].first == op_.keys[row_].first;
        fetched ? scoreKeys<false>() : scoreKeys<true>();
        for (Index head = 0; head < heads_; ++head) {
            if (op_.distanceVectors) addDistanceScores(head);
            const float factor = 1 / exponentiate(head);
            mixValues(head, factor);
            if (op_.distanceVectors) addDistanceValues(head, factor);
            if (float* weights = recordedWeights(op_, row_, firstHead_ + head))
                for (Index key = 0; key < keys_; ++key)
                    weights[key] = scores_[head * scoreStride_ + key] * factor;
        }
    }

private:
    HWY_INLINE Index size() const { return FixedSize != 0 ? FixedSize : op_.headSize; }
    HWY_INLINE const Element* entry(Index key) const { return cache_ + slots_[key] * op_.cache.columns; }

    /// Goes key by key, since a slot's heads are adjacent in memory, and fetches ahead for what follows.
    template <bool Prefetch>
    void scoreKeys() const {
        const float* query = hostRow(op_.queries, row_) + firstHead_ * size();
        constexpr Index perLine = cacheLine / sizeof(Element);
        const float scale = op_.scale;
        for (Index key = 0; key < keys_; ++key) {
            const Element* keyData = entry(key);
            const Element* laterKey = entry(std::min(key + 2, keys_ - 1));
            const Element* value = keyData + op_.cache.columns / 2;
            for (Index head = 0; head < heads_; ++head) {
                const Index at = head * size();
                for (Index i = 0; Prefetch && i < size(); i += perLine) {
                    __builtin_prefetch(laterKey + at + i, 0, 2);
                    __builtin_prefetch(value + at + i, 0, 2);
                }
                scores_[head * scoreStride_ + key] = dot(query + at, keyData + at) * scale;
            }
        }
    }

    void addDistanceScores(Index head) const {
        const float* query = hostRow(op_.queries, row_) + (firstHead_ + head) * size();
        for (Index key = 0; key < keys_; ++key)
            scores_[head * scoreStride_ + key] +=
                dot(query, hostRow(op_.distanceVectors->keys, distanceRow(op_, row_, key))) * op_.scale;
    }

    void addDistanceValues(Index head, float factor) const {
        float* output = hostRow(op_.output, row_) + (firstHead_ + head) * size();
        for (Index key = 0; key < keys_; ++key) {
            const float* value = hostRow(op_.distanceVectors->values, distanceRow(op_, row_, key));
            const Floats weight = splat(scores_[head * scoreStride_ + key] * factor);
            for (Index i = 0; i < size(); i += lanes)
                store(hn::MulAdd(weight, load(value + i, size() - i), load(output + i, size() - i)),
                      output + i, size() - i);
        }
    }

    template <class Key>
    HWY_INLINE float dot(const float* query, const Key* key) const {
        // Two sums in turn halve the chain of dependent additions.
        Floats sum = splat(0);
        Floats other = splat(0);
        const Index count = size();
#pragma GCC unroll 8
        for (Index i = 0; i < count; i += lanes)
            sum =
                std::exchange(other, hn::MulAdd(load(query + i, size() - i), load(key + i, size() - i), sum));
        return sumOf(sum + other);
    }

    /// Turns a head's scores into unnormalised weights, and returns their sum.
    float exponentiate(Index head) const {
        float* scores = scores_ + head * scoreStride_;
        if (op_.distanceBias) {
            const Index reach = op_.distanceBias.columns / 2;
            const float* bias = hostRow(op_.distanceBias, firstHead_ + head) + reach;
            const Index position = op_.positions[row_];
            Index key = 0;
            if (position <= reach)
                for (; key + lanes <= std::min(keys_, position + reach + 1); key += lanes)
                    store(load(scores + key) + load(bias + key - position), scores + key);
            for (; key < keys_; ++key) scores[key] += bias[std::clamp(key - position, -reach, reach)];
        }
        std::fill(scores + keys_, scores + scoreStride_, minusInfinity);
        const Floats peak = splat(maximum(scores, scoreStride_));
        Floats sum = splat(0);
        for (Index key = 0; key < scoreStride_; key += lanes) {
            // The floor keeps products with tiny weights out of the slow subnormal range.
            const Floats weight = exp(hn::Max(load(scores + key) - peak, splat(-50)));
            store(weight, scores + key);
            sum += weight;
        }
        return sumOf(sum);
    }

    void mixValues(Index head, float factor) const {
        constexpr Index vectors = FixedSize != 0 ? std::min<Index>(FixedSize / lanes, 8) : 1;
        const float* weights = scores_ + head * scoreStride_;
        float* output = hostRow(op_.output, row_) + (firstHead_ + head) * size();
        for (Index first = 0; first < size(); first += vectors * lanes) {
            const Index left = FixedSize != 0 ? lanes : size() - first;
            const Index at = op_.cache.columns / 2 + head * size() + first;
            Floats sums[vectors];
            for (Floats& sum : sums) sum = splat(0);
            for (Index key = 0; key < keys_; ++key) {
                const Element* value = entry(key) + at;
                for (Index v = 0; v < vectors; ++v)
                    sums[v] = hn::MulAdd(splat(weights[key]), load(value + v * lanes, left), sums[v]);
            }
            for (Index v = 0; v < vectors; ++v)
                store(sums[v] * splat(factor), output + first + v * lanes, left);
        }
    }

    const AttendOp& op_;
    Index row_;
    Index firstHead_;
    Index heads_;
    Index keys_;
    const KvSlot* slots_;
    const Element* cache_;
    float* scores_;
    Index scoreStride_;
};

template <class Element>
void attendOver(const AttendOp& op, Index begin, Index end, float* scratch) {
    while (begin < end) {
        const Index head = begin % op.heads;
        const Index heads = std::min(op.heads - head, end - begin);
        if (op.headSize == 64)
            HeadGroup<Element, 64>(op, begin / op.heads, head, heads, scratch).run();
        else
            HeadGroup<Element, 0>(op, begin / op.heads, head, heads, scratch).run();
        begin += heads;
    }
}

inline void attend(const AttendOp& op, Index begin, Index end, float* scratch) {
    if (op.cache.format == Format::Float16)
        attendOver<hwy::float16_t>(op, begin, end, scratch);
    else
        attendOver<float>(op, begin, end, scratch);
}

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
