#include "engine/documents/inline/style_placement.h"

#include <map>
#include <optional>

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// Articles and auxiliaries draw on the noun or the verb that they go with.
constexpr std::size_t maxSmallWordLength = 4;

int commonestStyle(const TextCells& cells, TextSpan span) {
    std::map<int, int> counts;
    for (std::size_t i = span.begin; i < span.end; ++i) ++counts[cells[i].style];
    return std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })->first;
}

class StylePlacer {
public:
    StylePlacer(const Passage& passage, const WordedText& source, WordedText& target, const WordPairs& pairs)
        : passage_(passage),
          source_(source),
          target_(target),
          drawnOn_(pairs.sources),
          origins_(pairs.origins),
          twins_(source.cells.size(), noCell),
          usual_(commonestStyle(source.cells, {0, source.cells.size()})) {
        sourceStyles_.reserve(source.words.size());
        for (const TextSpan& word : source.words) sourceStyles_.push_back(commonestStyle(source.cells, word));
    }

    std::vector<int> place() {
        dropStrays();
        chooseWordStyles();
        for (std::size_t word = 0; word < source_.words.size(); ++word)
            if (std::ranges::count(styles_, sourceStyles_[word]) == 0) findWordFor(static_cast<int>(word));
        for (std::size_t word = 0; word < styles_.size(); ++word) styleWord(word);
        for (std::size_t gap = 0; gap <= styles_.size(); ++gap) styleGap(gap);
        return std::move(twins_);
    }

private:
    /// Less markup is the likelier look of the text around an emphasis or a link.
    std::size_t ornamentOf(int style) const {
        std::size_t bytes = 0;
        for (; style > 0; style = passage_.styles[style].parent)
            bytes += 1 + passage_.styles[style].open.size();
        return bytes;
    }

    int plainest(std::initializer_list<int> styles) const {
        return *std::ranges::min_element(styles, {}, [&](int each) { return ornamentOf(each); });
    }

    int styleOfOrigin(std::size_t word) const {
        return word < origins_.size() && origins_[word] != noOrigin ? sourceStyles_[origins_[word]] : -1;
    }

    /// A small word does not take a style from a source word that a longer one stands for.
    void dropStrays() {
        for (std::size_t word = 0; word < origins_.size(); ++word) {
            const TextSpan own = target_.words[word];
            if (own.size() > maxSmallWordLength || !isLower(target_.cells[own.begin].character)) continue;
            for (std::size_t other = 0; other < origins_.size(); ++other)
                if (origins_[other] == origins_[word] &&
                    target_.words[other].size() > std::max(own.size(), maxSmallWordLength - 1))
                    origins_[word] = noOrigin;
        }
    }

    void chooseWordStyles() {
        const std::size_t count = origins_.size();
        for (std::size_t word = 0, next = 0; word < count; ++word) {
            for (next = std::max(next, word); next < count && origins_[next] == noOrigin;) ++next;
            styles_.push_back(next == word ? styleOfOrigin(word)
                                           : plainest({word > 0 ? styles_.back() : usual_,
                                                       next < count ? styleOfOrigin(next) : usual_}));
        }
    }

    /// Nothing stands for a marked word: it went into a compound, or was left out.
    void findWordFor(int origin) {
        const int style = sourceStyles_[origin];
        if (style == usual_ || source_.cells[source_.words[origin].begin].isInlineObject()) return;
        std::size_t expected = 0;
        int nearest = noOrigin;
        for (std::size_t word = 0; word < origins_.size(); ++word)
            if (origins_[word] < origin && origins_[word] >= std::max(nearest, 0)) {
                nearest = origins_[word];
                expected = word + 1;
            }
        std::optional<std::pair<std::size_t, std::size_t>> best;  // a cost, and its word
        for (std::size_t word = 0; word < styles_.size(); ++word) {
            const bool canSpare = styles_[word] == usual_ || std::ranges::count(styles_, styles_[word]) > 1;
            if (!canSpare || target_.cells[target_.words[word].begin].isInlineObject()) continue;
            const bool drawsOnIt =
                std::ranges::any_of(drawnOn_[word], [&](int each) { return sourceStyles_[each] == style; });
            const bool isSpare =
                origins_[word] == noOrigin || std::ranges::count(origins_, origins_[word]) > 1;
            const std::size_t distance = std::max(word, expected) - std::min(word, expected);
            const std::pair choice(drawsOnIt ? 0 : 2 * distance + (isSpare ? 1 : 4), word);
            best = std::min(best.value_or(choice), std::pair<std::size_t, std::size_t>(choice));
        }
        if (!best) return;
        origins_[best->second] = origin;
        styles_[best->second] = style;
    }

