#include "engine/documents/package.h"
#include "engine/documents/pdf/recovery.h"
#include "engine/documents/pdf/scans/picture_header.h"
#include "engine/support/folders.h"
#include "engine/text/unicode.h"
#include "platform/error.h"
#include "tests/support/made_up_translation.h"

namespace dragoman {
namespace {

/// The input is a part, so that the fuzzer's changes reach the filters and not only the checksums.
std::string packageAround(const std::string& format, const std::string& part) {
    if (format == "docx") return Package::of({{"[Content_Types].xml", "<a/>"}, {"word/document.xml", part}});
    if (format == "xlsx") return Package::of({{"[Content_Types].xml", "<a/>"}, {"xl/workbook.xml", part}});
    if (format == "odt") return Package::of({{"mimetype", "opendocument.text"}, {"content.xml", part}});
    if (format == "epub")
        return Package::of(
            {{"META-INF/container.xml", "<rootfile full-path='a'/>"}, {"a", part}, {"b", "<p>Page</p>"}});
    return part;
}

/// Anything but a clear error is a finding, and so is a result that can no longer be read. The format is
/// named by DRAGOMAN_FUZZ_READER.
void fuzz(const std::string& input) {
    static const std::string format = environment({"DRAGOMAN_FUZZ_READER"});
    std::optional<Document> document;
    try {
        if (format == "pdf") return static_cast<void>(pdf::recoverText(input));
        if (input.starts_with("%PDF") || isPicture(input)) return;
        document.emplace(packageAround(format, input), "input",
                         DocumentOptions{format == "zip" ? "" : format});
    } catch (const Error& error) {
        // A library's own exception has no message for a user.
        if (std::string_view(error.what()).find("basic_string") != std::string_view::npos) throw;
        return;
    }
    // A part that is only copied may turn out damaged as late as that.
    if (format == "zip") return;
    const testing::MadeUpOptions options{{"en", input.size() % 2 == 0 ? "de" : "ar"}, input.size() % 3 == 0};
    const std::string result = testing::translatedBy(testing::backwards, *document, options).bytes;
    if (isUtf8(input) && isAmong(format, "docx xlsx odt epub xliff po json csv ass"))
        document.emplace(result, "result", DocumentOptions{std::string(document->format().name)});
}

}  // namespace
}  // namespace dragoman

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    dragoman::fuzz({reinterpret_cast<const char*>(data), size});
    return 0;
}
