#include "engine/compare/plot.h"

#include <cmath>
#include <numeric>

#include "engine/compare/wording.h"
#include "engine/text/markup.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr double fontSize = 12;
constexpr double letterWidth = 0.58 * fontSize;  // about

struct Box {
    double left, top, right, bottom;

    bool overlaps(const Box& other) const {
        return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
    }
    bool isWithin(const Box& other) const {
        return left >= other.left && right <= other.right && top >= other.top && bottom <= other.bottom;
    }
};

class Drawing {
public:
    Drawing(const PlotStyle& style, const std::string& title)
        : svg_(fmt::format(
              R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" role="img" font-family="{2}" font-size="{3}"><title>{4}</title>)",
              style.width, style.height, escapedForMarkup(style.font), fontSize, escapedForMarkup(title))) {}

    /// `y` is the middle of the text.
    void text(double x, double y, const char* anchor, const std::string& colour, std::string_view words) {
        svg_ += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill="{}">{}</text>)", x,
                            y + 0.35 * fontSize, anchor, colour, escapedForMarkup(words));
    }
    void line(const Box& ends, const std::string& colour, double width = 1) {
        svg_ += fmt::format(
            R"(<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}" stroke="{}" stroke-width="{}"/>)",
            ends.left, ends.top, ends.right, ends.bottom, colour, width);
    }
    void circle(const Plot::Point& centre, double radius, const std::string& edge, const std::string& fill,
                std::string_view title = {}) {
        svg_ += fmt::format(
            R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}" stroke="{}" stroke-width="1.5" fill="{}"><title>{}</title></circle>)",
            centre.x, centre.y, radius, edge, fill, escapedForMarkup(title));
    }
    std::string finished() const { return svg_ + "</svg>"; }

private:
    std::string svg_;
};

/// Speeds span orders of magnitude, so theirs is logarithmic.
struct Axes {
    Box area;
    double slowest, fastest, worst, best;

    double x(double speed) const {
        return std::lerp(area.left, area.right, std::log(speed / slowest) / std::log(fastest / slowest));
    }
    double y(double chrf) const { return std::lerp(area.bottom, area.top, (chrf - worst) / (best - worst)); }

    void draw(Drawing& drawing, const PlotStyle& style, const std::string& measureName) const {
        double last = -100;
        for (auto power = static_cast<int>(std::floor(std::log10(slowest))); std::pow(10, power) < fastest;
             ++power) {
            for (const double multiple : fastest / slowest < 8
                                             ? std::vector{1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 7.0}
                                             : std::vector{1.0, 2.0, 5.0}) {
                const double speed = multiple * std::pow(10, power);
                if (speed < slowest || speed > fastest || x(speed) < last + 42) continue;
                last = x(speed);
                drawing.line({last, area.top, last, area.bottom}, style.grid);
                drawing.text(last, area.bottom + 12, "middle", style.quiet, numberText(speed));
            }
        }
        double step = 20;
        for (const double finer : {10.0, 5.0, 2.0, 1.0, 0.5, 0.2})
            if ((best - worst) / finer <= 7) step = finer;
        for (auto i = static_cast<int>(std::ceil(std::max(worst, 0.0) / step));
             i * step <= std::min(best, 100.0); ++i) {
            drawing.line({area.left, y(i * step), area.right, y(i * step)}, style.grid);
            drawing.text(area.left - 8, y(i * step), "end", style.quiet,
                         fmt::format("{:.{}f}", i * step, step < 1 ? 1 : 0));
        }
        drawing.text(8, 12, "start", style.quiet, "↑ " + measureName);
        drawing.text(area.right, area.bottom + 31, "end", style.quiet, "Words a second →");
        drawing.text(area.left, area.bottom + 31, "start", style.accent, "● Best trade-offs");
    }
};

Axes axesFor(const Comparison& comparison, const PlotStyle& style) {
    std::vector<double> speeds;
    std::vector<double> scores;
    for (const Column& column : comparison.columns) {
        if (!column.quality) continue;
        speeds.push_back(column.timing.wordsPerSecond());
        scores.push_back(column.quality->chrf);
    }
    const auto [slowest, fastest] =
        speeds.empty() ? std::ranges::minmax({100.0, 1000.0}) : std::ranges::minmax(speeds);
    const auto [worst, best] =
        scores.empty() ? std::ranges::minmax({40.0, 60.0}) : std::ranges::minmax(scores);
    const double margin = std::max(0.5, 0.15 * (best - worst));
    return {{44, 28, style.width - 12, style.height - 42},
            slowest / 1.4,
            fastest * 1.4,
            worst - margin,
            best + margin};
}

