#include "engine/quality/checks.h"

#include <functional>
#include <memory_resource>
#include <unordered_set>
#include <utility>

#include "engine/language/language_rules.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// Lengths are by weight. The slack is for short texts, whose ratios vary more.
constexpr double maxRatio = 1.9;
constexpr double lengthSlack = 14;
// Of the stretches that are compared to find repeats, and the share of them that may come again.
constexpr double repeatWeight = 12;
constexpr double maxRepeats = 0.3;
constexpr double minCopied = 0.8;

std::string without(std::string_view text, std::span<const TextSpan> spans) {
    std::string rest;
    std::size_t done = 0;
    for (const TextSpan& span : spans)
        rest.append(TextSpan{std::exchange(done, span.end), span.begin}.in(text)).append(" ");
    return rest.append(text.substr(done));
}

bool differInLength(std::string_view source, std::string_view target) {
    const auto [shorter, longer] = std::ranges::minmax({weightedLength(source), weightedLength(target)});
    return longer > maxRatio * shorter + lengthSlack;
}

/// The share of a text that repeats an earlier stretch of it.
double repeatedShare(std::string_view text) {
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_set<std::string_view> seen(text.size(), &memory);
    double stretches = 0;
    double repeats = 0;
    double weight = 0;
    for (std::size_t begin = 0, end = 0; end < text.size();) {
        weight += weightedLength(nextCharacter(text, end));
        while (weight >= repeatWeight) {
            ++stretches;
            repeats += seen.insert(TextSpan{begin, end}.in(text)).second ? 0 : 1;
            weight -= weightedLength(nextCharacter(text, begin));
        }
    }
    return stretches > 0 ? repeats / stretches : 0;
}

/// The most times that one word stands in a row. Grammar doubles short words, and writers double some others.
int maxStutterLength(std::string_view text) {
    const std::vector<TextSpan> words = wordsOf(text);
    int longest = 1;
    for (int i = 1, run = 1; i < std::ssize(words); ++i) {
        const std::string_view word = words[i].in(text);
        const bool repeats =
            word == words[i - 1].in(text) && hasLetter(word) && text[words[i].begin - 1] != '-';
        run = repeats ? run + 1 : 1;
        if (run > 2 || words.size() <= 4 || countCharacters(word) > 6) longest = std::max(longest, run);
    }
    return longest;
}

bool repeatsItself(std::string_view source, std::string_view target) {
    const std::string lowerTarget = lowerCase(target);
    const double inTarget = repeatedShare(lowerTarget);
    const int stutter = maxStutterLength(lowerTarget);
    if (inTarget <= maxRepeats && stutter == 1) return false;
    const std::string lowerSource = lowerCase(source);
    const double inSource = repeatedShare(lowerSource);
    return inTarget > inSource + maxRepeats || (stutter > maxStutterLength(lowerSource) && inSource == 0);
}

/// From the first word that repeats the one before it, or an earlier two, to the last.
TextSpan repeatsIn(std::string_view text) {
    std::unordered_set<std::string> seen;
    TextSpan repeats;
    TextSpan last;
    for (const TextSpan& word : wordsOf(text)) {
        if (lowerCase(word.in(text)) == lowerCase(last.in(text)))
            repeats = repeats.with(word);
        else if (!seen.insert(lowerCase(last.with(word).in(text))).second)
            repeats = repeats.with(last.with(word));
        last = word;
    }
    return repeats;
}

/// Models take the dot of "ca." or "Dr." for the end.
bool stopsAtTitle(std::string_view text, const std::string& language) {
    if (!text.ends_with('.')) return false;
    text.remove_suffix(1);
    const std::string_view word = text.substr(skipBack(text, text.size(), std::not_fn(isSpace)));
    return word.size() > 1 && LanguageRules::of(language).titles.contains(word);
}

/// Names stay in any translation, so words with a capital count only where there are many and nothing else.
bool isCopy(std::string_view source, std::string_view target) {
    std::unordered_set<std::string_view> sourceWords;
    for (const TextSpan& word : wordsOf(source)) sourceWords.insert(word.in(source));
    double plain = 0;
    double copied = 0;
    int words = 0;
    bool allCopied = true;
    for (const TextSpan& span : wordsOf(target)) {
        const std::string_view word = span.in(target);
        if (!hasLetter(word)) continue;
        ++words;
        allCopied = allCopied && sourceWords.contains(word);
        if (isUpper(characterAt(word, 0))) continue;
        plain += weightedLength(word);
        copied += sourceWords.contains(word) ? weightedLength(word) : 0;
    }
    return (allCopied && (words >= 6 || (words >= 3 && plain >= 5))) ||
           (plain >= 12 && copied >= minCopied * plain);
}

}  // namespace

FlagSpans checkWording(std::string_view source, std::span<const TextSpan> protectedSpans,
                       std::string_view target, const Direction& direction) {
    std::string answer(target);
    for (const TextSpan& span : protectedSpans)
        if (const auto at = answer.find(span.in(source)); at != std::string::npos)
            answer.replace(at, span.size(), " ");
    const std::string words = without(source, protectedSpans);
    if (!hasLetter(words)) return {};
    if (!hasAny(answer, isWordPart)) return {{Flag::Empty}};
    FlagSpans flags;
    if (differInLength(words, answer)) flags.push_back({Flag::Length});
    if (repeatsItself(words, answer)) flags.push_back({Flag::Repetition, {}, repeatsIn(target)});
    if (stopsAtTitle(target, direction.to) && !stopsAtTitle(source, direction.from))
        flags.push_back({Flag::Omission});
    if ((direction.from != direction.to || direction.from.empty()) && isCopy(words, answer))
        flags.push_back({Flag::Untranslated});
    return flags;
}

FlagSpans checkNumbers(const NumberPairs& numbers) {
    FlagSpans flags;
    auto added = numbers.added.begin();
    for (const NumberPair& pair : numbers.pairs) {
        if (pair.fault == NumberPair::Fault::None || pair.fault == NumberPair::Fault::SmallOneLost) continue;
        const TextSpan target = pair.target                    ? pair.target->span
                                : added != numbers.added.end() ? (added++)->span
                                                               : TextSpan();
        flags.push_back({Flag::Number, pair.source->span, target});
    }
    return flags;
}

}  // namespace dragoman
