#pragma once

#include "engine/documents/pdf/page.h"

namespace dragoman::pdf {

/// Fills the sheet, whose page and turns are set, and gives each fragment its glyphs. A fragment is parted
/// where a rule crosses it. For a layout, only those that can be seen and replaced are kept.
void matchGlyphs(SourcePage& page, const PageDrawing& drawing, Sheet& sheet, PdfReading reading);

/// For each of its characters but the spaces, the index of its first glyph, and then the number of glyphs. It
/// is exact between words, and within one unless that has a ligature.
std::vector<std::size_t> glyphStartsOf(const Fragment& fragment);

}  // namespace dragoman::pdf
