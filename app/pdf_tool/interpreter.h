#pragma once

#include <functional>
#include <optional>

#include "app/pdf_tool/font.h"
#include "engine/documents/pdf/protocol/drawing.h"

namespace dragoman::pdf {

/// What it takes to draw a glyph again.
struct GlyphSource {
    Object font;
    std::string bytes;
    Matrix toPage;  // at a size of 1
};

/// What to take out of a page. A space goes with the glyph before it.
struct Removals {
    std::function<bool(const Glyph&, const GlyphSource&)> hasGlyph;
    std::set<std::uint32_t> shapes;
};

/// It leaves the graphics state as it found it.
struct Content {
    std::string data;
    Object resources;
    bool isChanged = false;
};

/// Follows the operators of pages, and of the form XObjects that they draw.
class Interpreter {
public:
    explicit Interpreter(QPDF& file) : file_(file), scratch_(Object::newStream(&file)) {}

    /// Without its anchors.
    PageDrawing read(const Object& page);
    /// All that stays keeps its place. A form that loses something is copied, since others may draw it too.
    Content without(const Object& page, const Removals& removals);

private:
    class Stream;
    struct Page;

    Content run(const Object& page, Page& progress);
    const Font& fontOf(Object dictionary);

    QPDF& file_;
    Object scratch_;
    std::map<std::string, Font> fonts_;
};

}  // namespace dragoman::pdf
