#include "tests/support/made_up_translation.h"

#include <deque>

#include "engine/text/protected_spans.h"
#include "engine/text/unicode.h"

namespace dragoman::testing {
namespace {

constexpr char32_t firstCyrillic = 0x4D0;  // capitals and small letters take turns from here

MadeUpSentence wordByWord(const std::string& source,
                          const std::function<std::string(std::string_view)>& change) {
    const std::vector<TextSpan> kept = findProtectedSpans(source);
    MadeUpSentence sentence;
    std::size_t done = 0;
    for (const TextSpan& word : wordsOf(source)) {
        sentence.text += TextSpan{done, word.begin}.in(source);
        const std::size_t begin = sentence.text.size();
        const bool isKept =
            std::ranges::any_of(kept, [&](const TextSpan& span) { return span.overlaps(word); });
        sentence.text += isKept ? std::string(word.in(source)) : change(word.in(source));
        sentence.links.push_back({word, {begin, sentence.text.size()}});
        done = word.end;
    }
    sentence.text += source.substr(done);
    return sentence;
}

}  // namespace

MadeUpSentence inCyrillic(const std::string& source) {
    return wordByWord(source, [](std::string_view word) {
        std::string changed;
        for (const char32_t each : charactersOf(word))
            changed += utf8Of(each >= 'A' && each <= 'Z'   ? firstCyrillic + 2 * (each - 'A')
                              : each >= 'a' && each <= 'z' ? firstCyrillic + 2 * (each - 'a') + 1
                                                           : each);
        return changed;
    });
}

std::string inLatin(std::string_view text) {
    std::string latin;
    for (const char32_t each : charactersOf(text)) {
        const char32_t place = each - firstCyrillic;
        latin += utf8Of(place < 52 ? (place % 2 == 0 ? 'A' : 'a') + place / 2 : each);
    }
    return latin;
}

MadeUpSentence inCapitals(const std::string& source) {
    return wordByWord(source, [](std::string_view word) { return upperCase(word); });
}

MadeUpSentence backwards(const std::string& source) {
    const std::size_t last = source.find_last_not_of(".!?") + 1;
    MadeUpSentence sentence;
    for (std::size_t end = last; end > 0;) {
        const std::size_t begin = source.rfind(' ', end - 1) + 1;
        for (const TextSpan& word : wordsOf(TextSpan{begin, end}.in(source)))
            sentence.links.push_back({word.shifted(begin), word.shifted(sentence.text.size())});
        sentence.text.append(TextSpan{begin, end}.in(source)).append(begin > 0 ? " " : "");
        end = begin > 0 ? begin - 1 : 0;
    }
    sentence.text += source.substr(last);
    return sentence;
}

MadeUpDocument translatedBy(const SentenceRule& rule, const Document& document,
                            const MadeUpOptions& options) {
    std::deque<MadeUpSentence> sentences;
    Pass pass(
        [&](const Paragraph& paragraph) {
            sentences.clear();
            std::vector<TranslatedSegment> segments;
            for (const Segment& segment :
                 splitSegments(paragraph.text, {{"en", options.direction.to}, paragraph.lineBreaks})) {
                const MadeUpSentence& sentence =
                    sentences.emplace_back(rule(NumberedSentence(segment.in(paragraph.text)).text));
                segments.push_back({segment, sentence.text, sentence.links});
            }
            return segments;
        },
        options.direction);
    pass.isBilingual = options.isBilingual;
    std::string bytes = document.write(pass);
    return {std::move(bytes), pass.notices, pass.scales};
}

}  // namespace dragoman::testing
