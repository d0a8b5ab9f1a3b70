#pragma once

#include "engine/documents/pdf/protocol/drawing.h"

namespace dragoman::pdf {

/// The path that a page's content is building, as boxes.
class Path {
public:
    void moveTo(Point point);
    void lineTo(Point point);
    /// The last is its end, and the others are its control points.
    void curveTo(const std::vector<Point>& points);
    void close();

    Box box() const;
    /// One for each closed part.
    std::vector<Shape> filled() const;
    /// One for each segment.
    std::vector<Shape> stroked(double lineWidth) const;

private:
    std::vector<Shape> parts_;
    std::vector<Shape> segments_;
    Point start_;
    Point current_;
};

/// A rule if it is thin.
Shape shapeOf(const Box& box, Shape::Kind kind);

}  // namespace dragoman::pdf
