#include "engine/text/protected_spans.h"

#include <re2/re2.h>
#include <unicode/uchar.h>

#include <functional>
#include <utility>

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// No word is this long. The limit also bounds what a pattern has to read.
constexpr std::size_t maxTokenLength = 64;

/// Things with a clear start, which may stand inside a word or hold spaces.
const RE2& delimited() {
    static const RE2 pattern(
        // Links and addresses
        R"re((?:(?i:[a-z][a-z0-9+]{1,12}://|\bwww\.|\bmailto:)[^\s<>"\x{A0}\x{AB}\x{BB}\x{2000}-\x{206F}\x{3000}-\x{303F}\x{FF00}-\x{FFEF}]+))re"
        R"re(|[\w\x{C0}-\x{52F}][\w\x{C0}-\x{52F}.%+'-]*@[\w\x{C0}-\x{52F}-]+(?:\.[\w\x{C0}-\x{52F}-]+)+)re"
        // A Windows path whose folders have spaces
        R"re(|\b[A-Za-z]:\\(?:[\w().-]+(?: [\w()-]+){0,2}\\)+[\w.-]*\w)re"
        // Placeholders
        R"re(|\$?\{\{\{?[^{}\n]*\}\}\}?|[$#%@]?\{[^{}\s]*\}|\{ ?\w+ ?[,:](?:[^{}\n]|\{[^{}\n]*\})*\})re"
        R"re(|\{ [\w.$-]+ \}|\{%[^{}\n]*%\}|<%[^<>\n]*%>)re"
        R"re(|%(?:\d+\$)?#@\w+@|%arg\b|\$t\([^()\n]*\)|\B@(?:\.\w+)?:[\w.]*\w|\B\$\w+\$)re"
        R"re(|%(?:\d\$|\(\w+\))?[-+#]?\d*(?:\.\d+)?(?:ll?|z|h)?(?:[sdifuxXegcpr]\b|@)|\B%L?\d+\b|%[A-Za-z_]\w+%|%%)re"
        R"re(|\B\$[A-Za-z_]\w*|\$\(\w+\)|\[\[\w+\]\])re"
        // Tags, control tokens, entities, code in backticks, and escapes
        R"re(|</?[\w|][\w|:.-]*(?: [\w:-]+=[^<>\n]*)? ?/?>|>>\w+<<|\[/?[A-Z][A-Z_]+\d*\]|&#?\w+;|\B:(?:[a-z][a-z\d_-]*|[-+]1|100):\B)re"
        R"re(|`[^`\n]+`|\\[nrt]|\x1B\[[0-9;]*[A-Za-z]|[0-9#*]\x{FE0F}?\x{20E3})re"
        // Powers
        R"re(|\b\w{1,8}\^(?:[-+]?\w{1,8}\b|\([^()\n]{1,16}\))|\b\d+(?:[.,]\d+)?[eE][-+]?\d+\b)re"
        // Rules, leaders and emphasis
        R"re(|\.{5,}|_{3,}|-{3,}|={3,}|\*{2,})re"
        // Telephone, card and account numbers
        R"re(|\B\+\d{1,3}(?:[ -]?\(?\d{1,8}\)?){1,4}[ -]\d{2,8}|\(\d{3,5}\) \d{3,4}[ -]\d{3,4}|\b0\d{2,4}(?: \d{3,8}){1,3}\b)re"
        R"re(|\b(?:[A-Z]{2}\d\d(?: [0-9A-Z]{4})?|\d{4})(?: \d{4}){2,7}(?: \d{1,3})?\b)re");
    return pattern;
}

