#include "engine/documents/formats.h"

#include <re2/re2.h>

#include <array>

#include "engine/documents/filters/filters.h"
#include "engine/documents/pdf/scans/picture_header.h"
#include "engine/text/encodings.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view compoundFile = "\xD0\xCF\x11\xE0";
constexpr std::string_view zipSignature = "PK\3\4";

constexpr std::array<DocumentFormat, 22> table{
    {{"text", "plain text", "txt text", filterText},
     {"markdown", "Markdown", "md markdown mdown mdx qmd rmd", filterMarkdown},
     {"html", "an HTML page", "html htm", filterHtml, Declaration::Html},
     {"xhtml", "an XHTML page", "xhtml", filterXhtml, Declaration::Xhtml},
     {"srt", "SubRip subtitles", "srt", filterSubRip},
     {"vtt", "WebVTT subtitles", "vtt", filterWebVtt},
     {"ass", "SubStation subtitles", "ass ssa", filterSubStation},
     {"csv", "a CSV table", "csv", filterCsv},
     {"tsv", "a TSV table", "tsv", filterTsv},
     {"json", "a JSON file", "json arb", filterJson},
     {"po", "a gettext catalogue", "po pot", filterGettext, Declaration::Gettext},
     {"xliff", "an XLIFF file", "xlf xliff sdlxliff mqxliff", filterXliff, Declaration::Xml},
     {"epub", "an EPUB book", "epub", nullptr, {}, filterEpub},
     {"docx", "a Word document", "docx docm dotx", nullptr, {}, filterOfficeOpenXml},
     {"pptx", "a PowerPoint presentation", "pptx pptm ppsx potx", nullptr, {}, filterOfficeOpenXml},
     {"xlsx", "an Excel workbook", "xlsx xlsm xltx", nullptr, {}, filterOfficeOpenXml},
     {"odt", "an OpenDocument text", "odt ott", nullptr, {}, filterOpenDocument},
     {"odp", "an OpenDocument presentation", "odp otp", nullptr, {}, filterOpenDocument},
     {"ods", "an OpenDocument spreadsheet", "ods ots", nullptr, {}, filterOpenDocument},
     {"pdf", "a PDF", "pdf"},
     {"picture", "a picture", "png jpg jpeg tif tiff"},
     {"lines", "plain text", "", filterLines}}};

bool isPdf(std::string_view bytes) {
    static const RE2 start(R"(^(?:\xEF\xBB\xBF)?\s*%PDF-\d)", RE2::Latin1);
    return RE2::PartialMatch(bytes.substr(0, 1024), start);
}

[[noreturn]] void refuseCompoundFile(std::string_view bytes) {
    const auto has = [&](const char* stream) {
        return contains(bytes, encodedIn("UTF-16LE", stream).value_or(stream));
    };
    if (has("EncryptedPackage")) throw Error("is protected by a password; save a copy without it");
    const char* modern = has("PowerPoint Document") ? "PPTX"
                         : has("WordDocument")      ? "DOCX"
                         : has("Workbook")          ? "XLSX"
                                                    : "DOCX, PPTX or XLSX";
    throw Error("is in the old binary format of Microsoft Office; save it as {} first", modern);
}

const DocumentFormat& formatOfPackage(std::string_view bytes) {
    Package package(bytes);
    const std::string type = package.has("mimetype") ? package.read("mimetype") : "";
    for (const auto& [part, name] : {std::pair("opendocument.text", "odt"),
                                     {"opendocument.presentation", "odp"},
                                     {"opendocument.spreadsheet", "ods"},
                                     {"epub", "epub"}})
        if (contains(type, part)) return formatNamed(name);
    if (package.has("META-INF/container.xml")) return formatNamed("epub");
    if (package.has("xl/workbook.bin")) throw Error("is a binary Excel workbook; save it as XLSX first");
    for (const auto& [start, name] :
         {std::pair("word/document", "docx"), {"ppt/presentation.xml", "pptx"}, {"xl/workbook.xml", "xlsx"}})
        for (const std::string& part : package.names())
            if (part.starts_with(start) && package.has("[Content_Types].xml")) return formatNamed(name);
    throw Error("is a zip archive, but no document that can be translated");
}

