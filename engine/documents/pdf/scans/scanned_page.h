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

struct PageReading {
    Raster raster;
    Recognition recognition;
    /// What was done to the page to get the raster: clockwise quarter turns, and then a clockwise angle.
    int turns = 0;
    double angle = 0;
};

/// Replaces the page's text and shapes by what was recognised. The sheet gets the skew of its lines. Returns
/// whether words were left out as illegible.
bool adopt(const ScannedPage& page, const PageReading& reading);

}  // namespace dragoman::pdf