    void copyStyle(std::size_t from, std::size_t to) {
        target_.cells[to].style = source_.cells[from].style;
        if (twins_[from] == noCell) twins_[from] = static_cast<int>(to);
    }

    void fill(TextSpan span, int style) {
        for (std::size_t i = span.begin; i < span.end; ++i) target_.cells[i].style = style;
    }

    /// Styles within a word follow its letters as far as those can be told: a drop cap, or the "2" of "CO2".
    void styleWord(std::size_t word) {
        const TextSpan own = target_.words[word];
        fill(own, styles_[word]);
        if (origins_[word] == noOrigin) return;
        const TextSpan theirs = source_.words[origins_[word]];
        const std::size_t shared = std::min(own.size(), theirs.size());
        const auto isSame = [&](std::size_t from, std::size_t to) {
            return own.size() == theirs.size() ||
                   source_.cells[from].character == target_.cells[to].character;
        };
        std::size_t start = 0;
        for (; start < shared && isSame(theirs.begin + start, own.begin + start); ++start)
            copyStyle(theirs.begin + start, own.begin + start);
        for (std::size_t back = 1; start + back <= shared && isSame(theirs.end - back, own.end - back);
             ++back)
            copyStyle(theirs.end - back, own.end - back);
        if (theirs.size() > 1 && word == 0)
            target_.cells[own.begin].style = source_.cells[theirs.begin].style;
    }

    /// The style of the same sign in a gap of the source, or else of any sign there.
    int styleOfSign(TextSpan gap, char32_t sign, int fallback) const {
        for (std::size_t i = gap.end; i-- > gap.begin;) {
            const TextCell& cell = source_.cells[i];
            if (cell.character == sign) return cell.style;
            if (!isSpace(cell.character) && isQuote(cell.character) == isQuote(sign)) fallback = cell.style;
        }
        return fallback;
    }

    void styleGap(std::size_t gap) {
        const TextSpan own = target_.gapBefore(gap);
        const bool isFirst = gap == 0;
        const bool isLast = gap == styles_.size();
        // The gaps of the source that follow the word before, and come before the word after.
        const int end = static_cast<int>(source_.words.size());
        const int after = isFirst                         ? 0
                          : isLast                        ? end
                          : origins_[gap - 1] == noOrigin ? -1
                                                          : origins_[gap - 1] + 1;
        const int before = isFirst ? 0 : isLast ? end : origins_[gap];
        const TextSpan left = after < 0 ? TextSpan{} : source_.gapBefore(after);
        const TextSpan right = before < 0 ? TextSpan{} : source_.gapBefore(before);
        if (after >= 0 && after == before && source_.spelling(left) == target_.spelling(own)) {
            for (std::size_t i = 0; i < own.size(); ++i) copyStyle(left.begin + i, own.begin + i);
            return;
        }
        const int previous = isFirst ? usual_ : styles_[gap - 1];
        const int next = isLast ? usual_ : styles_[gap];
        if (previous == next && !isFirst && !isLast) return fill(own, next);
        const int shared = passage_.sharedStyle(previous, next);
        const auto styleAt = [&](TextSpan span, std::size_t cell) {
            return !span.empty() && passage_.isWithin(source_.cells[cell].style, shared)
                       ? source_.cells[cell].style
                       : next;
        };
        const int between =
            plainest({previous, next, styleAt(left, left.end - 1), styleAt(right, right.begin)});
        bool isPastSpace = false;
        for (std::size_t i = own.begin; i < own.end; ++i) {
            TextCell& cell = target_.cells[i];
            isPastSpace |= isSpace(cell.character);
            cell.style = isSpace(cell.character)
                             ? between
                             : styleOfSign(isPastSpace ? right : left, cell.character, between);
        }
    }

    const Passage& passage_;
    const WordedText& source_;
    WordedText& target_;
    const std::vector<std::vector<int>>& drawnOn_;
    std::vector<int> origins_;
    std::vector<int> twins_;
    int usual_;
    std::vector<int> sourceStyles_;  // of each word
    std::vector<int> styles_;        // of each word of the target
};

}  // namespace

std::vector<int> placeStyles(const Passage& passage, const WordedText& source, WordedText& target,
                             const WordPairs& pairs) {
    return StylePlacer(passage, source, target, pairs).place();
}

}  // namespace dragoman
