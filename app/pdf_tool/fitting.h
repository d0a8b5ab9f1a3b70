#pragma once

#include "app/pdf_tool/shaping.h"

namespace dragoman::pdf {

/// A frame's part of its text, broken into lines.
struct SetFrame {
    struct Line {
        std::size_t begin = 0;  // in bytes
        std::size_t end = 0;
        double left = 0;  // of its room
        double right = 0;
        double baseline = 0;
    };

    std::vector<Line> lines;
    double scale = 1;
};

/// One for each frame of the plan. A text takes the room that it has, then tightens its leading, then
/// shrinks.
std::vector<SetFrame> fit(const Plan& plan, const std::vector<Measures>& measures);

}  // namespace dragoman::pdf
