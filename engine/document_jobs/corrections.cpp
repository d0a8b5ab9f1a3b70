#include "engine/document_jobs/corrections.h"

#include <fmt/core.h>

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr std::size_t maxCorrectionLength = 10'000;
// An ending or the start of a compound may change, and the word stay the same.
constexpr std::size_t minStemLength = 4;

std::size_t likeness(const std::string& ours, const std::string& theirs) {
    if (ours == theirs) return 2;
    const auto shared = static_cast<std::size_t>(std::ranges::mismatch(ours, theirs).in1 - ours.begin());
    const bool holdsIt = std::min(ours.size(), theirs.size()) >= minStemLength &&
                         (ours.find(theirs) != std::string::npos || theirs.find(ours) != std::string::npos);
    return holdsIt || (shared >= minStemLength && 2 * shared >= ours.size()) ? 1 : 0;
}

std::vector<TextSpan> wordsAndLettersOf(std::string_view text) {
    std::vector<TextSpan> words;
    for (TextSpan word : wordsOf(text)) {
        for (std::size_t end = word.begin; !word.empty() && isUnspaced(nextCharacter(text, end));
             word.begin = end)
            words.push_back({word.begin, end});
        if (!word.empty()) words.push_back(word);
    }
    return words;
}

/// For each of our words, the place of its like among theirs, or -1.
std::vector<int> matchWords(const std::vector<std::string>& ours, const std::vector<std::string>& theirs) {
    std::vector<int> matches(ours.size(), -1);
    std::vector<bool> isTaken(theirs.size());
    for (const std::size_t wanted : {2, 1}) {
        int expected = 0;
        for (std::size_t i = 0; i < ours.size(); ++i) {
            const bool isOpen = matches[i] < 0;
            for (int k = 0; isOpen && k < std::ssize(theirs); ++k)
                if (!isTaken[k] && likeness(ours[i], theirs[k]) == wanted &&
                    (matches[i] < 0 || std::abs(k - expected) < std::abs(matches[i] - expected)))
                    matches[i] = k;
            if (matches[i] >= 0) isTaken[matches[i]] = true;
            expected = matches[i] >= 0 ? matches[i] + 1 : expected + 1;
        }
    }
    // A word that was put in another's place stands for what that did.
    for (std::size_t i = 0; i < ours.size(); ++i) {
        const int next = i == 0 ? 0 : matches[i - 1] < 0 ? -1 : matches[i - 1] + 1;
        if (matches[i] >= 0 || next < 0 || next >= std::ssize(theirs) || isTaken[next]) continue;
        matches[i] = next;
        isTaken[next] = true;
    }
    return matches;
}

std::vector<std::string> spellingsOf(const std::vector<TextSpan>& words, std::string_view text) {
    std::vector<std::string> spellings;
    spellings.reserve(words.size());
    for (const TextSpan& word : words) spellings.push_back(lowerCase(word.in(text)));
    return spellings;
}

}  // namespace

Translation corrected(std::string_view text, const Translation* model) {
    Translation translation{.text = std::string(trimmed(text))};
    std::ranges::replace_if(
        translation.text, [](unsigned char each) { return each < ' '; }, ' ');
    if (model == nullptr || std::max(text.size(), model->text.size()) > 4 * maxCorrectionLength)
        return translation;
    const std::vector<TextSpan> ours = wordsAndLettersOf(translation.text);
    const std::vector<TextSpan> theirs = wordsAndLettersOf(model->text);
    const std::vector<int> matches =
        matchWords(spellingsOf(ours, translation.text), spellingsOf(theirs, model->text));
    for (std::size_t i = 0; i < ours.size(); ++i)
        for (const Link& link : model->alignment)
            if (matches[i] >= 0 && link.target.overlaps(theirs[matches[i]]))
                translation.alignment.push_back({link.source, ours[i]});
    return translation;
}

std::string faultOfCorrection(std::string_view text, const std::vector<std::string>& objects) {
    if (countCharacters(text) > maxCorrectionLength)
        return fmt::format("a sentence can have at most {} characters", maxCorrectionLength);
    for (const std::string& name : objects)
        if (text.find(name) == std::string_view::npos || text.find(name) != text.rfind(name))
            return fmt::format(
                "the translation needs {} exactly once: it stands for code, a field or a picture", name);
    return {};
}

}  // namespace dragoman
