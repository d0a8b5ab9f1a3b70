#include "app/pdf_tool/paths.h"

namespace dragoman::pdf {
namespace {

// In points.
constexpr double maxRuleWidth = 3.1;
constexpr double maxSlope = 0.3;

}  // namespace

Shape shapeOf(const Box& box, Shape::Kind kind) {
    const bool isThin = std::min(box.width(), box.height()) < maxRuleWidth;
    return {box, isThin && kind != Shape::Kind::Curve ? Shape::Kind::Rule : kind};
}

void Path::moveTo(Point point) {
    start_ = current_ = point;
    parts_.push_back({Box::at(point), Shape::Kind::Fill});
}

void Path::lineTo(Point point) {
    curveTo({point});
}

void Path::curveTo(const std::vector<Point>& points) {
    if (parts_.empty()) moveTo(points.front());
    Box box = Box::at(current_);
    for (const Point each : points) box.add(Box::at(each));
    current_ = points.back();
    const bool isStraight = std::min(box.width(), box.height()) < maxSlope;
    if (box.width() + box.height() > 0)
        segments_.push_back({box, isStraight ? Shape::Kind::Fill : Shape::Kind::Curve});
    parts_.back().box.add(box);
    if (!isStraight) parts_.back().kind = Shape::Kind::Curve;
}

void Path::close() {
    if (!parts_.empty()) lineTo(start_);
}

Box Path::box() const {
    Box box = parts_.empty() ? Box() : parts_.front().box;
    for (const Shape& part : parts_) box.add(part.box);
    return box;
}

std::vector<Shape> Path::filled() const {
    std::vector<Shape> shapes;
    for (const Shape& part : parts_)
        if (part.box.width() + part.box.height() > 0) shapes.push_back(shapeOf(part.box, part.kind));
    return shapes;
}

std::vector<Shape> Path::stroked(double lineWidth) const {
    std::vector<Shape> shapes;
    shapes.reserve(segments_.size());
    const double half = std::max(lineWidth / 2, 0.1);
    for (const Shape& each : segments_)
        shapes.push_back(shapeOf(
            each.box.grown(each.box.height() < maxSlope ? 0 : half, each.box.width() < maxSlope ? 0 : half),
            each.kind));
    return shapes;
}

}  // namespace dragoman::pdf
