#pragma once

#include "engine/documents/pdf/protocol/drawing.h"
#include "engine/documents/pdf/protocol/plan.h"

namespace dragoman::pdf {

/// A page, turned so that some of its text is upright, and what it has beside that text. A page with text in
/// several directions has a sheet for each.
struct Sheet {
    int index = 0;
    int page = 0;
    int turns = 0;
    Matrix toPage;
    Box visible;
    bool isScan = false;
    /// Whether its words have glyphs for the spaces between them, as word processors write them.
    bool drawsSpaces = false;
    std::vector<Shape> shapes;
    std::vector<Anchor> anchors;

    /// Whether something stands between `left` and `right` at the height `y`, such as a rule or the key of a
    /// legend.
    bool hasShapeBetween(double left, double right, double y) const {
        return std::ranges::any_of(shapes, [&](const Shape& each) {
            const Box& box = each.box;
            return box.top < y && y < box.bottom && box.height() > 2 && left - 1 < box.left &&
                   box.right < right + 1 && left - 0.5 < box.centre() && box.centre() < right + 0.5;
        });
    }
};

/// What a piece of text has put on its sheet. It is empty where only the text was read.
struct Ink {
    const Sheet* sheet = nullptr;
    /// From left to right. Those of a scan are guessed.
    std::vector<Glyph> glyphs;
    std::vector<std::uint32_t> rules;  // the ids of its underlines and the like
    std::vector<SheetPlan::Patch> patches;
    std::vector<std::string> unsureWords;
    double baseline = 0;
    double size = 0;

    void add(const Ink& other);
    /// Whether `next` stands a tab or a cell further on, and not a space.
    bool isTabbedFrom(const Ink& next, char32_t firstOfNext) const;
    /// It must have glyphs.
    Box box() const;
};

}  // namespace dragoman::pdf
