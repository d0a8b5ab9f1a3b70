#pragma once

#include <string>
#include <vector>

namespace dragoman::testing {

/// Entries to add to the dictionaries of a PDF.
struct PdfParts {
    std::string trailer;
    std::string catalog;
    std::string page;
    /// The content of the form XObject /X.
    std::string form;
};

/// A page of 600 × 800 points for each content stream. The fonts are /F Helvetica, /B its bold, /T Times, /C
/// Courier and /S Symbol.
std::string pdfOf(const std::vector<std::string>& streams, const PdfParts& parts = {});

/// Lines of 10 points, 12 apart. `y` is the first baseline, from the top of the page.
std::string linesAt(double x, double y, const std::vector<std::string>& lines, const char* font = "/F 10");

}  // namespace dragoman::testing
