#include "engine/metrics/differences.h"

#include <unicode/brkiter.h>
#include <map>
#include <memory>

#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman {
namespace {

constexpr std::size_t maxTableCells = 16'000'000;

icu::BreakIterator& wordBreaks() {
    thread_local const std::unique_ptr<icu::BreakIterator> breaks = [] {
        UErrorCode status = U_ZERO_ERROR;
        std::unique_ptr<icu::BreakIterator> made(
            icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
        if (U_FAILURE(status) != 0) throw Error("ICU has no rules for words: {}", u_errorName(status));
        return made;
    }();
    return *breaks;
}

/// Of the words that at least `least` other texts lack. Those that follow each other are joined.
std::vector<TextSpan> spansOf(const std::vector<TextSpan>& words, const std::vector<std::size_t>& lacks,
                              std::size_t minimum) {
    std::vector<TextSpan> spans;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (lacks[i] < minimum) continue;
        if (i > 0 && lacks[i - 1] >= minimum)
            spans.back().end = words[i].end;
        else
            spans.push_back(words[i]);
    }
    return spans;
}

}  // namespace

std::vector<TextSpan> wordsAndMarksOf(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUTextPointer bytes(utext_openUTF8(nullptr, text.data(), std::ssize(text), &status));
    icu::BreakIterator& breaks = wordBreaks();
    breaks.setText(bytes.getAlias(), status);
    std::vector<TextSpan> words;
    for (int begin = breaks.first(), end = 0; (end = breaks.next()) != icu::BreakIterator::DONE; begin = end)
        if (const TextSpan word{static_cast<std::size_t>(begin), static_cast<std::size_t>(end)};
            !trimmed(word.in(text)).empty())
            words.push_back(word);
    return words;
}

std::size_t countWords(std::string_view text) {
    return std::ranges::count_if(wordsAndMarksOf(text),
                                 [&](const TextSpan& each) { return hasAny(each.in(text), isWordPart); });
}

std::vector<int> matchSymbols(std::u32string_view ours, std::u32string_view theirs) {
    std::vector<int> places(ours.size(), -1);
    for (; !ours.empty() && !theirs.empty() && ours.back() == theirs.back();
         ours.remove_suffix(1), theirs.remove_suffix(1))
        places[ours.size() - 1] = static_cast<int>(theirs.size() - 1);
    std::size_t first = 0;
    for (; first < std::min(ours.size(), theirs.size()) && ours[first] == theirs[first]; ++first)
        places[first] = static_cast<int>(first);
    ours.remove_prefix(first);
    theirs.remove_prefix(first);
    const std::size_t width = theirs.size() + 1;
    if ((ours.size() + 1) * width > maxTableCells) return places;

    // The length of the longest common subsequence of what follows each pair of places.
    std::vector<std::uint16_t> common((ours.size() + 1) * width);
    for (std::size_t i = ours.size(); i-- > 0;)
        for (std::size_t j = theirs.size(), at = i * width + j - 1; j-- > 0; --at)
            common[at] = ours[i] == theirs[j] ? common[at + width + 1] + 1
                                              : std::max(common[at + width], common[at + 1]);
    for (std::size_t i = 0, j = 0; i < ours.size() && j < theirs.size();) {
        if (ours[i] == theirs[j])
            places[first + i++] = static_cast<int>(first + j++);
        else
            ++(common[(i + 1) * width + j] >= common[i * width + j + 1] ? i : j);
    }
    return places;
}

Differences differencesAmong(const std::vector<std::string_view>& texts) {
    Differences found{std::vector<std::vector<TextSpan>>(texts.size())};
    if (std::ranges::adjacent_find(texts, std::not_equal_to()) == texts.end()) return found;
    std::map<std::string_view, char32_t> numbers;
    std::vector<std::vector<TextSpan>> words;
    std::vector<std::u32string> symbols(texts.size());
    std::vector<std::vector<std::size_t>> lacks;
    for (std::size_t i = 0; i < texts.size(); ++i) {
        for (const TextSpan& word : words.emplace_back(wordsAndMarksOf(texts[i])))
            symbols[i] += numbers.emplace(word.in(texts[i]), numbers.size()).first->second;
        lacks.emplace_back(symbols[i].size());
    }
    // Texts that differ only in their spaces still differ.
    found.size = 1e-3;
    for (std::size_t a = 0; a < texts.size(); ++a) {
        for (std::size_t b = a + 1; b < texts.size(); ++b) {
            const std::vector<int> places = matchSymbols(symbols[a], symbols[b]);
            for (std::size_t& count : lacks[b]) ++count;
            double shared = 0;
            for (std::size_t i = 0; i < places.size(); ++i) {
                places[i] < 0 ? ++lacks[a][i] : --lacks[b][places[i]];
                shared += places[i] < 0 ? 0 : 2;
            }
            if (const auto all = static_cast<double>(symbols[a].size() + symbols[b].size()); all > 0)
                found.size = std::max(found.size, 1 - shared / all);
        }
    }
    for (const std::size_t minimum : {(texts.size() + 1) / 2, std::size_t{1}}) {
        for (std::size_t i = 0; i < texts.size(); ++i) found.spans[i] = spansOf(words[i], lacks[i], minimum);
        if (!std::ranges::all_of(found.spans, std::ranges::empty)) break;
    }
    return found;
}

}  // namespace dragoman