/// Things that are known by the shape of a whole token.
const RE2& codeLike() {
    static const RE2 pattern(
        // Identifiers, calls and options
        R"re(.*[[:alnum:]]_+[[:alnum:]].*|__\w.*|[a-z]{2,}(?:[A-Z][a-z0-9]*)+|(?:[A-Z][a-z]{2,}){3,})re"
        R"re(|[\w.:]+\(\)|[a-z][\w.:]*\((?:[^a-z].*|.{4,}|[^en-s]|.*[,.=].*)\))re"
        R"re(|.*\w(?:::|->|=>|[=!<>]?=)[\w"'].*|--[A-Za-z].*|-[A-Za-z]{1,3}|@[A-Za-z]\w+|#\pL[\pL\w/-]+)re"
        // Patterns of dates and times
        R"re(|(?:[dDmM]{1,3}[-/.]){2}[yY]{2,4}|[yY]{4}(?:[-/.][dDmM]{2}){1,2}|[hH]{1,2}:(?:mm|MM)(?::[sS]{2})?)re"
        // Paths, files and hosts
        R"re(|(?:~|\.\.?)?/[\w.~-].*|[A-Za-z]:/.*|(?:[A-Za-z]:|\.*|%\w+%)\\.*\w.*|.*\\[^nrt].*)re"
        R"re(|(?:src|usr|etc|bin|lib|var|tmp|docs|tests?|build|app)/.*)re"
        R"re(|(?:[^/]+/)*(?:[^./]{2,}|\*)(?:\.[\w-]+)*\.(?:[a-z]\w+|[ch]|[A-Z]{3})(?:[/:?#].*)?|\.[a-z]{2,}[\w.-]*|[\w-]+(?:/[\w-]+)*/)re"
        // Numbers that are names
        R"re(|#?\d{6,}|0\d{2,}|0x[[:xdigit:]]+|#[[:xdigit:]]{6,8}|v\d+(?:\.\d+)+.*|\d+(?:-\d+){2,}|\d{3}-\d{4})re"
        R"re(|\d+\.\d{1,2}(?:\.\d+)+(?:[-+:]\w+)*|\d+(?:\.\d+){3,}(?::\d+)?|[[:xdigit:]]{2}(?::[[:xdigit:]]{2}){5})re");
    return pattern;
}

/// Such as "XR-2041/B" or "3fa85f64", and not "1990s", "300km" or "COVID-19".
bool isPartNumber(std::string_view token) {
    int digits = 0;
    int changes = 0;
    int lowerRun = 0;
    bool afterDigit = isDigit(token.front());
    for (const char each : token) {
        if (isOneOf(each, U"-/.#:")) continue;
        lowerRun = each >= 'g' && each <= 'z' ? lowerRun + 1 : 0;
        if (!isAscii(each) || !isWordPart(each) || lowerRun > 2) return false;
        digits += isDigit(each) ? 1 : 0;
        changes += std::exchange(afterDigit, isDigit(each)) != isDigit(each) ? 1 : 0;
    }
    static const RE2 hasWord("[a-z]{3,}-|-[a-z]{3,}");
    if (changes >= 3 && token.size() >= 6) return changes >= 6 || !RE2::PartialMatch(token, hasWord);
    return digits >= 3 && token.size() >= 5 && hasAny(token, isUpper) && !hasAny(token, isLower);
}

/// Takes off the punctuation that ends a sentence or a clause, and closing brackets that opened earlier.
TextSpan withoutTrailing(std::string_view text, TextSpan span) {
    const auto excessOf = [&](char close, char open) {
        return std::ranges::count(span.in(text), close) - std::ranges::count(span.in(text), open);
    };
    auto round = excessOf(')', '(');
    auto square = excessOf(']', '[');
    span.end = span.begin + skipBack(span.in(text), span.size(), [&](char32_t each) {
                   return isOneOf(each, U".,;:!?*…،؛؟।") || isQuote(each) || (each == ')' && round-- > 0) ||
                          (each == ']' && square-- > 0);
               });
    return span;
}

/// Words of a script without spaces may follow a link directly, and belong to it only after a separator.
TextSpan linkIn(std::string_view text, TextSpan span) {
    const std::string_view link = span.in(text);
    const std::size_t plain =
        skipForward(link, 0, [](char32_t each) { return !isUnspaced(each) && !isPictograph(each); });
    if (!isOneOf(characterBefore(link, plain), U"/=#") || isPictograph(characterAt(link, plain)))
        span.end = span.begin + plain;
    return withoutTrailing(text, span);
}

void addDelimited(std::string_view text, TextSpan within, std::vector<TextSpan>& spans) {
    re2::StringPiece found;
    while (within.begin < within.end &&
           delimited().Match(text, within.begin, within.end, RE2::UNANCHORED, &found, 1)) {
        const std::string_view match(found.data(), found.size());
        const TextSpan span = TextSpan::of(match, text);
        static const RE2 link(R"((?i:[a-z0-9+]+://|www\.|mailto:))");
        const bool isLink = link.Match(match, 0, match.size(), RE2::ANCHOR_START, nullptr, 0);
        spans.push_back(isLink ? linkIn(text, span) : span);
        // What follows a link in a script without spaces is short of a whole match, and is read once more.
        within.begin =
            span.size() > 16 * maxTokenLength ? span.end : std::max(spans.back().end, span.begin + 1);
    }
}

