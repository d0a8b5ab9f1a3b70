#include "engine/documents/encoded_text.h"

#include <re2/re2.h>
#include <uchardet/uchardet.h>

#include <array>
#include <memory>

#include "engine/documents/markup/tag.h"
#include "engine/support/error.h"
#include "engine/text/encodings.h"
#include "engine/text/language_detection.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view byteOrderMark = "\uFEFF";
constexpr std::size_t sampleBytes = 100'000;

bool isHigh(char byte) {
    return byte < 0;
}

/// The places that name an encoding.
std::vector<TextSpan> declarationsIn(std::string_view text, Declaration declaration) {
    static const RE2 xml(R"re(^\s*<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+))re", RE2::Latin1);
    static const RE2 html(R"re((?i)<meta\s[^>]*charset\s*=\s*["']?([\w.:-]+))re", RE2::Latin1);
    static const RE2 gettext(R"re("Content-Type:[^"]*charset=([\w.:-]+))re", RE2::Latin1);
    std::vector<TextSpan> spans;
    const auto find = [&](const RE2& pattern) {
        if (re2::StringPiece name; RE2::PartialMatch(text.substr(0, sampleBytes), pattern, &name))
            spans.push_back(TextSpan::of({name.data(), name.size()}, text));
    };
    const bool isPage = declaration == Declaration::Html || declaration == Declaration::Xhtml;
    if (isPage || declaration == Declaration::Xml) find(xml);
    if (isPage) find(html);
    if (declaration == Declaration::Gettext) find(gettext);
    return spans;
}

void declareUtf8(std::string& text, Declaration declaration) {
    std::vector<TextSpan> spans = declarationsIn(text, declaration);
    // A browser takes a page that says nothing for a legacy one. XHTML is UTF-8 by default.
    static const RE2 start(
        R"re((?is)^((?:.*?<head(?:\s[^>]*)?>)|(?:.*?<html(?:\s[^>]*)?>)|\s*<!doctype[^>]*>))re");
    if (re2::StringPiece head; spans.empty() && declaration == Declaration::Html &&
                               !text.starts_with("<?xml") && std::ranges::any_of(text, isHigh) &&
                               RE2::PartialMatch(std::string_view(text).substr(0, sampleBytes), start, &head))
        text.insert(head.size(), "<meta charset=\"utf-8\"/>");
    for (; !spans.empty(); spans.pop_back())
        if (!equalsIgnoringCase(spans.back().in(text), "UTF-8"))
            text.replace(spans.back().begin, spans.back().size(), "UTF-8");
}

/// A legacy file seldom has a valid sequence of UTF-8, so one with more of them than faults is damaged UTF-8.
bool isMostlyUtf8(std::string_view bytes) {
    long balance = 0;
    for (std::size_t at = 0; at < bytes.size();) {
        const char32_t character = nextCharacter(bytes, at);
        balance += character == 0xFFFD ? -1 : character >= 0x80 ? 1 : 0;
    }
    return balance > 0;
}

std::string guessEncoding(std::string_view bytes, std::string language) {
    // Statistics tell scripts apart well, but a few accents say less than the language does.
    const auto pairs = std::ranges::count_if(
        bytes.substr(1), [](const char& each) { return isHigh(each) && isHigh((&each)[-1]); });
    if (3 * pairs > std::ranges::count_if(bytes, isHigh) && pairs > 2) {
        const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
        const std::string_view sample =
            bytes.substr(std::ranges::find_if(bytes, isHigh) - bytes.begin(), sampleBytes);
        uchardet_handle_data(detector.get(), sample.data(), sample.size());
        uchardet_data_end(detector.get());
        if (std::string found = uchardet_get_charset(detector.get()); decodedFrom(found, bytes)) return found;
    }
    if (language.empty())
        language =
            detectLanguage(decodedFrom("windows-1252", bytes.substr(0, sampleBytes)).value_or(""), {}).code;
    return codePageOf({language});
}

}  // namespace

std::string wideEncodingOf(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
    if (bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
    std::array<std::size_t, 2> zeros{};
    const std::size_t size = std::min<std::size_t>(bytes.size(), 4096);
    for (std::size_t i = 0; i < size; ++i) zeros[i % 2] += bytes[i] == 0 ? 1 : 0;
    const auto hasZerosAt = [&](int side) {
        return bytes.size() % 2 == 0 && 20 * zeros[side] > size && 20 * zeros[1 - side] < zeros[side];
    };
    if (bytes.starts_with("\xFE\xFF")) return "UTF-16BE";
    return bytes.starts_with("\xFF\xFE") || hasZerosAt(1) ? "UTF-16LE" : hasZerosAt(0) ? "UTF-16BE" : "";
}

EncodedText::EncodedText(std::string_view bytes, Declaration declaration, const std::string& language)
    : declaration_(declaration) {
    decode(bytes, language);
    if (const std::size_t nul = text_.find('\0'); nul != std::string::npos)
        throw Error("is not text: it has a NUL byte on line {}",
                    1 + std::ranges::count(text_.substr(0, nul), '\n'));
    hasByteOrderMark_ = text_.starts_with(byteOrderMark);
    if (hasByteOrderMark_) text_.erase(0, byteOrderMark.size());
    const auto returns = std::ranges::count(text_, '\r');
    if (returns == 0) return;
    const auto feeds = std::ranges::count(text_, '\n');
    std::string plain = replaced(text_, feeds == 0 ? "\r" : "\r\n", "\n");
    if (feeds != 0 && (feeds != returns || plain.find('\r') != std::string::npos)) return;
    lineEnd_ = feeds == 0 ? "\r" : "\r\n";
    text_ = std::move(plain);
}

void EncodedText::decode(std::string_view bytes, const std::string& language) {
    if (std::string wide = wideEncodingOf(bytes); !wide.empty()) return adopt(std::move(wide), bytes);
    const std::vector<TextSpan> spans = declarationsIn(bytes, declaration_);
    std::string declared(spans.empty() ? "" : spans.front().in(bytes));
    // A template of gettext has no encoding yet, and a declaration that can be read is not in UTF-16.
    if (declared == "CHARSET" || equalsIgnoringCase(declared.substr(0, 6), "UTF-16")) declared.clear();
    const bool saysUtf8 = equalsIgnoringCase(declared, "UTF-8") || equalsIgnoringCase(declared, "UTF8") ||
                          bytes.starts_with(byteOrderMark);
    const bool isNoText = bytes.find('\0') != std::string_view::npos;  // which the caller refuses
    if (isNoText ||
        (isUtf8(bytes) && (saysUtf8 || !isKnownEncoding(declared) || std::ranges::any_of(bytes, isHigh)))) {
        text_ = bytes;
    } else if (saysUtf8 || (declared.empty() && (declaration_ == Declaration::Xml || isMostlyUtf8(bytes)))) {
        std::size_t at = 0;
        for (std::size_t next = 0;
             nextCharacter(bytes, next) != 0xFFFD || bytes.substr(at).starts_with("\uFFFD");)
            at = next;
        throw Error("has a byte that is not UTF-8 on line {}; save it in one encoding",
                    1 + std::ranges::count(bytes.substr(0, at), '\n'));
    } else {
        isGuessed_ = declared.empty();
        adopt(isGuessed_ ? guessEncoding(bytes, language) : declared, bytes);
    }
}

void EncodedText::adopt(std::string encoding, std::string_view bytes) {
    if (!isKnownEncoding(encoding))
        throw Error("is in an encoding that is not known, {}", printable(encoding));
    // Files in the one are often called by the other's name. They differ only in these bytes.
    const bool needsWindows =
        std::ranges::any_of(bytes, [](unsigned char each) { return each >= 0x80 && each < 0xA0; });
    if (equalsIgnoringCase(encoding, "ISO-8859-1") && needsWindows) encoding = "windows-1252";
    if (isGuessed_ && encoding == "windows-1252" && !needsWindows) encoding = "ISO-8859-1";
    std::optional<std::string> text = decodedFrom(encoding, bytes);
    if (!text) throw Error("is damaged or cut short: it has bytes that are not {}", printable(encoding));
    text_ = std::move(*text);
    encoding_ = std::move(encoding);
}

std::string EncodedText::encode(std::string text) const {
    if (lineEnd_ != "\n") text = replaced(text, "\n", lineEnd_);
    const std::string mark(hasByteOrderMark_ ? byteOrderMark : "");
    if (encoding_ != "UTF-8")
        if (std::optional<std::string> bytes = encodedIn(encoding_, mark + text)) return std::move(*bytes);
    declareUtf8(text, declaration_);
    return text.insert(0, mark);
}

}  // namespace dragoman
