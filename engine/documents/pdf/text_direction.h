#pragma once

#include "engine/documents/pdf/pdf_text.h"

namespace dragoman::pdf {

/// The letters that are written from right to left, less those that are not.
std::ptrdiff_t rightToLeftLead(std::string_view text);

enum class Direction { LeftToRight, RightToLeft };

/// Turns a line from the order on the page into the order of reading.
std::vector<PdfRun> inLogicalOrder(std::vector<PdfRun> runs, Direction direction);

}  // namespace dragoman::pdf
