// Attention over lists of cache slots. Rows that share their keys, as in an encoder or a beam, go together.
#if defined(DRAGOMAN_SIMD_ATTENTION) == defined(HWY_TARGET_TOGGLE)
#ifdef DRAGOMAN_SIMD_ATTENTION
#undef DRAGOMAN_SIMD_ATTENTION
#else
#define DRAGOMAN_SIMD_ATTENTION
#endif

#include "kernels/cpu/simd/float_product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dragoman::HWY_NAMESPACE {

/// The dot product of a query and a key, still spread over the lanes. `Size` is `size`, or else 0.
template <int Size, class Element>
HWY_INLINE Floats spreadDot(const float* query, const Element* key, Index size) {
    const Index count = Size != 0 ? Size : size;
    Floats sum = load(query, count) * load(key, count);
#pragma GCC unroll 8
    for (Index i = lanes; i < count; i += lanes)
        sum = hn::MulAdd(load(query + i, count - i), load(key + i, count - i), sum);
    return sum;
}

template <int Size, class Element>
void scoreKeys(const float* query, const SlotRows<Element> keys, Index count, Index size, float* scores) {
    // A copy stays in registers.
    std::array<float, Size> copy;
    if constexpr (Size != 0) query = std::copy_n(query, Size, copy.data()) - Size;
    Floats dots[lanes];
#pragma GCC unroll 16
    for (Floats& dot : dots) dot = splat(0);
    for (Index first = 0; first < count; first += lanes) {
#pragma GCC unroll 16
        for (Index i = 0; i < lanes; ++i) {
            if (first + i == count) break;
            const Element* key = keys[first + i];
            for (Index at = 0; at < (Size != 0 ? Size : size); at += cacheLine / Index{sizeof *key})
                keys.prefetchAfter(key + at);
            dots[i] = spreadDot<Size>(query, key, size);
        }
        store(sumsOf(floats, dots), scores + first);
    }
}

/// output[column, row] = rows[row][column]. Both are padded to whole vectors.
template <class Element>
void transposeRows(const SlotRows<Element> rows, Index count, Index columns, float* output) {
    const Index padded = roundUp(count, lanes);
    for (Index first = 0; first < padded; first += lanes) {
        for (Index next = 0; next < columns; next += lanes) {
            // To overlap the square before is faster than to load parts of vectors.
            const Index column = std::clamp<Index>(columns - lanes, 0, next);
            Floats square[lanes];
#pragma GCC unroll 16
            for (Index i = 0; i < lanes; ++i)
                square[i] = load(rows[std::min(first + i, count - 1)] + column, columns - column);
            transpose(square);
#pragma GCC unroll 16
            for (Index i = 0; i < lanes; ++i) store(square[i], output + (column + i) * padded + first);
        }
    }
}

/// The attention of some rows that have the same keys, a head at a time.
template <class Element>
class SharedKeys {
public:
    SharedKeys(const AttendOp& op, KeyRange range, const AttentionScratch& scratch)
        : op_(op),
          size_(op.headSize),
          count_(range.count),
          padded_(roundUp(count_, lanes)),
          scores_(scratch.floats),
          weights_(isInt8 ? scores_ + floatTileRows * padded_ : scores_),
          transposed_(scores_ + 2 * floatTileRows * padded_),
          keys_{nullptr, scratch.offsets} {
        const auto listRowsOf = [&](const Tensor& matrix) {
            std::ranges::transform(op.slots.subspan(range.first, range.count), scratch.offsets,
                                   [columns = matrix.columns](KvSlot slot) { return slot * columns; });
        };
        if constexpr (isInt8) {
            listRowsOf(*op.scales);
            transposeRows<float>({hostData(*op.scales), scratch.offsets}, count_, op.scales->columns,
                                 transposed_);
        }
        listRowsOf(op.cache);
    }

    void beginHead(Index head) {
        head_ = head;
        keys_.first = hostData<Element>(op_.cache) + head / op_.groupSize * size_;
        // To the next head that is in another cache line, if there is one.
        const Index ahead = std::max<Index>(size_, cacheLine / sizeof(Element));
        keys_.ahead = head / op_.groupSize * size_ + ahead < op_.cache.columns / 2 ? ahead : 0;
        // With the keys across the lanes, scores need no sums over lanes.
        if (!isInt8 && op_.isEncoder) transposeRows(keys_, count_, size_, transposed_);
    }