/// Null if it looks like no kind of text in particular.
const DocumentFormat* formatOfText(std::string_view bytes) {
    constexpr std::size_t startBytes = 4096;
    std::string start(bytes.substr(0, startBytes));
    if (!wideEncodingOf(bytes).empty()) std::erase(start, '\0');
    start.erase(0, start.find_first_not_of("\xEF\xBB\xBF\xFF\xFE \t\r\n"));
    if (start.starts_with("{\\rtf")) throw Error("is in Rich Text Format; save it as DOCX or ODT first");
    const bool isOtherPicture = bytes.starts_with("GIF8") ||
                                (bytes.starts_with("RIFF") && contains(start.substr(0, 12), "WEBP")) ||
                                contains(start.substr(0, 12), "ftyphei");
    if (isOtherPicture && contains(bytes, "\0"sv))
        throw Error("is a kind of picture that is not read; save it as PNG or JPEG first");
    static const std::array<std::pair<RE2, const char*>, 6> starts{
        {{std::piecewise_construct, std::tuple(R"((?i)^\[Script Info\])", RE2::Latin1), std::tuple("ass")},
         {std::piecewise_construct, std::tuple("^WEBVTT", RE2::Latin1), std::tuple("vtt")},
         {std::piecewise_construct, std::tuple(R"(^\d+\s+\d+:\d+:\d+[,.]\d+ *-->)", RE2::Latin1),
          std::tuple("srt")},
         {std::piecewise_construct, std::tuple(R"((?s)^(?:<[?!][^>]*>\s*)*<xliff\b)", RE2::Latin1),
          std::tuple("xliff")},
         {std::piecewise_construct,
          std::tuple(R"((?is)^(?:<[?!][^>]*>\s*)*<(?:!doctype html|html)\b)", RE2::Latin1),
          std::tuple("html")},
         {std::piecewise_construct, std::tuple(R"(^(?:#.*\s+)*msgid\s+"[^\n]*\s+msgstr\s+")", RE2::Latin1),
          std::tuple("po")}}};
    for (const auto& [pattern, name] : starts)
        if (RE2::PartialMatch(start, pattern)) return &formatNamed(name);
    return nullptr;
}

}  // namespace

std::span<const DocumentFormat> formats() {
    return table;
}

const DocumentFormat& formatNamed(std::string_view name) {
    const auto* found = std::ranges::find(table, name, &DocumentFormat::name);
    if (found == table.end()) throw Error("there is no format \"{}\"", printable(name));
    return *found;
}

const DocumentFormat* formatByExtension(const std::filesystem::path& file) {
    const std::string extension = lowerCase(printable(file.extension().string()));
    const auto* found = std::ranges::find_if(table, [&](const DocumentFormat& each) {
        return !extension.empty() && isAmong(extension.substr(1), each.extensions);
    });
    return found == table.end() ? nullptr : found;
}

bool isOldOfficeName(const std::filesystem::path& file) {
    return isAmong(lowerCase(printable(file.extension().string())), ".doc .xls .ppt .rtf");
}

bool isBinaryDocument(std::string_view start) {
    return start.starts_with(compoundFile) || start.starts_with(zipSignature) || isPdf(start) ||
           isPicture(start);
}

const DocumentFormat& detectFormat(std::string_view bytes, const DocumentFormat* said) {
    if (bytes.starts_with(compoundFile)) refuseCompoundFile(bytes);
    const DocumentFormat* found = bytes.starts_with(zipSignature) ? &formatOfPackage(bytes)
                                  : isPdf(bytes)                  ? &formatNamed("pdf")
                                  : isPicture(bytes)              ? &formatNamed("picture")
                                                                  : formatOfText(bytes);
    if (said == nullptr) return found != nullptr ? *found : formatNamed("text");
    const bool isText = found == nullptr || found->isText();
    // Any text can be read as plain text, Markdown or HTML.
    if (found == said || (said->isText() && isText &&
                          (found == nullptr || isAmong(said->name, "text lines markdown html xhtml"))))
        return *said;
    if (bytes.empty()) throw Error("is empty");
    if (found == nullptr)
        throw Error("is not {}: it has other content, or its start is damaged", said->title);
    throw Error("is {}, and not {}; give it a name that ends in {}", found->title, said->title,
                found->extension());
}

}  // namespace dragoman
