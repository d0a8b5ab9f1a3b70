#include "engine/text/text_file.h"

#include <unicode/unistr.h>

#include "engine/support/error.h"
#include "engine/support/files.h"
#include "engine/text/encodings.h"
#include "engine/text/unicode.h"

namespace dragoman {

std::string readTextFile(const fs::path& file, const Direction& languages, std::string_view form) {
    const std::string bytes = readFile(file, mostTextFileBytes);
    if (bytes.starts_with("PK\3\4") || bytes.starts_with("\xD0\xCF\x11\xE0"))
        throw FileError(file, "is a workbook or a document; save it as {} first", form);
    std::string text;
    const auto convert = [&](const char* encoding) {
        icu::UnicodeString(bytes.data(), static_cast<std::int32_t>(bytes.size()), encoding)
            .toUTF8String(text);
    };
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        convert("UTF-16");
    } else if (bytes.starts_with("\uFEFF") || isUtf8(bytes)) {
        text = bytes;
    } else {
        // Only Excel for the Mac ends lines with CR alone.
        const bool isMac = bytes.find('\r') != std::string::npos && bytes.find('\n') == std::string::npos;
        const std::string_view page = codePageOf(languages);
        convert(isMac && page == "windows-1252" ? "macintosh" : page.data());
    }
    if (text.find('\0') != std::string::npos)
        throw FileError(file, "is not text; save it as {} in UTF-8", form);
    requireUtf8(text, file.string());
    if (text.find("\uFFFD") != std::string::npos)
        throw FileError(file, "has characters that cannot be read; save it as {} in UTF-8", form);
    return text.substr(text.starts_with("\uFEFF") ? 3 : 0);
}

}  // namespace dragoman
