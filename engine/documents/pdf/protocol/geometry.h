#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace dragoman::pdf {

/// 0xRRGGBB.
using Colour = std::uint32_t;
inline constexpr Colour noColour = 0xFFFFFFFF;

struct Point {
    double x = 0;
    double y = 0;
};

/// In points from the top left corner.
struct Box {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;

    static Box at(Point point) { return {point.x, point.y, point.x, point.y}; }

    double width() const { return right - left; }
    double height() const { return bottom - top; }
    double area() const { return std::max(width(), 0.0) * std::max(height(), 0.0); }
    double centre() const { return (left + right) / 2; }
    double middle() const { return (top + bottom) / 2; }
    /// Of a line of text. Few fonts are far from this.
    double baseline() const { return top + 0.8 * (bottom - top); }
    bool sharesWidthWith(const Box& other) const { return left < other.right && other.left < right; }
    bool sharesHeightWith(const Box& other) const { return top < other.bottom && other.top < bottom; }
    bool overlaps(const Box& other) const { return sharesWidthWith(other) && sharesHeightWith(other); }
    bool holds(const Box& other) const {
        return left <= other.left && top <= other.top && right >= other.right && bottom >= other.bottom;
    }
    bool holdsCentreOf(const Box& other) const { return holds(at({other.centre(), other.middle()})); }
    Box grown(double x, double y) const { return {left - x, top - y, right + x, bottom + y}; }
    Box within(const Box& other) const {
        return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
                std::min(bottom, other.bottom)};
    }
    Box mirrored(double pageWidth) const { return {pageWidth - right, top, pageWidth - left, bottom}; }
    void add(const Box& other) {
        *this = {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
                 std::max(bottom, other.bottom)};
    }
};

/// An affine map, with PDF's names for its numbers.
struct Matrix {
    double a = 1;
    double b = 0;
    double c = 0;
    double d = 1;
    double e = 0;
    double f = 0;

    static Matrix shift(double x, double y) { return {1, 0, 0, 1, x, y}; }
    static Matrix scaling(double factor) { return {factor, 0, 0, factor, 0, 0}; }
    /// Clockwise, in radians.
    static Matrix rotation(double angle, Point centre) {
        return shift(-centre.x, -centre.y)
            .then({std::cos(angle), std::sin(angle), -std::sin(angle), std::cos(angle), centre.x, centre.y});
    }
    /// Turns a page of this size clockwise by so many quarters.
    static Matrix turning(int turns, double width, double height) {
        return turns == 1   ? Matrix{0, 1, -1, 0, height, 0}
               : turns == 2 ? Matrix{-1, 0, 0, -1, width, height}
               : turns == 3 ? Matrix{0, -1, 1, 0, 0, width}
                            : Matrix{};
    }

    Point operator()(Point point) const {
        return {a * point.x + c * point.y + e, b * point.x + d * point.y + f};
    }
    /// The box around its image.
    Box operator()(const Box& box) const {
        Box result = Box::at((*this)(Point{box.left, box.top}));
        for (const Point corner :
             {Point{box.right, box.top}, {box.left, box.bottom}, {box.right, box.bottom}})
            result.add(Box::at((*this)(corner)));
        return result;
    }
    Matrix then(const Matrix& next) const {
        const Point origin = next(Point{e, f});
        return {a * next.a + b * next.c,
                a * next.b + b * next.d,
                c * next.a + d * next.c,
                c * next.b + d * next.d,
                origin.x,
                origin.y};
    }
    double determinant() const { return a * d - b * c; }
    Matrix inverse() const {
        const double by = determinant();
        return {d / by, -b / by, -c / by, a / by, (c * f - d * e) / by, (b * e - a * f) / by};
    }
};

/// What most of a line's letters reach above and below its baseline, in units of the font's size.
inline constexpr double usualAscent = 0.76;
inline constexpr double usualDescent = 0.22;

}  // namespace dragoman::pdf
