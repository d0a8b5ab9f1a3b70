#pragma once

// Stands in for Highway with vectors of EMULATED_LANES lanes, so that kernels for any width run on any
// machine.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "kernels/half.h"

#define HWY_BEFORE_NAMESPACE()
#define HWY_AFTER_NAMESPACE()
#define HWY_ATTR
#define HWY_INLINE inline
#define HWY_LIKELY(condition) (condition)
#define HWY_TARGET 0
#define HWY_AVX2 1
#define HWY_AVX3 2
#define HWY_SCALAR 3
#define HWY_EMU128 4
#define HWY_NEON 5

// NOLINTBEGIN(readability-identifier-naming): the names are Highway's
namespace hwy {
struct float16_t {
    std::uint16_t bits;
};
}  // namespace hwy

namespace hwy::HWY_NAMESPACE {

constexpr int width = EMULATED_LANES;

template <class T>
struct Vector {
    T raw[width];
};
template <class T>
struct ScalableTag {
    using Type = Vector<T>;
};
template <class T, class Tag>
using Rebind = ScalableTag<T>;
template <class Tag>
using Vec = Tag::Type;
using F = Vector<float>;
using I = Vector<std::int32_t>;

template <class Function, class... Vectors>
auto eachLane(Function function, const Vectors&... vectors) {
    Vector<decltype(function(vectors.raw[0]...))> result;
    for (int i = 0; i < width; ++i) result.raw[i] = function(vectors.raw[i]...);
    return result;
}

template <class Tag>
constexpr int MaxLanes(Tag /*tag*/) {
    return width;
}
template <class T>
Vector<T> Set(ScalableTag<T> /*tag*/, std::type_identity_t<T> value) {
    return eachLane([=] { return value; });
}
template <class T>
Vector<T> Zero(ScalableTag<T> tag) {
    return Set(tag, 0);
}
template <class T>
T GetLane(Vector<T> v) {
    return v.raw[0];
}
template <class T>
Vector<T> LoadU(ScalableTag<T> /*tag*/, const T* source) {
    return eachLane([&] { return *source++; });
}
template <class T>
void StoreU(Vector<T> v, ScalableTag<T> /*tag*/, T* target) {
    std::memcpy(target, v.raw, sizeof v);
}
template <class T, class From>
Vector<T> BitCast(ScalableTag<T> /*tag*/, From v) {
    return std::bit_cast<Vector<T>>(v);
}

template <class T>
Vector<T> operator+(Vector<T> a, Vector<T> b) {
    return eachLane(std::plus(), a, b);
}
template <class T>
Vector<T> operator-(Vector<T> a, Vector<T> b) {
    return eachLane(std::minus(), a, b);
}
template <class T>
Vector<T> operator*(Vector<T> a, Vector<T> b) {
    return eachLane(std::multiplies(), a, b);
}
template <class T>
void operator+=(Vector<T>& a, Vector<T> b) {
    a = a + b;
}
template <class T>
void operator*=(Vector<T>& a, Vector<T> b) {
    a = a * b;
}
inline F operator/(F a, F b) {
    return eachLane(std::divides(), a, b);
}
inline Vector<bool> operator>=(F a, F b) {
    return eachLane(std::greater_equal(), a, b);
}
inline F Neg(F v) {
    return eachLane(std::negate(), v);
}
inline F Abs(F v) {
    return eachLane([](float x) { return std::abs(x); }, v);
}
inline F Min(F a, F b) {
    return eachLane([](float x, float y) { return x < y ? x : y; }, a, b);
}
inline F Max(F a, F b) {
    return eachLane([](float x, float y) { return x > y ? x : y; }, a, b);
}
inline F Clamp(F v, F minimum, F maximum) {
    return Min(Max(minimum, v), maximum);
}
inline F MulAdd(F a, F b, F c) {
    return eachLane([](float x, float y, float z) { return std::fma(x, y, z); }, a, b, c);
}
inline I And(I a, I b) {
    return eachLane(std::bit_and(), a, b);
}
inline I ShiftLeftSame(I v, int bits) {
    return eachLane([=](int x) { return x << bits; }, v);
}
inline I ShiftRightSame(I v, int bits) {
    return eachLane([=](int x) { return x >> bits; }, v);
}
template <int Bits>
I ShiftLeft(I v) {
    return ShiftLeftSame(v, Bits);
}
template <int Bits>
I ShiftRight(I v) {
    return ShiftRightSame(v, Bits);
}

inline F ConvertTo(ScalableTag<float> /*tag*/, I v) {
    return eachLane([](int x) { return static_cast<float>(x); }, v);
}
inline F PromoteTo(ScalableTag<float> /*tag*/, Vector<float16_t> v) {
    return eachLane([](float16_t x) { return dragoman::halfToFloat(x.bits); }, v);
}
inline auto DemoteTo(ScalableTag<float16_t> /*tag*/, F v) {
    return eachLane([](float x) { return float16_t{dragoman::floatToHalf(x)}; }, v);
}
inline I PromoteTo(ScalableTag<std::int32_t> /*tag*/, Vector<std::int8_t> v) {
    return eachLane([](std::int8_t x) { return +x; }, v);
}
template <class Byte>
auto DemoteTo(ScalableTag<Byte> /*tag*/, I v) {
    using Limits = std::numeric_limits<Byte>;
    return eachLane([](int x) { return static_cast<Byte>(std::clamp<int>(x, Limits::min(), Limits::max())); },
                    v);
}

template <class T>
Vector<T> SumOfLanes(ScalableTag<T> tag, Vector<T> v) {
    T sum = 0;
    for (const T each : v.raw) sum += each;
    return Set(tag, sum);
}
inline F MaxOfLanes(ScalableTag<float> tag, F v) {
    return Set(tag, std::ranges::max(v.raw));
}
template <class T>
Vector<T> everyOther(Vector<T> high, Vector<T> low, int i) {
    return eachLane([&] { return i += 2, i - 2 < width ? low.raw[i - 2] : high.raw[i - 2 - width]; });
}
template <class T>
Vector<T> ConcatEven(ScalableTag<T> /*tag*/, Vector<T> high, Vector<T> low) {
    return everyOther(high, low, 0);
}
template <class T>
Vector<T> ConcatOdd(ScalableTag<T> /*tag*/, Vector<T> high, Vector<T> low) {
    return everyOther(high, low, 1);
}
inline I Iota(ScalableTag<std::int32_t> /*tag*/, int next) {
    return eachLane([&] { return next++; });
}

using Mask = Vector<bool>;

inline Mask operator!=(I a, I b) {
    return eachLane(std::not_equal_to(), a, b);
}
inline Mask FirstN(ScalableTag<float> /*tag*/, std::ptrdiff_t count) {
    return eachLane([&] { return count-- > 0; });
}
inline Mask RebindMask(ScalableTag<std::int32_t> /*tag*/, Mask mask) {
    return mask;
}
inline F IfThenElse(Mask mask, F yes, F no) {
    return eachLane([](bool is, float x, float y) { return is ? x : y; }, mask, yes, no);
}
inline auto CountTrue(ScalableTag<std::int32_t> /*tag*/, Mask mask) {
    return std::ranges::count(mask.raw, true);
}
inline I Compress(I v, Mask mask) {
    I kept{};
    for (int i = 0, count = 0; i < width; ++i)
        if (mask.raw[i]) kept.raw[count++] = v.raw[i];
    return kept;
}

}  // namespace hwy::HWY_NAMESPACE
// NOLINTEND(readability-identifier-naming)
