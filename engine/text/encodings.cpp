#include "engine/text/encodings.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>

#include <span>

#include "engine/support/remedies.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

using namespace std::string_view_literals;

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

std::size_t firstNonAscii(std::string_view bytes) {
    return std::ranges::find_if_not(bytes, isAscii) - bytes.begin();
}

/// The likeliest legacy encoding that has all its bytes. Windows-1252 if there is none, as in a browser.
std::string detectedEncodingOf(std::string_view bytes) {
    constexpr std::size_t sampleBytes = 100'000;
    const std::string_view sample = bytes.substr(bytes.rfind('\n', firstNonAscii(bytes)) + 1, sampleBytes);
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
    ucsdet_setText(detector.getAlias(), sample.data(), static_cast<std::int32_t>(sample.size()), &status);
    std::int32_t count = 0;
    const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
    for (const UCharsetMatch* match : std::span(matches, count))
        if (std::string name = ucsdet_getName(match, &status);
            !name.starts_with("UTF") && decodedFrom(name, bytes))
            return name;
    return "windows-1252";
}

/// Whether the first line that is not ASCII is UTF-8, or with `inAnyLine` whether any is.
bool showsUtf8(std::string_view bytes, bool inAnyLine) {
    for (std::size_t at = 0; (at = firstNonAscii(bytes)) < bytes.size();) {
        const std::string_view rest = bytes.substr(at, bytes.find('\n', at) - at);
        if (const bool isSound = isUtf8(rest); isSound || !inAnyLine) return isSound;
        bytes.remove_prefix(at + rest.size());
    }
    return false;
}

[[noreturn]] void refuseDamagedUtf8(std::string_view bytes, std::size_t firstLine) {
    std::size_t fault = 0;
    for (std::size_t next = 0;
         nextCharacter(bytes, next) != 0xFFFD || bytes.substr(fault).starts_with("\uFFFD");)
        fault = next;
    throw Error("has a byte that is not UTF-8 on line {}; save it in one encoding",
                firstLine + std::ranges::count(bytes.substr(0, fault), '\n'));
}

DecodedText decodedAs(std::string encoding, std::string_view bytes) {
    if (!isKnownEncoding(encoding))
        throw Error("is in an encoding that is not known, {}", printable(encoding));
    // Files in the one are often called by the other's name. They differ only in these bytes.
    if (lowerCase(encoding) == "iso-8859-1" &&
        std::ranges::any_of(bytes, [](unsigned char each) { return each >= 0x80 && each < 0xA0; }))
        encoding = "windows-1252";
    std::optional<std::string> text = decodedFrom(encoding, bytes);
    if (!text) throw Error("is damaged or cut short: it has bytes that are not {}", printable(encoding));
    return {std::move(*text), std::move(encoding)};
}

DecodedText decodedAnyhow(std::string_view bytes, const EncodingHints& hints) {
    if (std::string wide = wideEncodingOf(bytes); !wide.empty()) return decodedAs(std::move(wide), bytes);
    const std::string declared = lowerCase(hints.declared);
    const bool saysUtf8 = declared == "utf-8" || declared == "utf8" || bytes.starts_with(byteOrderMark);
    const std::string& named = declared.empty() ? hints.given : hints.declared;
    // Editors often save as UTF-8 and leave the old declaration.
    if (isUtf8(bytes) && (saysUtf8 || !isKnownEncoding(named) || firstNonAscii(bytes) < bytes.size()))
        return {std::string(bytes)};
    if (!saysUtf8 && !named.empty()) return decodedAs(named, bytes);
    if (bytes.find('\0') != std::string_view::npos) return {std::string(bytes)};  // to be refused
    DecodedText decoded = decodedAs(detectedEncodingOf(bytes), bytes);
    // In other scripts, a short line can be UTF-8 by chance.
    if (saysUtf8 || showsUtf8(bytes, decoded.encoding == "ISO-8859-1" || decoded.encoding == "windows-1252"))
        refuseDamagedUtf8(bytes, hints.firstLine);
    decoded.notice = fmt::format("was read as {}; if its letters are wrong, {} or save it as UTF-8",
                                 decoded.encoding, remedy::nameEncoding);
    return decoded;
}

}  // namespace

DecodedText decodeText(std::string_view bytes, const EncodingHints& hints) {
    DecodedText decoded = decodedAnyhow(bytes, hints);
    if (const std::size_t nul = decoded.text.find('\0'); nul != std::string::npos)
        throw Error("is not text: it has a NUL byte on line {}",
                    hints.firstLine + std::ranges::count(decoded.text.substr(0, nul), '\n'));
    return decoded;
}

DecodedText decodeFile(const std::filesystem::path& name, std::string_view bytes,
                       const EncodingHints& hints) try {
    DecodedText decoded = decodeText(bytes, hints);
    if (!decoded.notice.empty()) decoded.notice.insert(0, name.string() + ": ");
    return decoded;
} catch (const Error& error) {
    throw FileError(name, "{}", error.what());
}

std::string wideEncodingOf(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
    if (bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
    // With no byte order mark, two Latin characters in a row show it, as in XML's rule.
    const auto hasZerosAt = [&](int side) {
        return bytes.size() >= 4 && bytes[side] == 0 && bytes[2 + side] == 0 && bytes[1 - side] != 0 &&
               bytes[3 - side] != 0;
    };
    if (bytes.starts_with("\xFE\xFF") || hasZerosAt(0)) return "UTF-16BE";
    return bytes.starts_with("\xFF\xFE") || hasZerosAt(1) ? "UTF-16LE" : "";
}

std::string_view withoutByteOrderMark(std::string_view text) {
    return text.substr(text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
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
