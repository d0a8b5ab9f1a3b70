#pragma once

#include <cuda_runtime.h>

#include "kernels/half.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
struct __half {
    std::uint16_t bits;
};

struct __half2 {
    __half x;
    __half y;
};

inline __half __ushort_as_half(unsigned short bits) {
    return {bits};
}

inline __half2 __halves2half2(__half low, __half high) {
    return {low, high};
}

inline float __half2float(__half value) {
    return dragoman::halfToFloat(value.bits);
}

inline float2 __half22float2(__half2 pair) {
    return {__half2float(pair.x), __half2float(pair.y)};
}

/// Unlike floatToHalf(), it overflows to infinity.
inline __half __float2half_rn(float value) {
    if (std::isnan(value)) return {0x7FFF};
    const std::uint16_t bits = dragoman::floatToHalf(value);
    return {static_cast<std::uint16_t>(std::abs(value) >= 65520 ? bits + 1 : bits)};
}
// NOLINTEND(bugprone-reserved-identifier)
