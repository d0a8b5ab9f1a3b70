#pragma once

#include "engine/compare/comparison.h"

namespace dragoman {

struct PlotStyle {
    double width = 720;
    double height = 360;
    std::string font = "sans-serif";
    std::string text = "#222222";
    std::string quiet = "#666666";
    std::string grid = "#e4e4e4";
    std::string accent = "#1f6fb2";
    std::optional<std::size_t> ringed;  // a column to draw a ring around
};

struct Plot {
    struct Point {
        std::size_t column = 0;
        double x = 0;
        double y = 0;
    };

    std::string svg;
    std::vector<Point> points;
};

/// Speed against chrF, for the columns that have both. The best trade-offs are coloured, named, and joined by
/// a line.
Plot plotTradeOffs(const Comparison& comparison, const std::string& measureName, const PlotStyle& style = {});

/// A bar for the speed of each finished column, as SVG.
std::string plotSpeeds(const Comparison& comparison, PlotStyle style = {});

}  // namespace dragoman