bool isInToken(char32_t character) {
    if (character < 0x80) return character > ' ' && character < 0x7F;
    return continuesWord(character);
}

void addToken(std::string_view text, TextSpan token, std::vector<TextSpan>& spans) {
    token.begin += skipForward(token.in(text), 0, [](char32_t each) { return isOneOf(each, U"([\"'"); });
    token = withoutTrailing(text, token);
    const std::string_view core = token.in(text);
    const bool isPlainWord = core.size() < 2 || std::all_of(core.begin() + 1, core.end(), [](char each) {
                                 return !isAscii(each) || (each >= 'a' && each <= 'z');
                             });
    if (core.empty() || (isPlainWord && isWordPart(characterAt(core, 0)))) return;
    if (RE2::FullMatch(core, codeLike()) || isPartNumber(core)) spans.push_back(token);
}

/// A tokenizer would drop it, or turn it into something else: 10² into 102.
bool isFragile(char32_t character) {
    const auto code = static_cast<UChar32>(character);
    if (character < 0xA0) return u_iscntrl(code) != 0 && !isSpace(character);
    const auto kind = u_getIntPropertyValue(code, UCHAR_DECOMPOSITION_TYPE);
    return (!isLetter(character) && (kind == U_DT_SUPER || kind == U_DT_SUB || kind == U_DT_FRACTION ||
                                     kind == U_DT_CIRCLE || kind == U_DT_SQUARE)) ||
           (u_charType(code) == U_MODIFIER_SYMBOL && character != U'´') || character == 0x2047 ||
           character == 0xFFFC || character == 0xFFFD;
}

void addSymbols(std::string_view text, std::vector<TextSpan>& spans) {
    const auto isSymbol = [](char32_t each) { return isPictograph(each) || isFragile(each); };
    for (std::size_t end = 0;;) {
        std::size_t begin = skipForward(text, end, [&](char32_t each) { return !isSymbol(each); });
        if (begin == text.size()) return;
        const char32_t first = characterAt(text, begin);
        const std::size_t previous = std::exchange(
            end, skipForward(text, begin, [&](char32_t each) { return isSymbol(each) || each == 0x200D; }));
        // A power or an index goes with the number or the short unit that it stands on.
        if (u_charType(static_cast<UChar32>(first)) == U_OTHER_NUMBER) {
            const std::string_view before = TextSpan{previous, begin}.in(text);
            const std::size_t base = skipBack(before, before.size(), continuesWord);
            if (before.size() - base <= 3 || !hasLetter(before.substr(base))) begin = previous + base;
        }
        spans.push_back({begin, end});
    }
}

}  // namespace

std::vector<TextSpan> findProtectedSpans(std::string_view text) {
    std::vector<TextSpan> spans;
    std::size_t searched = 0;
    for (std::size_t end = 0; end < text.size();) {
        const std::size_t begin = skipForward(text, end, [](char32_t each) { return !isInToken(each); });
        end = skipForward(text, begin, isInToken);
        const TextSpan token{begin, end};
        const std::string_view characters = token.in(text);
        if (token.size() <= 2 * maxTokenLength ||
            std::ranges::count_if(characters, isAscii) <= std::ptrdiff_t{maxTokenLength}) {
            if (token.size() <= 4 * maxTokenLength) addToken(text, token, spans);
            continue;
        }
        addDelimited(text, {std::exchange(searched, end), begin}, spans);
        spans.push_back(withoutTrailing(text, token));
    }
    addDelimited(text, {searched, text.size()}, spans);
    addSymbols(text, spans);
    mergeSpans(spans);
    return spans;
}

void mergeSpans(std::vector<TextSpan>& spans) {
    std::erase_if(spans, std::mem_fn(&TextSpan::empty));
    std::ranges::sort(spans);
    std::size_t kept = 0;
    for (const TextSpan& span : spans) {
        if (kept > 0 && span.begin <= spans[kept - 1].end)
            spans[kept - 1] = spans[kept - 1].with(span);
        else
            spans[kept++] = span;
    }
    spans.resize(kept);
}

const TextSpan* spanAround(const std::vector<TextSpan>& spans, std::size_t offset) {
    const auto found = std::ranges::upper_bound(spans, offset, {}, &TextSpan::end);
    return found != spans.end() && found->begin < offset ? &*found : nullptr;
}

}  // namespace dragoman