/// Beside the point, or else, if it `mayStandOff`, further above or below.
std::vector<Box> placesFor(const Plot::Point& point, double width, const Box& area, bool mayStandOff) {
    std::vector<Box> places;
    const auto add = [&](double left, double down) {
        places.push_back({left, point.y + down - 7, left + width, point.y + down + 7});
    };
    const double centred = std::max(std::min(point.x - width / 2, area.right - width - 1), area.left);
    add(point.x + 12, 0);
    add(point.x - width - 12, 0);
    add(point.x + 9, -14);
    add(point.x - width - 9, 14);
    add(centred, -18);
    add(point.x - width - 9, -14);
    add(point.x + 9, 14);
    add(centred, 18);
    if (mayStandOff)
        for (const double down : {-34, 34, -50, 50, -66, 66, -82, 82}) add(centred, down);
    return places;
}

/// The first of the places that covers nothing that is `taken`.
std::optional<Box> freePlace(std::span<const Box> places, const Plot::Point& point, const Box& area,
                             std::span<const Plot::Point> points, std::span<const Box> taken) {
    for (const Box& box : places) {
        // It must not seem to belong to another point.
        const auto isNear = [&](const Plot::Point& other) {
            return other.column != point.column &&
                   box.overlaps({other.x - 13, other.y - 13, other.x + 13, other.y + 13});
        };
        if (box.isWithin(area) && std::ranges::none_of(points, isNear) &&
            std::ranges::none_of(taken, [&](const Box& other) { return box.overlaps(other); }))
            return box;
    }
    return {};
}

/// Returns the room that the line to a distant label takes.
Box drawLabel(Drawing& drawing, const Plot::Point& point, const Box& box, const std::string& words,
              const std::string& colour) {
    const double middle = std::midpoint(box.top, box.bottom);
    const bool isLeft = box.right < point.x;
    drawing.text(isLeft ? box.right : box.left, middle, isLeft ? "end" : "start", colour, words);
    if (std::abs(middle - point.y) < 24) return box;
    const Box line = middle < point.y ? Box{point.x, box.bottom, point.x, point.y - 7}
                                      : Box{point.x, point.y + 7, point.x, box.top};
    drawing.line(line, colour, 0.5);
    return line;
}

}  // namespace

Plot plotTradeOffs(const Comparison& comparison, const std::string& measureName, const PlotStyle& style) {
    const Axes axes = axesFor(comparison, style);
    Drawing drawing(style, "Speed against " + measureName);
    axes.draw(drawing, style, measureName);
    Plot plot;
    for (std::size_t i = 0; i < comparison.columns.size(); ++i)
        if (const Column& column = comparison.columns[i]; column.quality)
            plot.points.push_back({i, axes.x(column.timing.wordsPerSecond()), axes.y(column.quality->chrf)});
    const auto isBest = [&](const Plot::Point& point) {
        return comparison.isBestTradeOff(comparison.columns[point.column]);
    };
    std::ranges::sort(plot.points, {},
                      [&](const Plot::Point& point) { return std::pair(!isBest(point), point.x); });

    std::vector<Box> taken;
    for (std::size_t i = 0; i < plot.points.size(); ++i) {
        const Plot::Point& point = plot.points[i];

        if (i == 0 || !isBest(point)) continue;
        const Plot::Point& before = plot.points[i - 1];
        drawing.line({before.x, before.y, point.x, point.y}, style.accent, 1.5);
        for (int part = 1; part < 20; ++part) {
            const double x = std::lerp(before.x, point.x, part / 20.0);
            const double y = std::lerp(before.y, point.y, part / 20.0);
            taken.push_back({x, y, x, y});
        }
    }
    for (const Plot::Point& point : plot.points) {
        const std::string& name = comparison.columns[point.column].label;
        if (point.column == style.ringed) drawing.circle(point, 9, style.text, "none");
        const std::string& colour = isBest(point) ? style.accent : style.quiet;
        drawing.circle(point, isBest(point) ? 5 : 2.5, colour, colour, name);
        const std::vector<Box> places = placesFor(
            point, letterWidth * static_cast<double>(countCharacters(name)), axes.area, isBest(point));
        if (const auto box = freePlace(places, point, axes.area, plot.points, taken)) {
            taken.push_back(*box);
            taken.push_back(drawLabel(drawing, point, *box, name, isBest(point) ? style.text : style.quiet));
        }
    }
    plot.svg = drawing.finished();
    return plot;
}

std::string plotSpeeds(const Comparison& comparison, PlotStyle style) {
    constexpr double pitch = 44;
    style.height = pitch * static_cast<double>(comparison.finishedColumns());
    Drawing drawing(style, "Words a second");
    double top = 0;
    for (const Column& column : comparison.columns) {
        if (!column.isDone()) continue;
        drawing.text(
            0, top + 10, "start", style.text,
            fmt::format("{}: {} words a second", column.label, numberText(column.timing.wordsPerSecond())));
        drawing.line({0, top + 28, style.width / comparison.slownessOf(column), top + 28}, style.accent, 14);
        top += pitch;
    }
    return drawing.finished();
}

}  // namespace dragoman
