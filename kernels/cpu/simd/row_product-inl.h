// Products of one quantised row and chosen rows of an Int8Rows matrix: the logits of some tokens.
#if defined(DRAGOMAN_SIMD_ROW_PRODUCT) == defined(HWY_TARGET_TOGGLE)
#ifdef DRAGOMAN_SIMD_ROW_PRODUCT
#undef DRAGOMAN_SIMD_ROW_PRODUCT
#else
#define DRAGOMAN_SIMD_ROW_PRODUCT
#endif

#include "kernels/cpu/simd/int8_product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace dragoman::HWY_NAMESPACE {

template <class Dot>
void multiplyChosen(const QuantizedRows& input, const Int8Matrix& given, const float* bias,
                    std::span<const TokenId> tokens, Index count, float* logits) {
    constexpr Index together = std::min<Index>(lanes, 4);
    constexpr Index lookAhead = 16;
    const Int8Matrix matrix = given;
    const Index depth = matrix.depth;
    const std::uint8_t* bytes = input.bytes;
    const RowScale scale = *input.scales;
    std::array<TokenId, lanes + lookAhead> padded;
    for (Index first = 0; first < count; first += lanes) {
        const TokenId* block = &tokens[first];
        if (first + std::ssize(padded) > std::ssize(tokens)) {
            padded.fill(tokens.back());
            block = padded.data();
            std::ranges::copy(tokens.subspan(first), padded.data());
        }
        Ints dots[lanes];
        std::array<std::int32_t, lanes> sums;
        std::array<float, lanes> scales;
        std::array<float, lanes> biases;
#pragma GCC unroll 16
        for (Index i = 0; i < lanes; ++i) {
            sums[i] = matrix.sums[block[i]];
            scales[i] = matrix.scales[block[i]];
            biases[i] = bias ? bias[block[i]] : 0;
        }
#pragma GCC unroll 4
        for (Index i = 0; i < lanes; i += together) {
            std::array<const std::int8_t*, together> rows;
            std::array<const std::int8_t*, together> later;
#pragma GCC unroll 4
            for (Index t = 0; t < together; ++t) {
                dots[i + t] = hn::Zero(ints);
                rows[t] = matrix.weights + block[i + t] * depth;
                later[t] = matrix.weights + block[i + t + lookAhead] * depth;
            }
            for (Index line = 0; line < depth; line += cacheLine) {
#pragma GCC unroll 4
                for (Index t = 0; t < together; ++t) {
                    __builtin_prefetch(later[t] + line);
                    for (Index k = line; k < line + cacheLine; k += lanes * quadColumns)
                        dots[i + t] = Dot::add(dots[i + t], loadQuads(bytes + k), loadQuads(rows[t] + k));
                }
            }
        }
        const Floats products = rescale(sumsOf(ints, dots), scale, sums.data(), scales.data());
        store(products + load(biases.data()), logits + first, count - first);
    }
}

}  // namespace dragoman::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
