#include <unicode/uchar.h>
#include <utility>

#include "engine/text/unicode.h"
#include "engine/tokenizer/moses.h"

namespace dragoman {
namespace {

constexpr char32_t noBreakSpace = U'\u00A0';

char32_t valueAt(const TracedText& text, std::size_t index) {
    return index < text.size() ? text[index].value : 0;
}

/// Puts what `replacement` gives for the character at each index in its place. Spaces do not pile up.
template <class Replacement>
void rewrite(TracedText& text, const Replacement& replacement) {
    TracedText result;
    result.reserve(text.size());
    for (std::size_t i = 0; i < text.size(); ++i)
        for (const char32_t value :
             std::u32string(replacement(valueAt(text, i - 1), text[i].value, valueAt(text, i + 1))))
            if (value != ' ' || valueAt(result, result.size() - 1) != ' ')
                result.push_back({value, text[i].origin});
    text = std::move(result);
}

std::u32string narrowForm(char32_t /*before*/, char32_t own, char32_t /*after*/) {
    constexpr std::u32string_view wide = U"，、∶：？《》）！（；」「～━〈〉【】％”“’";
    constexpr std::u32string_view narrow = U",,::?\"\")!(;\"\"~-<>[]%\"\"'";
    if (const auto at = wide.find(own); at != std::u32string_view::npos) return {narrow[at]};
    if (own >= U'０' && own <= U'９') return {own - U'０' + '0'};
    return isOneOf(own, U"。．") ? U". " : std::u32string{own};
}

std::u32string bracketWithSpace(char32_t /*before*/, char32_t own, char32_t /*after*/) {
    return own == '('    ? U" ("
           : own == ')'  ? U") "
           : own == '\r' ? U""
                         : std::u32string{own == '`' ? U'\'' : own};
}

std::u32string withoutStraySpace(char32_t before, char32_t own, char32_t after) {
    const bool isStray = before == '(' || isOneOf(after, U"):;") ||
                         (before == ')' && isOneOf(after, U".!?,")) || (isDigit(before) && after == '%');
    return own == ' ' && isStray ? U"" : std::u32string{own};
}

std::u32string plainSign(char32_t before, char32_t own, char32_t after) {
    if (isOneOf(own, U"„“”«»")) return U"\"";
    if (isOneOf(own, U"´‘‚’")) return U"'";
    if (own == U'–') return U"-";
    if (own == U'—') return U" - ";
    if (own == U'…') return U"...";
    const bool isPadding = isOneOf(before, U"«»") || isOneOf(after, U"«»%:?!;");
    return own == noBreakSpace && isPadding ? U"" : std::u32string{own};
}

void joinApostrophes(TracedText& text, std::u32string_view quote) {
    bool isSecond = false;
    rewrite(text, [&](char32_t /*before*/, char32_t own, char32_t after) -> std::u32string {
        if (std::exchange(isSecond, false)) return {};
        isSecond = own == '\'' && after == '\'';
        return isSecond ? std::u32string(quote) : std::u32string{own};
    });
}

void moveMarksIntoQuotes(TracedText& text) {
    for (std::size_t i = 0; i + 1 < text.size(); ++i)
        if (text[i].value == '"' && isOneOf(text[i + 1].value, U",.")) std::swap(text[i], text[i + 1]);
}

void moveMarksOutOfQuotes(TracedText& text) {
    for (std::size_t i = 1; i < text.size(); ++i) {
        if (text[i].value != '"') continue;
        std::size_t at = i;
        if (text[at - 1].value == ',') {
            std::swap(text[at - 1], text[at]);
            --at;
        }
        // The dot at the end of a sentence stays.
        if (at + 1 == text.size() || text[at + 1].value == '<') continue;
        for (; valueAt(text, at - 1) == '.'; --at) std::swap(text[at - 1], text[at]);
    }
}

}  // namespace

void mosesNormalize(TracedText& text, MosesOptions::Normalizer normalizer, const std::string& language) {
    using enum MosesOptions::Normalizer;
    if (normalizer == None) return;
    if (normalizer == Full) rewrite(text, narrowForm);
    rewrite(text, bracketWithSpace);
    rewrite(text, withoutStraySpace);
    joinApostrophes(text, U" \" ");
    rewrite(text, plainSign);
    joinApostrophes(text, U"\"");
    const bool isContinental = language == "de" || language == "es" || language == "fr";
    if (language == "en") moveMarksIntoQuotes(text);
    if (isContinental) moveMarksOutOfQuotes(text);
    for (std::size_t i = 1; i + 1 < text.size(); ++i)
        if (text[i].value == noBreakSpace && isDigit(text[i - 1].value) && isDigit(text[i + 1].value))
            text[i].value = isContinental || language == "cs" ? ',' : '.';
    if (normalizer == Full)
        std::erase_if(text, [](const TracedCharacter& each) {
            return (U_GET_GC_MASK(static_cast<UChar32>(each.value)) & U_GC_C_MASK) != 0;
        });
}

}  // namespace dragoman
