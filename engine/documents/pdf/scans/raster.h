#pragma once

#include "engine/documents/pdf/sheet.h"

namespace dragoman::pdf {

/// The pixels of a page. Its boxes are in pixels.
class Raster {
public:
    /// What some text is drawn with.
    struct Print {
        Colour paper = 0xFFFFFF;
        Colour ink = 0;
        double strokeWidth = 0;
    };

    /// From a binary PPM file.
    explicit Raster(std::string file);

    int width() const { return width_; }
    int height() const { return height_; }
    const std::string& file() const { return file_; }

    /// Clockwise.
    Raster turned(int turns) const;
    /// Clockwise about its centre, in radians, and of the same size.
    Raster rotated(double angle) const;
    Print printIn(const Box& box) const;
    /// What is drawn outside `known`, to within `side` pixels: a box around each thing, or rows of boxes
    /// along one that has something known in it.
    std::vector<Box> marksOutside(const std::vector<Box>& known, int side) const;

private:
    const char* at(int x, int y) const {
        return &file_[start_ + 3 * (static_cast<std::size_t>(y) * width_ + x)];
    }
    int channel(int x, int y, int i) const { return static_cast<unsigned char>(at(x, y)[i]); }
    int lightness(int x, int y) const {
        return (channel(x, y, 0) + 2 * channel(x, y, 1) + channel(x, y, 2)) / 4;
    }
    bool hasEdge(int left, int top, int side) const;

    std::string file_;
    std::size_t start_ = 0;
    int width_ = 0;
    int height_ = 0;
};

}  // namespace dragoman::pdf
