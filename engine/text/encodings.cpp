#include "engine/text/encodings.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <array>

namespace dragoman {
namespace {

/// One that stops at what it cannot convert. Null if the name is not known.
icu::LocalUConverterPointer strictConverter(const std::string& name) {
    UErrorCode status = U_ZERO_ERROR;
    icu::LocalUConverterPointer converter(name.empty() ? nullptr : ucnv_open(name.c_str(), &status));
    if (converter.isNull() != 0) return converter;
    ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    ucnv_setFromUCallBack(converter.getAlias(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                          &status);
    return converter;
}

}  // namespace

const char* codePageOf(const Direction& languages) {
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
    return "windows-1252";
}

bool isKnownEncoding(const std::string& name) {
    return strictConverter(name).isValid() != 0;
}

std::optional<std::string> decodedFrom(const std::string& encoding, std::string_view bytes) {
    const auto converter = strictConverter(encoding);
    if (converter.isNull() != 0) return {};
    UErrorCode status = U_ZERO_ERROR;
    const icu::UnicodeString units(bytes.data(), static_cast<std::int32_t>(bytes.size()),
                                   converter.getAlias(), status);
    if (U_FAILURE(status) != 0) return {};
    std::string text;
    return units.toUTF8String(text);
}

std::optional<std::string> encodedIn(const std::string& encoding, std::string_view text) {
    const auto converter = strictConverter(encoding);
    if (converter.isNull() != 0) return {};
    const auto units = icu::UnicodeString::fromUTF8(text);
    std::string bytes(UCNV_GET_MAX_BYTES_FOR_STRING(static_cast<std::size_t>(units.length()),
                                                    ucnv_getMaxCharSize(converter.getAlias())),
                      '\0');
    UErrorCode status = U_ZERO_ERROR;
    const std::int32_t size =
        units.extract(bytes.data(), static_cast<std::int32_t>(bytes.size()), converter.getAlias(), status);
    if (U_FAILURE(status) != 0) return {};
    bytes.resize(size);
    return bytes;
}

}  // namespace dragoman
