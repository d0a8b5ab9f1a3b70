#pragma once

#include <span>

#include "engine/documents/pdf/pdf_text.h"

namespace dragoman::pdf {

/// A paragraph that is translated, or its part in one column, on its way to a frame.
struct Block {
    const PdfParagraph* paragraph = nullptr;
    std::span<const PdfLine> lines;
    double size = 0;
    Box text;   // around its lines
    Box whole;  // with its marker and leaders
    /// As far as it could reach with nothing in its way: the page's margins, its background or its cell.
    Box limits;
    /// The free stretch of its rows.
    double freeLeft = 0;
    double freeRight = 0;
    /// Whether that ends at rules or at the edges of a background, on both sides.
    bool isEnclosed = false;
    Frame frame;

    const PdfLine& first() const { return lines.front(); }
    bool isCell() const { return paragraph->role == PdfParagraph::Role::Cell; }
    bool startsParagraph() const { return lines.data() == paragraph->lines.data(); }
    bool endsParagraph() const { return &lines.back() == &paragraph->lines.back(); }
    /// Whether it is in a column of prose, whose edges it should keep.
    bool isInColumn() const {
        return !isCell() && !isEnclosed && first().columnRight - first().columnLeft > 14 * size;
    }
    /// Without the tips of its letters, which its neighbours may touch.
    Box coreOf(const Box& box) const {
        return box.grown(-std::min(0.3 * size, box.width() / 3), -0.22 * size);
    }
    Box taken() const {
        Box box = frame.room;
        box.add(whole);
        return box;
    }
};

/// Sets its frame's alignment, by its own lines, or else by the sheet's others and the room around it.
void findAlignment(Block& block, std::span<const PdfLine* const> linesOfSheet);

}  // namespace dragoman::pdf
