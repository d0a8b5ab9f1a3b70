#pragma once

namespace dragoman {

/// A stored review opens only if its PDF gives the same sentences again. So a change in what is found gets a
/// new version, and the earlier ones go on finding what they found.
enum class PdfReaderVersion {
    TextAlone = 1,
    WithDrawing = 2,  // rules, pictures and scans
    /// Rows of tables at a page's edge, scans with stamps or footers, and words that look like code or
    /// numbers.
    Newest = 3,
};

}  // namespace dragoman