    /// At most floatTileRows rows.
    void run(Index firstRow, Index rows) const {
        score(firstRow, rows);
        std::array<float, floatTileRows> factors;
        for (Index i = 0; i < rows; ++i) factors[i] = 1 / exponentiate(firstRow + i, scores_ + i * padded_);
        for (Index i = 0; op_.record && i < rows; ++i)
            if (float* weights = recordedWeights(op_, firstRow + i, head_))
                for (Index key = 0, kept = recordedKeys(op_, firstRow + i); key < kept; ++key)
                    weights[key] = scores_[i * padded_ + key] * factors[i];
        if constexpr (isInt8) scale(rows, op_.heads + head_, weights_);
        multiplyFloats(
            rows,
            {{weights_, padded_}, count_, size_, factors.data(), outputOf(firstRow), op_.output.columns},
            SlotRows<Element>{keys_.first + op_.cache.columns / 2, keys_.offsets, keys_.ahead});
        for (Index i = 0; op_.distanceVectors && i < rows; ++i)
            addDistanceValues(firstRow + i, scores_ + i * padded_, factors[i]);
    }

private:
    static constexpr bool isInt8 = std::is_same_v<Element, std::int8_t>;

    const float* queryOf(Index row) const { return hostRow(op_.queries, row) + head_ * size_; }
    float* outputOf(Index row) const { return hostRow(op_.output, row) + head_ * size_; }

    /// Multiplies the scores by one column of the cache's scales.
    HWY_INLINE void scale(Index rows, Index column, float* output) const {
        const float* scales = transposed_ + column * padded_;
        for (Index at = 0; at < rows * padded_; at += padded_)
            for (Index key = 0; key < padded_; key += lanes)
                store(load(scores_ + at + key) * load(scales + key), output + at + key);
    }

    void score(Index firstRow, Index rows) const {
        if (!isInt8 && op_.isEncoder) {
            static constexpr std::array<float, floatTileRows> ones{1, 1, 1, 1};
            multiplyFloats(
                rows,
                {{queryOf(firstRow), op_.queries.columns}, size_, padded_, ones.data(), scores_, padded_},
                DenseRows{transposed_, padded_});
        } else {
            const auto scoreRow = size_ == 64    ? scoreKeys<64, Element>
                                  : size_ == 32  ? scoreKeys<32, Element>
                                  : size_ == 128 ? scoreKeys<128, Element>
                                                 : scoreKeys<0, Element>;
            for (Index i = 0; i < rows; ++i)
                scoreRow(queryOf(firstRow + i), keys_, count_, size_, scores_ + i * padded_);
        }
        if constexpr (isInt8) scale(rows, head_, scores_);
        for (Index i = 0; op_.distanceVectors && i < rows; ++i)
            for (Index key = 0; key < count_; ++key)
                scores_[i * padded_ + key] += sumOf(spreadDot<0>(
                    queryOf(firstRow + i),
                    hostRow(op_.distanceVectors->keys, distanceRow(op_, firstRow + i, key)), size_));
    }

    HWY_INLINE Floats distanceBias(Index firstDistance) const {
        const Index reach = op_.distanceBias.columns / 2;
        const float* bias = hostRow(op_.distanceBias, head_) + reach;
        if (firstDistance >= -reach && firstDistance + lanes - 1 <= reach) return load(bias + firstDistance);
        std::array<float, lanes> clamped;
        for (Index i = 0; i < lanes; ++i) clamped[i] = bias[std::clamp(firstDistance + i, -reach, reach)];
        return load(clamped.data());
    }

