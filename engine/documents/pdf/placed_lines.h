#pragma once

#include "engine/documents/pdf/line_joiner.h"

namespace dragoman::pdf {

/// Gives a paragraph its lines for a layout, its marker and its leaders, and the runs that are left. The
/// passage points into `all`, which is in reading order.
void placeLines(PdfParagraph& paragraph, const Passage& passage, const Line* all,
                const std::vector<Page>& pages, const LineJoiner& joiner);

}  // namespace dragoman::pdf
