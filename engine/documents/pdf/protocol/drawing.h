#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/documents/pdf/protocol/geometry.h"

// What `dragoman-pdf read` finds: the properties, and then a drawing of each page. Places are on the page as
// a viewer shows it.
namespace dragoman::pdf {

/// A drawn character, other than a space.
struct Glyph {
    static constexpr std::uint8_t slanted = 4;

    std::uint32_t id = 0;    // its place among those of its page
    std::uint32_t code = 0;  // in its font
    float x = 0;
    float y = 0;  // of the baseline
    float advance = 0;
    float size = 0;
    /// The clockwise quarter turns of the page that set it upright, or `slanted`.
    std::uint8_t turns = 0;
    std::uint8_t isHidden = 0;
    std::uint8_t isSerif = 0;
    std::uint8_t followsSpace = 0;
    std::uint8_t isUnmapped = 0;  // its font does not say which character it is

    double right() const { return x + advance; }
    Box box() const {
        const Matrix back = Matrix::turning((4 - turns) % 4, 0, 0).then(Matrix::shift(x, y));
        return back(Box{0, -usualAscent * size, advance, usualDescent * size});
    }
};

struct Shape {
    enum class Kind : std::uint32_t {
        Rule,   // a thin line, across or down
        Fill,   // a rectangle
        Curve,  // any other part of a drawing
        Picture,
        Other,  // a form field, a note, text that stays, or ink on a scan
    };

    Box box;
    Kind kind = Kind::Other;
    std::uint32_t id = 0;      // 0 if it cannot be taken out by itself
    Colour colour = noColour;  // of a fill, where that is plain
};

/// A part of a link or a highlight, which belongs to the words under it.
struct Anchor {
    Box box;
    std::int64_t id = 0;  // of its annotation, from 1
};

struct PageDrawing {
    double width = 0;
    double height = 0;
    Box visible;
    std::vector<Glyph> glyphs;
    std::vector<Shape> shapes;
    std::vector<Anchor> anchors;
};

/// What a PDF has beside its pages.
struct Properties {
    /// The title, bookmarks and notes.
    std::vector<std::string> labels;
    bool isSigned = false;
    bool isTagged = false;
    bool isArchival = false;
};

}  // namespace dragoman::pdf
