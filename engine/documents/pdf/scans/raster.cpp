#include "engine/documents/pdf/scans/raster.h"

#include <array>
#include <sstream>

#include "platform/error.h"

namespace dragoman::pdf {
namespace {

// Of 255. Less is the grain of paper.
constexpr int minEdgeContrast = 60;

using Histogram = std::array<std::size_t, 256>;

int quantileOf(const Histogram& counts, double share) {
    double left = 0;
    for (const std::size_t each : counts) left += share * static_cast<double>(each);
    int value = 0;
    while (value < 255 && (left -= static_cast<double>(counts[value])) > 0) ++value;
    return value;
}

Colour medianOf(const std::array<Histogram, 3>& channels) {
    return quantileOf(channels[0], 0.5) << 16 | quantileOf(channels[1], 0.5) << 8 |
           quantileOf(channels[2], 0.5);
}

}  // namespace

Raster::Raster(std::string file) : file_(std::move(file)) {
    std::istringstream header(file_.substr(0, 64));
    std::string kind;
    int brightest = 0;
    header >> kind >> width_ >> height_ >> brightest;
    start_ = static_cast<std::size_t>(header.tellg()) + 1;
    if (!header || kind != "P6" || width_ <= 0 || height_ <= 0 ||
        file_.size() != start_ + 3ULL * width_ * height_)
        throw Error("has a page that cannot be drawn");
}

Raster Raster::turned(int turns) const {
    const auto [width, height] = turns % 2 == 1 ? std::pair(height_, width_) : std::pair(width_, height_);
    const Matrix back = Matrix::turning(turns, width_ - 1, height_ - 1).inverse();
    std::string file = fmt::format("P6\n{} {}\n255\n", width, height);
    file.reserve(file_.size());
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x) {
            const Point own = back(Point{static_cast<double>(x), static_cast<double>(y)});
            file.append(at(static_cast<int>(own.x), static_cast<int>(own.y)), 3);
        }
    return Raster(std::move(file));
}

Raster Raster::rotated(double angle) const {
    const Matrix back = Matrix::rotation(-angle, {width_ / 2.0, height_ / 2.0});
    Raster result = *this;
    auto next = result.file_.begin() + static_cast<std::ptrdiff_t>(start_);
    for (int y = 0; y < height_; ++y)
        for (int x = 0; x < width_; ++x) {
            const Point own = back(Point{static_cast<double>(x), static_cast<double>(y)});
            next = std::copy_n(at(std::clamp(static_cast<int>(std::lround(own.x)), 0, width_ - 1),
                                  std::clamp(static_cast<int>(std::lround(own.y)), 0, height_ - 1)),
                               3, next);
        }
    return result;
}

Raster::Print Raster::printIn(const Box& box) const {
    const Box own = box.within({0, 0, static_cast<double>(width_), static_cast<double>(height_)});
    if (own.area() < 4) return {};
    const auto forEachPixel = [&](const auto& work) {
        for (int y = static_cast<int>(own.top); y < own.bottom; ++y)
            for (int x = static_cast<int>(own.left); x < own.right; ++x) work(x, y);
    };
    Histogram all{};
    forEachPixel([&](int x, int y) { ++all[lightness(x, y)]; });
    const int paper = quantileOf(all, 0.5);
    const int darkest = quantileOf(all, 0.02);
    const int lightest = quantileOf(all, 0.98);
    const int contrast = std::max(paper - darkest, lightest - paper);
    std::array<Histogram, 3> ofPaper{};
    std::array<Histogram, 3> ofInk{};
    double inked = 0;
    double strokes = 0;
    bool wasInked = false;
    forEachPixel([&](int x, int y) {
        const int distance = std::abs(lightness(x, y) - paper);
        const bool isInked = 2 * distance > contrast;
        inked += isInked ? 1 : 0;
        strokes += isInked && !wasInked ? 1 : 0;
        wasInked = isInked;
        // The edges of letters are neither.
        for (int i = 0; i < 3 && (5 * distance <= contrast || 10 * distance >= 9 * contrast); ++i)
            ++(isInked ? ofInk : ofPaper)[i][channel(x, y, i)];
    });
    return {medianOf(ofPaper), medianOf(ofInk), inked / std::max(strokes, 1.0)};
}

bool Raster::hasEdge(int left, int top, int side) const {
    std::array<int, 3> darkest{255, 255, 255};
    std::array<int, 3> lightest{};
    // Four pixels at a time, so that noise cancels. The squares overlap, or an edge between two would be
    // missed.
    for (int y = top; y < std::min(top + side + 2, height_ - 1); y += 2)
        for (int x = left; x < std::min(left + side + 2, width_ - 1); x += 2)
            for (int i = 0; i < 3; ++i) {
                const int own = (channel(x, y, i) + channel(x + 1, y, i) + channel(x, y + 1, i) +
                                 channel(x + 1, y + 1, i)) /
                                4;
                darkest[i] = std::min(darkest[i], own);
                lightest[i] = std::max(lightest[i], own);
                if (lightest[i] - darkest[i] > minEdgeContrast) return true;
            }
    return false;
}

std::vector<Box> Raster::marksOutside(const std::vector<Box>& known, int side) const {
    std::vector<Box> marks;
    for (int top = 0; top < height_; top += side)
        for (int left = 0; left < width_; left += side) {
            const Box square = Box::at({left + side / 2.0, top + side / 2.0}).grown(side / 2.0, side / 2.0);
            if (!hasEdge(left, top, side) ||
                std::ranges::any_of(known, [&](const Box& each) { return each.overlaps(square); }))
                continue;
            if (!marks.empty() && marks.back().top == square.top &&
                marks.back().right + 2 * side >= square.left)
                marks.back().add(square);
            else
                marks.push_back(square);
        }
    std::vector<Box> things;
    for (Box mark : marks) {
        for (std::size_t joined = 1; joined > 0;)
            joined = std::erase_if(things, [&](const Box& each) {
                if (!each.grown(side, side).overlaps(mark)) return false;
                Box both = each;
                both.add(mark);
                if (std::ranges::any_of(known, [&](const Box& word) { return both.overlaps(word); }))
                    return false;
                mark = both;
                return true;
            });
        things.push_back(mark);
    }
    return things;
}

}  // namespace dragoman::pdf
