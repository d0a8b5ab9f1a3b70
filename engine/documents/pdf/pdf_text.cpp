#include "engine/documents/pdf/pdf_text.h"

#include "engine/documents/pdf/recovery.h"
#include "engine/support/progress.h"
#include "platform/child_process.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr std::chrono::seconds maxTime{120};
constexpr std::size_t maxOutputBytes = 128'000'000;  // some ten thousand pages
constexpr std::size_t maxToolMemory = 4'000'000'000;
// Readers look this far for the marks at either end of the file.
constexpr std::size_t markDistance = 2048;

bool mentions(std::string_view text, std::string_view words) {
    return text.find(words) != std::string_view::npos;
}

void requireSuccess(const ChildResult& result) {
    using End = ChildResult::End;
    if (result.end == End::NotInstalled)
        throw Error("is a PDF, which needs the program pdftohtml; install the package poppler-utils");
    if (result.end == End::TooSlow)
        throw Error("takes over {} seconds to read; split it into smaller files", maxTime.count());
    if (result.end == End::TooMuchOutput)
        throw Error("has too much text to read at once; split it into smaller files");
    if (mentions(result.complaints, "Incorrect password"))
        throw Error("is protected by a password; open it in a PDF viewer and save a copy without one");
    if (mentions(result.complaints, "Copying of text"))
        throw Error("is protected against copying its text; ask its author for a copy that allows it");
}

}  // namespace

PdfText readPdf(std::string_view bytes, const std::stop_token& stop) {
    if (!mentions(bytes.substr(0, markDistance), "%PDF-"))
        throw Error("is not a PDF, or its start is damaged; get a new copy");
    // Poppler's library is under the GPL, so it stays in a process of its own. The hidden text is that of
    // OCR. The last word is a name that the tool demands and does not use.
    const ChildResult result = runChild({"pdftohtml", "-xml", "-i", "-stdout", "-hidden", "-zoom", "1",
                                         "-noroundcoord", "-fontfullname", "-enc", "UTF-8", "-", "unused"},
                                        bytes, {maxTime, maxOutputBytes, maxToolMemory}, stop);
    if (result.end == ChildResult::End::Stopped) throw Cancelled();
    requireSuccess(result);

    const bool isCutShort =
        !mentions(bytes.substr(bytes.size() - std::min(bytes.size(), markDistance)), "%%EOF");
    const bool lacksEncodings = mentions(result.complaints, "Missing language pack");
    const bool hasText = mentions(result.output, "<text ");
    if (lacksEncodings && !hasText)
        throw Error("has East Asian fonts that cannot be read; install the package poppler-data");
    if (result.end == ChildResult::End::Failed ||
        (!hasText && (isCutShort || mentions(result.complaints, "Syntax Error"))))
        throw Error("is damaged or truncated; get a new copy");

    PdfText text = pdf::recoverText(result.output, stop);
    if (isCutShort) text.notices.emplace_back("The PDF seems to be truncated, so some text may be missing.");
    if (lacksEncodings)
        text.notices.emplace_back("Some East Asian text was left out; install the package poppler-data.");
    return text;
}

}  // namespace dragoman