    /// Turns a row's scores into unnormalised weights, and returns their sum.
    HWY_INLINE float exponentiate(Index row, float* scores) const {
        const Index count = count_;
        const Index hidden = op_.window > 0 ? count - op_.window : 0;
        const Floats factor = splat(op_.scale);
        Floats highest = splat(minusInfinity);
        for (Index key = 0; key < count; key += lanes) {
            Floats score = load(scores + key) * factor;
            if (op_.distanceBias) score += distanceBias(key - op_.positions[row]);
            if (op_.softCap > 0) score = softCapped(score, op_.softCap);
            if (key < hidden)
                score = hn::IfThenElse(hn::FirstN(floats, std::min(hidden - key, lanes)),
                                       splat(minusInfinity), score);
            score =
                hn::IfThenElse(hn::FirstN(floats, std::min(count - key, lanes)), score, splat(minusInfinity));
            store(score, scores + key);
            highest = larger(highest, score);
        }
        const Floats peak = hn::MaxOfLanes(floats, highest);
        Floats sum = splat(0);
        for (Index key = 0; key < count; key += lanes) {
            // The floor keeps products with tiny weights out of the slow subnormal range.
            const Floats weight = expWithin(larger(load(scores + key) - peak, splat(-50)));
            store(weight, scores + key);
            sum += weight;
        }
        return sumOf(sum);
    }

    void addDistanceValues(Index row, const float* weights, float factor) const {
        float* output = outputOf(row);
        for (Index key = 0; key < count_; ++key) {
            const float* value = hostRow(op_.distanceVectors->values, distanceRow(op_, row, key));
            const Floats weight = splat(weights[key] * factor);
            for (Index i = 0; i < size_; i += lanes)
                store(hn::MulAdd(weight, load(value + i, size_ - i), load(output + i, size_ - i)), output + i,
                      size_ - i);
        }
    }

    const AttendOp& op_;
    Index size_;
    Index count_;        // of the keys
    Index padded_;       // that, in whole vectors
    float* scores_;      // [floatTileRows, padded_]
    float* weights_;     // the same, times the values' scales
    float* transposed_;  // the scales of an Int8 cache, or an encoder's keys for this head
    SlotRows<Element> keys_;
    Index head_ = 0;
};

/// A part of what a row's first head reads. Each head fetches for the next.
template <class Element>
HWY_INLINE void prefetchFirstHead(const AttendOp& op, Index row, Index head, Index part, Index parts) {
    if (op.isEncoder || row == std::ssize(op.keys)) return;
    const auto [first, count] = op.keys[row];
    const Index share = divideUp(count, parts);
    const Index half = op.cache.columns / 2;
    for (Index at = part * share; at < std::min<Index>((part + 1) * share, count); ++at) {
        const KvSlot slot = op.slots[first + at];
        const Element* key = hostRow<Element>(op.cache, slot) + head / op.groupSize * op.headSize;
        for (Index i = 0; i < op.headSize; i += cacheLine / Index{sizeof(Element)}) {
            __builtin_prefetch(key + i, 0, 2);
            __builtin_prefetch(key + half + i, 0, 2);
        }
        for (Index i = 0; op.scales && i < op.scales->columns; i += cacheLine / Index{sizeof(float)})
            __builtin_prefetch(hostRow(*op.scales, slot) + i, 0, 2);
    }
}

template <class Element>
void attendOver(const AttendOp& op, const AttentionBlock& block, const AttentionScratch& scratch) {
    const auto [firstRow, endRow, firstHead, endHead] = block;
    prefetchFirstHead<Element>(op, firstRow, firstHead, 0, 1);
    for (Index begin = firstRow, end = begin; begin < endRow; begin = end) {
        while (end < endRow && op.keys[end] == op.keys[begin]) ++end;
        SharedKeys<Element> attention(op, op.keys[begin], scratch);
        for (Index head = firstHead; head < endHead; ++head) {
            prefetchFirstHead<Element>(op, end, firstHead, head - firstHead, endHead - firstHead);
            attention.beginHead(head);
            for (Index row = begin; row < end; row += floatTileRows)
                attention.run(row, std::min(floatTileRows, end - row));
        }
    }
}

inline void attend(const AttendOp& op, const AttentionBlock& block, const AttentionScratch& scratch) {
    if (op.cache.format == Format::Int8) return attendOver<std::int8_t>(op, block, scratch);
    if (op.cache.format == Format::Float16) return attendOver<hwy::float16_t>(op, block, scratch);
    attendOver<float>(op, block, scratch);
}

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
