#pragma once

#include "engine/documents/pdf/pdf_text.h"

namespace dragoman::pdf {

/// The paragraphs in what `pdftohtml -xml` wrote. Any bytes are safe. Throws Error if no text can be read.
PdfText recoverText(std::string_view toolOutput, const std::stop_token& stop = {});

}  // namespace dragoman::pdf
