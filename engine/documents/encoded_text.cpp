#include "engine/documents/encoded_text.h"

#include <re2/re2.h>

#include "engine/documents/markup/tag.h"
#include "engine/text/encodings.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr std::size_t sampleBytes = 100'000;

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
                               !text.starts_with("<?xml") && !std::ranges::all_of(text, isAscii) &&
                               RE2::PartialMatch(std::string_view(text).substr(0, sampleBytes), start, &head))
        text.insert(head.size(), "<meta charset=\"utf-8\"/>");
    for (; !spans.empty(); spans.pop_back())
        if (!equalsIgnoringCase(spans.back().in(text), "UTF-8"))
            text.replace(spans.back().begin, spans.back().size(), "UTF-8");
}

std::string declaredEncodingOf(std::string_view bytes, Declaration declaration) {
    const std::vector<TextSpan> spans = declarationsIn(bytes, declaration);
    std::string declared(spans.empty() ? "" : spans.front().in(bytes));
    // A template of gettext has no encoding yet, and a declaration that can be read is not in UTF-16.
    if (declared == "CHARSET" || equalsIgnoringCase(declared.substr(0, 6), "UTF-16")) declared.clear();
    return declared;
}

}  // namespace

EncodedText::EncodedText(std::string_view bytes, Declaration declaration, EncodingHints hints)
    : declaration_(declaration) {
    if (hints.declared.empty()) hints.declared = declaredEncodingOf(bytes, declaration);
    if (hints.declared.empty() && hints.given.empty() && declaration == Declaration::Xml)
        hints.declared = "UTF-8";
    DecodedText decoded = decodeText(bytes, hints);
    text_ = std::move(decoded.text);
    encoding_ = std::move(decoded.encoding);
    notice_ = std::move(decoded.notice);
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

std::string EncodedText::encode(std::string text) const {
    if (lineEnd_ != "\n") text = replaced(text, "\n", lineEnd_);
    const std::string mark(hasByteOrderMark_ ? byteOrderMark : "");
    if (encoding_ != "UTF-8")
        if (std::optional<std::string> bytes = encodedIn(encoding_, mark + text)) return std::move(*bytes);
    declareUtf8(text, declaration_);
    return text.insert(0, mark);
}

}  // namespace dragoman
