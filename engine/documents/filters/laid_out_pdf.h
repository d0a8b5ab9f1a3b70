#pragma once

#include "engine/documents/pass.h"
#include "engine/documents/pdf/pdf_text.h"

namespace dragoman {

/// Text that keeps less of its size is flagged.
inline constexpr double minReadableScale = 0.7;

/// The PDF with translations in the place of its text, which was read for a layout. With `turnsUpright`, a
/// scanned page is turned so that it can be read.
std::string laidOut(std::string_view bytes, const PdfText& source, bool turnsUpright, Pass& pass);

}  // namespace dragoman
