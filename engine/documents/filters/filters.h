#pragma once

#include "engine/documents/package.h"
#include "engine/documents/pass.h"

namespace dragoman {

// Each gives the paragraphs of a document to a pass, and puts in the translations that it gets. Errors read
// on from the name of the file.

std::string filterText(std::string_view text, Pass& pass);
/// Each line is a paragraph.
std::string filterLines(std::string_view text, Pass& pass);
std::string filterMarkdown(std::string_view text, Pass& pass);
std::string filterHtml(std::string_view text, Pass& pass);
std::string filterXhtml(std::string_view text, Pass& pass);
std::string filterSubRip(std::string_view text, Pass& pass);
std::string filterWebVtt(std::string_view text, Pass& pass);
std::string filterSubStation(std::string_view text, Pass& pass);
std::string filterGettext(std::string_view text, Pass& pass);
std::string filterXliff(std::string_view text, Pass& pass);
std::string filterJson(std::string_view text, Pass& pass);
std::string filterCsv(std::string_view text, Pass& pass);
std::string filterTsv(std::string_view text, Pass& pass);

/// Whether JSON is mostly words, and no program's settings.
bool holdsJsonMessages(std::string_view text);

void filterEpub(Package& package, Pass& pass);
/// DOCX, PPTX and XLSX.
void filterOfficeOpenXml(Package& package, Pass& pass);
/// ODT, ODP and ODS.
void filterOpenDocument(Package& package, Pass& pass);

}  // namespace dragoman
