#include "engine/documents/inline/word_pairs.h"

#include <map>

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

/// The words that overlap a range of bytes.
std::vector<int> wordsIn(const WordedText& text, TextSpan bytes) {
    std::vector<int> found;
    auto word = std::ranges::lower_bound(text.words, bytes.begin, {},
                                         [&](const TextSpan& each) { return text.offsets[each.end - 1]; });
    for (; word != text.words.end() && text.offsets[word->begin] < bytes.end; ++word)
        found.push_back(static_cast<int>(word - text.words.begin()));
    return found;
}

/// A small word that is spelled the same in both languages is seldom the same word.
bool isDistinctive(std::u32string_view word) {
    return std::ranges::any_of(word, isDigit) || (word.size() > 1 && isUpper(word.front()));
}

std::size_t sharedStart(std::u32string_view ours, std::u32string_view theirs) {
    return std::ranges::mismatch(ours, theirs).in1 - ours.begin();
}

class Pairing {
public:
    Pairing(const WordedText& source, const WordedText& target)
        : source_(source),
          target_(target),
          pairs_{std::vector(target.words.size(), noOrigin),
                 std::vector<std::vector<int>>(target.words.size())} {}

    void follow(std::span<const Link> links) {
        std::vector<std::size_t> covered(target_.words.size());
        for (const Link& link : links) {
            const std::vector<int> from = wordsIn(source_, link.source);
            const std::vector<int> to = wordsIn(target_, link.target);
            for (std::size_t i = 0; i < to.size() && !from.empty(); ++i) {
                const int origin = from[i * from.size() / to.size()];
                const TextSpan word = target_.words[to[i]];
                const std::size_t bytes = std::min(link.target.end, target_.offsets[word.end - 1] + 1) -
                                          std::max(link.target.begin, target_.offsets[word.begin]);
                pairs_.sources[to[i]].insert(pairs_.sources[to[i]].end(), from.begin(), from.end());
                if (bytes <= covered[to[i]]) continue;
                covered[to[i]] = bytes;
                pairs_.origins[to[i]] = origin;
            }
        }
    }

    void keepOrder() {
        for (std::size_t word = 0; word < target_.words.size(); ++word) pairs_.origins[word] = expected(word);
    }

    void followCopies() {
        std::map<std::u32string, std::vector<int>> places;
        for (std::size_t word = 0; word < source_.words.size(); ++word)
            places[keyOf(source_, word)].push_back(static_cast<int>(word));
        std::vector<bool> isCopied(source_.words.size());
        std::vector<bool> isCopy(target_.words.size());
        // Those that the links bear out go first.
        for (const bool isBorneOut : {true, false}) {
            for (std::size_t word = 0; word < target_.words.size(); ++word) {
                const std::u32string key = keyOf(target_, word);
                if (isCopy[word] || (key.front() != objectCharacter && !isDistinctive(key))) continue;
                std::vector<int>& free = places[key];
                int& origin = pairs_.origins[word];
                const int near = origin == noOrigin ? expected(word) : origin;
                const auto best =
                    std::ranges::min_element(free, {}, [&](int each) { return std::abs(each - near); });
                if (best == free.end() || (isBorneOut && *best != origin)) continue;
                origin = *best;
                isCopied[origin] = isCopy[word] = true;
                free.erase(best);
            }
        }
        // The article or the title before a name often draws on it.
        for (std::size_t word = 0; word < target_.words.size(); ++word) {
            int& origin = pairs_.origins[word];
            if (origin == noOrigin || isCopy[word]) continue;
            const std::u32string own = keyOf(source_, origin);
            if ((isCopied[origin] || own.front() == objectCharacter) &&
                sharedStart(own, keyOf(target_, word)) < 4)
                origin = noOrigin;
        }
    }

    WordPairs take() { return std::move(pairs_); }

private:
    int expected(std::size_t word) const {
        return static_cast<int>((2 * word + 1) * source_.words.size() / (2 * target_.words.size()));
    }

    static std::u32string keyOf(const WordedText& text, std::size_t word) {
        const TextCell& first = text.cells[text.words[word].begin];
        return first.isInlineObject()
                   ? std::u32string{objectCharacter, static_cast<char32_t>(first.inlineObject)}
                   : text.spelling(text.words[word]);
    }

    const WordedText& source_;
    const WordedText& target_;
    WordPairs pairs_;
};

}  // namespace

void WordedText::findWords() {
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const char32_t character = cells[i].character;
        if (i > 0 && continuesWord(character) && continuesWord(cells[i - 1].character))
            ++words.back().end;
        else if (isWordPart(character) || character == objectCharacter)
            words.push_back({i, i + 1});
    }
}

std::u32string WordedText::spelling(TextSpan span) const {
    std::u32string characters;
    for (std::size_t i = span.begin; i < span.end; ++i) characters += cells[i].character;
    return characters;
}

WordPairs pairWords(const WordedText& source, const WordedText& target, std::span<const Link> links) {
    Pairing pairing(source, target);
    if (source.words.empty()) return pairing.take();
    links.empty() ? pairing.keepOrder() : pairing.follow(links);
    pairing.followCopies();
    return pairing.take();
}

}  // namespace dragoman
