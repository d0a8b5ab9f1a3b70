#include "engine/sentence/readable_text.h"

#include <unicode/uchar.h>

#include "engine/segmentation/layout.h"
#include "engine/text/protected_spans.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

/// Soft hyphens, direction marks and the like. The joiners are a part of spelling in some scripts.
bool isInvisible(char32_t character) {
    return u_charType(static_cast<UChar32>(character)) == U_FORMAT_CHAR && character != 0x200C &&
           character != 0x200D && !isPictograph(character);
}

/// The words that the model cannot read, and of a script without spaces only the characters.
std::vector<TextSpan> unreadableWords(std::string_view text, const Lexicon& lexicon) {
    std::vector<TextSpan> spans;
    for (const TextSpan& word : wordsOf(text)) {
        const bool isForeign = lexicon.isForeign(word.in(text));
        if (!isForeign && lexicon.respelled(word.in(text))) continue;
        if (isForeign || !isUnspaced(characterAt(text, word.begin))) {
            spans.push_back(word);
            continue;
        }
        for (std::size_t end = word.begin; end < word.end;) {
            const std::size_t begin = end;
            if (!lexicon.knows(utf8Of(nextCharacter(text, end)))) spans.push_back({begin, end});
        }
    }
    return spans;
}

void addUnreadableSymbols(std::string_view text, const Lexicon& lexicon, std::vector<TextSpan>& spans) {
    for (std::size_t end = 0; end < text.size();) {
        const std::size_t begin = end;
        const char32_t character = nextCharacter(text, end);
        if (isWordPart(character) || isSpace(character) ||
            u_charType(static_cast<UChar32>(character)) == U_FORMAT_CHAR)
            continue;
        if (!lexicon.respelled(utf8Of(character))) spans.push_back({begin, end});
    }
}

/// Spans with only a space between them are one thing to the model, so their order holds.
void joinNeighbours(std::string_view text, std::vector<TextSpan>& spans) {
    for (std::size_t i = 1; i < spans.size(); ++i) {
        const std::string_view gap = TextSpan{spans[i - 1].end, spans[i].begin}.in(text);
        const bool isInvisibleGap = !hasAny(
            gap, [](char32_t each) { return u_charType(static_cast<UChar32>(each)) != U_FORMAT_CHAR; });
        const bool isInPhrase =
            gap.size() <= 2 && !hasAny(gap, isWordPart) && gap.find('\n') == std::string_view::npos &&
            gap.find(',') == std::string_view::npos && characterBefore(text, spans[i - 1].end) > 0x7F &&
            characterAt(text, spans[i].begin) > 0x7F;
        if (gap == " " || isInvisibleGap || isInPhrase) spans[i].begin = spans[i - 1].end;
    }
    mergeSpans(spans);
}

/// Whether a hyphen at the end of a line belongs to the word, as in "well-known" and not in "inter-national".
bool keepsHyphen(std::string_view before, std::string_view after, const Lexicon& lexicon) {
    const std::string_view left = before.substr(skipBack(before, before.size(), isWordPart));
    const std::string_view right = after.substr(0, skipForward(after, 0, isWordPart));
    if (!isLetter(characterBefore(left, left.size())) || !isLetter(characterAt(right, 0))) return true;
    if (isUpper(characterAt(right, 0))) return hasAny(right, isLower) || hasAny(left, isLower);
    const auto isWord = [&](std::string_view half) { return half.size() >= 3 && lexicon.isCommon(half); };
    return isWord(left) && isWord(right) && !lexicon.isCommon(std::string(left).append(right));
}

/// Handles the white space at `offset`, and returns its end.
std::size_t addSpace(std::string_view segment, std::size_t offset, const Lexicon& lexicon, MappedText& text) {
    std::size_t end = skipForward(segment, offset, isSpace);
    const bool wraps = TextSpan{offset, end}.in(segment).find('\n') != std::string_view::npos;
    if (wraps) end = skipLineBreak(segment, offset);
    std::size_t mark = offset;
    const char32_t last = offset > 0 ? previousCharacter(segment, mark) : 0;
    if (wraps && isOneOf(last, U"-\u2010\u00AD") && isWordPart(characterBefore(segment, mark))) {
        if (text.text().ends_with(utf8Of(last)) &&
            !keepsHyphen(segment.substr(0, mark), segment.substr(end), lexicon))
            text.replace({text.size() - (offset - mark), text.size()}, "");
    } else if (!wraps || !isUnspaced(last) || !isUnspaced(characterAt(segment, end))) {
        if (!text.text().ends_with(' ')) text.append(" ", {});
    }
    return end;
}

}  // namespace

ReadableText makeReadable(std::string_view segment, const Lexicon& lexicon, std::span<const TextSpan> held) {
    std::vector<TextSpan> spans = findProtectedSpans(segment);
    ReadableText readable{.protectedSpans = spans};
    std::vector<TextSpan> unreadable(held.begin(), held.end());
    for (std::size_t i = 0; i <= spans.size(); ++i) {
        const TextSpan open{i > 0 ? spans[i - 1].end : 0, i < spans.size() ? spans[i].begin : segment.size()};
        std::vector<TextSpan> found = unreadableWords(open.in(segment), lexicon);
        readable.hasForeignWords |= !found.empty();
        addUnreadableSymbols(open.in(segment), lexicon, found);
        for (const TextSpan& span : found) unreadable.push_back(span.shifted(open.begin));
    }
    spans.insert(spans.end(), unreadable.begin(), unreadable.end());
    mergeSpans(spans);
    joinNeighbours(segment, spans);

    auto span = spans.begin();
    for (std::size_t at = 0; at < segment.size();) {
        const std::size_t begin = at;
        const char32_t character = nextCharacter(segment, at);
        if (span != spans.end() && span->begin <= begin) {
            readable.text.append(heldBack, *span);
            at = std::max(begin, span++->end);
        } else if (isSpace(character)) {
            at = addSpace(segment, begin, lexicon, readable.text);
        } else if (!isInvisible(character) &&
                   (character < 0x200C || character > 0x200D || lexicon.knows(utf8Of(character)))) {
            at = skipForward(segment.substr(0, span != spans.end() ? span->begin : segment.size()), at,
                             isAccent);
            readable.text.append(composed(TextSpan{begin, at}.in(segment)), {begin, at});
        }
    }
    return readable;
}

}  // namespace dragoman
