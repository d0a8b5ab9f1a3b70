#pragma once

#include <span>

#include "engine/documents/pdf/page.h"

namespace dragoman::pdf {

/// Parts the runs of a line by what the page draws around them: links, underlines and strokes. Formulas,
/// symbols, raised and lowered marks, and with `keepsCode` monospaced text, become cutouts. The runs and the
/// fragments are from left to right. The rules that belong to the line go into its ink.
std::vector<PdfRun> withInlineLooks(const std::vector<PdfRun>& runs,
                                    std::span<const Fragment* const> fragments, Ink& line, bool keepsCode);

/// Some glyphs of a line.
Cutout cutoutOf(std::span<const Glyph> glyphs, const Ink& line, Colour colour);

}  // namespace dragoman::pdf
