#pragma once

#include "engine/documents/pdf/page.h"

namespace dragoman::pdf {

/// Lines that no horizontal cut can part: a row, or rows of columns whose heights are out of step.
struct Band {
    std::vector<Line*> lines;
    Box box;
    /// The lines that are drawn first and last.
    const Line* earliest = nullptr;
    const Line* latest = nullptr;

    void add(Line* line);
    void add(const Band& other);
};

/// From the top down.
std::vector<Band> bandsOf(std::vector<Line*> lines);

/// The strips from top to bottom that no line has touched so far, between lines on either side.
class Gutters {
public:
    Gutters() = default;
    explicit Gutters(const Band& band) { add(band); }

    void add(const Band& band);
    std::size_t count() const { return covered_.empty() ? 0 : covered_.size() - 1; }
    double widest() const;
    /// Counted from 0 at the left. A line that spans columns is in the first of them.
    std::size_t columnOf(const Line& line) const;
    /// The left and right edge of its lines.
    std::pair<double, double> extentOf(std::size_t column) const { return covered_[column]; }
    /// The lines of each column.
    std::vector<Band> split(const Band& band) const;

private:
    void add(const Line& line);

    std::vector<std::pair<double, double>> covered_;  // from left to right
};

}  // namespace dragoman::pdf
