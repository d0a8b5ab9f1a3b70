#pragma once

#include "app/pdf_tool/objects.h"
#include "engine/documents/pdf/protocol/drawing.h"

namespace dragoman::pdf {

Properties propertiesOf(QPDF& file);

/// The labels are those of propertiesOf(), in their order. What is no longer true of the file goes: its tags,
/// its claim to be PDF/A, and the rights that a signature gave. A blank language changes none.
void setProperties(QPDF& file, const std::vector<std::string>& labels, const std::string& language);

}  // namespace dragoman::pdf
