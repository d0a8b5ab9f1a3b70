#pragma once

#include "engine/documents/pass.h"
#include "engine/documents/pdf/pdf_text.h"

namespace dragoman {

/// The paragraphs of a PDF, translated, as a new document whose format is "docx", "html" or "text".
std::string reflowed(std::string_view bytes, const PdfText& pdf, std::string_view format, Pass& pass);

}  // namespace dragoman
