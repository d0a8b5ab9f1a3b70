#pragma once

#include "kernels/cuda/device_code.h"

// The stages before and after a product, which the row pass and the fused product share.
namespace dragoman::cuda {

/// The values that sums from `column` on stand for. Every caller gets the same bits, whatever N is.
template <class T, int N>
__device__ Floats<N> scaled(const Pack<T, N>& sums, RowScale row, const OutputScaling& columns, int column) {
    Floats<N> values{};
    if (columns.bias != nullptr) values = load<N>(columns.bias + column);
    if constexpr (std::is_same_v<T, int>) {
        const Floats<N> scales = load<N>(columns.scales + column);
        const Pack<int, N> weightSums = load<N>(columns.sums + column);
#pragma unroll
        for (int i = 0; i < N; ++i)
            values[i] = fmaf(static_cast<float>(sums[i] - row.zeroPoint * weightSums[i]),
                             row.scale * scales[i], values[i]);
    } else {
#pragma unroll
        for (int i = 0; i < N; ++i) values[i] = fmaf(toFloat(sums[i]), row.scale, values[i]);
    }
    return values;
}

/// One row of a ScaledMatrix. Its scale is read at once, so the row's next scale may take that place.
class MatrixRow {
public:
    __device__ MatrixRow(const ScaledMatrix& matrix, Index row)
        : matrix_(matrix),
          start_(row * matrix.stride),
          scale_(matrix.rowScales != nullptr ? matrix.rowScales[row] : RowScale()) {
        scale_.scale *= matrix.scale;
    }

    template <class T, int N>
    __device__ Floats<N> readAs(int column) const {
        return scaled(load<N>(static_cast<const T*>(matrix_.values) + start_ + column), scale_,
                      matrix_.columns, column);
    }

    template <int N>
    __device__ Floats<N> read(int column) const {
        return matrix_.element == Element::Int32     ? readAs<int, N>(column)
               : matrix_.element == Element::Float16 ? readAs<__half, N>(column)
                                                     : readAs<float, N>(column);
    }

private:
    const ScaledMatrix& matrix_;
    Index start_;
    RowScale scale_;
};

__device__ inline float activated(float x, Activation activation) {
    switch (activation) {
        case Activation::Relu:
            return x < 0 ? 0 : x;
        case Activation::Swish:
            return x / (1 + expf(-x));
        case Activation::GeluErf:
            return x / 2 * (1 + erff(0.70710678F * x));
        case Activation::GeluTanh:
            return x / 2 * (1 + tanhf(0.79788456F * (x + 0.044715F * x * x * x)));
        case Activation::GeluSigmoid:
            return x / (1 + expf(-1.702F * x));
        case Activation::None:
            break;
    }
    return x;
}

/// After the activation and the combination.
template <int N>
__device__ Floats<N> finished(Floats<N> values, const Epilogue& epilogue, Index row, int column) {
#pragma unroll
    for (int i = 0; i < N; ++i) values[i] = activated(values[i], epilogue.activation);
    if (epilogue.combine == Combine::Assign) return values;
    const Floats<N> earlier = load<N>(epilogue.earlier + row * epilogue.stride + column);
#pragma unroll
    for (int i = 0; i < N; ++i)
        values[i] = epilogue.combine == Combine::Add ? earlier[i] + values[i] : earlier[i] * values[i];
    return values;
}

/// To the output and the KV cache.
template <int N>
__device__ void storeFinished(const Floats<N>& values, const Epilogue& epilogue, Index row, int column) {
    if (epilogue.output != nullptr) store(values, epilogue.output + row * epilogue.stride + column);
    const int cached = column - epilogue.firstCachedColumn;
    if (cached < 0 || cached >= epilogue.cacheWidth || epilogue.slots[row] == noKvSlot) return;
    const Index place = Index{epilogue.slots[row]} * epilogue.cacheWidth + cached;
    if (epilogue.cacheFormat == Format::Float16)
        store(values, static_cast<__half*>(epilogue.cache) + place);
    else
        store(values, static_cast<float*>(epilogue.cache) + place);
}

/// The threads that share a row. Each always gets the same columns, N at a time.
template <int N>
struct RowTeam : Team {
    int width;

