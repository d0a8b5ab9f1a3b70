#pragma once

#include "engine/documents/filters/office/cell_texts.h"
#include "engine/documents/markup/markup_tree.h"

namespace dragoman {

/// Tells `texts` what the formulas, filters and pivot tables of an OpenDocument spreadsheet rely on.
void surveySpreadsheet(const MarkupTree& xml, const Node& spreadsheet, CellTexts& texts);

}  // namespace dragoman
