#pragma once

#include <span>

#include "engine/documents/pdf/page.h"

// The steps from the tool's output to paragraphs, in their order.
namespace dragoman::pdf {

/// Skips whatever it cannot understand. The pages are numbered from 1 with no gaps.
std::vector<SourcePage> parseToolOutput(std::string_view output, const std::stop_token& stop,
                                        PdfReaderVersion version = PdfReaderVersion::Newest);

struct LineOptions {
    bool isForLayout = false;
    bool keepsCode = false;  // whether monospaced text is code
};

/// Joins the fragments that are drawn side by side, and puts their text in logical order.
Page buildLines(SourcePage source, const LineOptions& options);

/// The size of most of the text.
double commonestSize(const std::vector<Page>& pages);

void setRunningHeadsAside(std::vector<Page>& pages, double bodySize);

/// Moves the page's lines to `lines`, and tells each its flow, column and cell.
void appendInReadingOrder(Page& page, std::vector<Line>& lines, PdfReading reading);

/// The paragraphs within each flow, which point into `lines`. Gives the lines their margins.
std::vector<Passage> findPassages(std::span<Line> lines, double bodySize);

void assignRoles(std::vector<Passage>& passages, double bodySize);

/// Joins the parts of paragraphs that a column, a page or a figure interrupts.
void joinOverBreaks(std::vector<Passage>& passages);

}  // namespace dragoman::pdf
