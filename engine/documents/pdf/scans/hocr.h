#pragma once

#include <string>
#include <vector>

#include "engine/documents/pdf/protocol/drawing.h"

namespace dragoman::pdf {

/// What Tesseract saw on one page, in pixels.
struct Recognition {
    struct Word {
        std::string text;
        Box box;
        double confidence = 0;  // from 0 to 100
    };
    struct Row {
        std::vector<Word> words;  // in reading order
        Point start;              // of its baseline
        double slope = 0;
        double height = 0;  // from the top of "l" to the bottom of "p"
        int paragraph = 0;
        double xHeight = 0;
    };

    std::vector<Row> rows;
    std::vector<Shape> shapes;
    bool hasTurnedRows = false;  // which are left out

    /// The letters of the words that it is sure of, less those of the others.
    double sureness() const;
    std::string text() const;
    /// The angle by which most of its rows fall, in radians.
    double skew() const;
    double usualHeight() const;
};

/// Of values with their weights, or 0.
double weightedMedianOf(std::vector<std::pair<double, double>> values);

/// From hOCR, which is XHTML. Any bytes are safe.
Recognition parseHocr(std::string_view hocr);

}  // namespace dragoman::pdf
