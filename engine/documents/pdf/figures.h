#pragma once

#include "engine/documents/pdf/pdf_text.h"

namespace dragoman::pdf {

/// The pictures and drawings of its sheets that are no backgrounds, in the order of their paragraphs.
std::vector<PdfFigure> figuresOf(const PdfText& text);

}  // namespace dragoman::pdf
