#pragma once

#include "engine/documents/package.h"
#include "engine/documents/pass.h"

namespace dragoman {

/// Whether translateWorkbook() takes care of a part.
bool isWorkbookPart(std::string_view name);

/// Translates the cells, notes, tables, prompts, headers and footers of an XLSX file.
void translateWorkbook(Package& package, Pass& pass);

}  // namespace dragoman