    template <class Visit>
    __device__ void eachPack(const Visit& visit) const {
        for (int column = index * N; column < width; column += size * N) visit(column);
    }

    template <class Source, class Visit>
    __device__ void eachValue(const Source& valuesAt, const Visit& visit) const {
        eachPack([&](int column) {
            const Floats<N> values = valuesAt(column);
#pragma unroll
            for (int i = 0; i < N; ++i) visit(values[i]);
        });
    }
};

/// How a row is to be held as T. What is not finite spreads through the scale to the scores, to be noticed.
template <class T, int N, class Source>
__device__ RowScale scaleFor(const RowTeam<N>& team, const Source& valuesAt) {
    if constexpr (std::is_same_v<T, __half>) {
        float peak = minRange;
        team.eachValue(valuesAt, [&](float value) { peak = fmaxf(peak, fabsf(value)); });
        constexpr int exponentBits = 0x7F800000;
        return {__int_as_float(__float_as_int(team.fold(peak, Largest())) & exponentBits) / halfInputPeak};
    } else if constexpr (std::is_same_v<T, std::int8_t>) {
        // As RowScale::covering(), for signed bytes.
        float below = 0;
        float above = 0;
        team.eachValue(valuesAt, [&](float value) {
            below = fmaxf(below, -value);
            above = std::isnan(value) ? INFINITY : fmaxf(above, value);
        });
        below = team.fold(below, Largest());
        const float scale = fmaxf(team.fold(above, Largest()) + below, minRange) / 255;
        return {scale, __float2int_rn(below / scale) - 128};
    } else {
        return {};
    }
}

template <class T, int N, class Source>
__device__ RowScale convertRow(const RowTeam<N>& team, const Source& valuesAt, float* copy, T* converted) {
    const RowScale scale = scaleFor<T>(team, valuesAt);
    const float factor = 1 / scale.scale;
    team.eachPack([&](int column) {
        Floats<N> values = valuesAt(column);
        if (copy != nullptr) store(values, copy + column);
#pragma unroll
        for (int i = 0; i < N; ++i) {
            values[i] *= factor;
            if constexpr (std::is_same_v<T, std::int8_t>)
                values[i] = rintf(values[i]) + static_cast<float>(scale.zeroPoint);
        }
        if (converted != nullptr) store(values, converted + column);
    });
    return scale;
}

/// Normalizes a row, and writes that as floats and as a product's input. Both places are optional, and the
/// first may be the row's own.
template <class T, int N, class Source>
__device__ RowScale prepareRow(const RowTeam<N>& team, const Source& valuesAt, const RowNorm& norm,
                               float* normalized, T* converted) {
    if (norm.gain == nullptr) return convertRow(team, valuesAt, nullptr, converted);
    const auto width = static_cast<float>(team.width);
    float mean = 0;
    if (norm.centres) {
        team.eachValue(valuesAt, [&](float value) { mean += value; });
        mean = team.fold(mean, Sum()) / width;
    }
    float squares = 0;
    team.eachValue(valuesAt, [&](float value) { squares += (value - mean) * (value - mean); });
    const float inverseSpread = 1 / sqrtf(team.fold(squares, Sum()) / width + norm.epsilon);
    const auto normalizedAt = [&](int column) {
        const Floats<N> values = valuesAt(column);
        const Floats<N> gains = load<N>(norm.gain + column);
        Floats<N> results{};
        if (norm.bias != nullptr) results = load<N>(norm.bias + column);
#pragma unroll
        for (int i = 0; i < N; ++i)
            results[i] = fmaf((values[i] - mean) * inverseSpread, gains[i], results[i]);
        return results;
    };
    return convertRow(team, normalizedAt, normalized, converted);
}

}  // namespace dragoman::cuda
