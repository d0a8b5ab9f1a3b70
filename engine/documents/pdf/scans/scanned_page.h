#pragma once

#include "engine/documents/pdf/page.h"
#include "engine/documents/pdf/scans/hocr.h"
#include "engine/documents/pdf/scans/raster.h"

namespace dragoman::pdf {

/// A page that OCR is to read.
struct ScannedPage {
    SourcePage& text;
    Sheet& sheet;
};

/// Replaces the page's text and shapes by what was recognised in the raster, which is the page after `turns`. The
/// sheet gets the skew of its lines. Returns whether words were left out as illegible.
bool adopt(const ScannedPage& page, const Recognition& recognition, const Raster& raster, int turns);

}  // namespace dragoman::pdf
