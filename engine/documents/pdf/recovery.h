#pragma once

#include "engine/documents/pdf/page.h"

namespace dragoman::pdf {

/// A font with no mapping gives its glyphs' numbers, which read as controls, symbols or private characters.
bool isUnreadable(const SourcePage& page);

/// Whether it may show words that it has no characters for.
bool needsOcr(const SourcePage& page);

/// Throws Error if no page has text that can be read.
void requireText(const std::vector<SourcePage>& pages, const std::string& language = {});

/// The paragraphs and the notices. The pages are numbered from 1 with no gaps.
PdfText recoverText(std::vector<SourcePage> sources, PdfReading reading, const std::stop_token& stop = {});

/// The same from what `pdftohtml -xml` wrote, alone. Any bytes are safe. Throws Error if no text can be read.
PdfText recoverText(std::string_view toolOutput);

/// Such as "page 2" or "pages 2-4, 7". They are in order.
std::string listOfPages(const std::vector<int>& pages);

}  // namespace dragoman::pdf
