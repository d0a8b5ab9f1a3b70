#include "engine/bitext/text_file.h"

#include <array>

#include "engine/text/encodings.h"
#include "platform/error.h"
#include "platform/files.h"

namespace dragoman {
namespace {

/// What a spreadsheet saves in: the code page of the first of the two languages that has one of its own.
const char* codePageOf(const Direction& languages, std::string_view bytes) {
    constexpr std::array<std::pair<std::string_view, const char*>, 12> pages{
        {{" ru uk bg be mk sr ", "windows-1251"},
         {" pl cs sk hu ro hr sl bs sq ", "windows-1250"},
         {" el ", "windows-1253"},
         {" tr az ", "windows-1254"},
         {" he ", "windows-1255"},
         {" ar fa ur ", "windows-1256"},
         {" et lv lt ", "windows-1257"},
         {" vi ", "windows-1258"},
         {" th ", "windows-874"},
         {" ja ", "windows-932"},
         {" zh ", "windows-936"},
         {" ko ", "windows-949"}}};
    for (const auto& [codes, page] : pages)
        for (const std::string& language : {languages.from, languages.to})
            if (codes.find(" " + baseLanguage(language) + " ") != std::string_view::npos) return page;
    // Only Excel for the Mac ends lines with CR alone.
    const bool isMac = bytes.find('\r') != std::string::npos && bytes.find('\n') == std::string::npos;
    return isMac ? "macintosh" : "windows-1252";
}

}  // namespace

std::string readTextFile(const fs::path& file, const Direction& languages, std::string_view form) {
    const std::string bytes = readFile(file, maxTextFileBytes);
    if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0"))
        throw FileError(file, "is a workbook or a document; save it as {} first", form);
    const std::string text = decodeFile(file, bytes, {.given = codePageOf(languages, bytes)}).text;
    if (text.find("\uFFFD") != std::string::npos)
        throw FileError(file, "has characters that cannot be read; save it as {} in UTF-8", form);
    return std::string(withoutByteOrderMark(text));
}

}  // namespace dragoman
