#include "engine/documents/inline/object_placement.h"

#include <cmath>
#include <map>

#include "engine/documents/inline/style_placement.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// In characters: how far a wrap moves to come after a comma, if it did so in the source.
constexpr double pullOfPunctuation = 12;

using Insertions = std::vector<std::pair<std::size_t, TextCell>>;

bool isSign(const TextCell& cell) {
    return !isSpace(cell.character) && !isWordPart(cell.character) && !cell.isInlineObject();
}

/// The cells of the target words that stand for source words in a range of cells.
TextSpan counterpartOf(const PairedSentence& sentence, TextSpan source) {
    TextSpan hull;
    for (std::size_t word = 0; word < sentence.origins.size(); ++word)
        if (sentence.origins[word] != noOrigin &&
            sentence.source.words[sentence.origins[word]].overlaps(source))
            hull = hull.with(sentence.target.words[word]);
    return hull;
}

std::size_t placeAfter(const PairedSentence& sentence, std::size_t offset) {
    const TextCells& target = sentence.target.cells;
    const TextCells& source = sentence.source.cells;
    const bool isInWord =
        continuesWord(source[offset - 1].character) && continuesWord(source[offset].character);
    if (const int twin = sentence.twins[offset - 1];
        twin != noCell && (isInWord || !isWordPart(source[offset - 1].character)))
        return twin + 1;
    TextSpan word;
    for (std::size_t cell = offset; cell-- > 0 && word.empty();)
        word = counterpartOf(sentence, {cell, cell + 1});
    while (isSign(source[offset - 1]) && word.end < target.size() && isSign(target[word.end])) ++word.end;
    return word.end;
}

std::size_t placeBefore(const PairedSentence& sentence, std::size_t offset) {
    const TextCells& source = sentence.source.cells;
    const bool isInWord =
        continuesWord(source[offset - 1].character) && continuesWord(source[offset].character);
    if (const int twin = sentence.twins[offset];
        twin != noCell && (isInWord || !isWordPart(source[offset].character)))
        return twin;
    for (std::size_t cell = offset; cell < source.size(); ++cell)
        if (const TextSpan word = counterpartOf(sentence, {cell, cell + 1}); !word.empty()) return word.begin;
    return sentence.target.cells.size();
}

/// The cells of the source between an anchor and its twin, which may be beyond the sentence.
TextSpan rangeOf(const Passage& passage, const PairedSentence& sentence, std::size_t anchor) {
    const auto& [offset, cell] = sentence.anchors[anchor];
    const InlineObject& own = passage.inlineObjects[cell.inlineObject];
    const bool opens = own.kind == InlineObject::Kind::Opening;
    for (std::size_t i = anchor; (opens ? ++i : --i) < sentence.anchors.size();) {
        const auto& [other, twin] = sentence.anchors[i];
        if (const InlineObject& inlineObject = passage.inlineObjects[twin.inlineObject];
            inlineObject.pair == own.pair && inlineObject.kind != own.kind)
            return opens ? TextSpan{offset, other} : TextSpan{other, offset};
    }
    return opens ? TextSpan{offset, sentence.source.cells.size()} : TextSpan{0, offset};
}

Insertions placeAnchors(const Passage& passage, const PairedSentence& sentence) {
    const TextCells& source = sentence.source.cells;
    Insertions placed;
    std::map<std::string, std::size_t> starts;  // in the target, by pair
    for (std::size_t i = 0; i < sentence.anchors.size(); ++i) {
        const auto& [offset, cell] = sentence.anchors[i];
        const InlineObject& inlineObject = passage.inlineObjects[cell.inlineObject];
        const bool opens = inlineObject.kind == InlineObject::Kind::Opening;
        std::size_t place = opens ? placeBefore(sentence, offset) : placeAfter(sentence, offset);
        if (!inlineObject.pair.empty()) {
            const TextSpan range = rangeOf(passage, sentence, i);
            // Within a word, the anchor's own place is the more exact.
            const bool isInWord =
                continuesWord(source[offset - 1].character) && continuesWord(source[offset].character);
            if (const TextSpan hull = counterpartOf(sentence, range); !hull.empty() && !isInWord)
                place = opens ? std::min(place, hull.begin) : std::max(place, hull.end);
            std::size_t& start = starts[inlineObject.pair];
            place = opens ? start = place : range.empty() ? start : std::max(place, start);
        }
        placed.emplace_back(place, cell);
    }
    return placed;
}

/// Spaces, and the places between the letters of a script that has none.
std::vector<std::size_t> roomForWraps(const TextCells& cells) {
    std::vector<std::size_t> places;
    for (std::size_t i = 1; i < cells.size(); ++i)
        if (cells[i].character == ' ' || (isUnspaced(cells[i - 1].character) &&
                                          isLetter(cells[i].character) && isUnspaced(cells[i].character)))
            places.push_back(i);
    return places;
}

void placeWraps(const TextCells& source, TextCells& target, Insertions& insertions) {
    std::vector<std::size_t> wraps;
    for (std::size_t i = 1; i < source.size(); ++i)
        if (source[i].isInlineObject() && source[i].character == ' ') wraps.push_back(i);
    if (wraps.empty()) return;
    const std::vector<std::size_t> places = roomForWraps(target);
    auto free = places.begin();
    for (std::size_t i = 0; i < wraps.size(); ++i) {
        TextCell wrap = source[wraps[i]];
        if (free == places.end()) {
            wrap.style = 0;
            insertions.emplace_back(target.size(), wrap);
            continue;
        }
        const double wanted =
            static_cast<double>(wraps[i] * target.size()) / static_cast<double>(source.size());
        // The source's own break is good enough where the translation has the same shape.
        const double pull = target.size() == source.size() && target[wraps[i]].character == ' ' ? 0
                            : isSign(source[wraps[i] - 1]) ? pullOfPunctuation
                                                           : pullOfPunctuation / 2;
        const auto choices = std::max<std::ptrdiff_t>(
            1, places.end() - free - static_cast<std::ptrdiff_t>(wraps.size() - 1 - i));
        free = std::ranges::min_element(free, free + choices, {}, [&](std::size_t place) {
            return std::abs(static_cast<double>(place) - wanted) - (isSign(target[place - 1]) ? pull : 0);
        });
        TextCell& there = target[*free];
        if (wrap.style != 0) wrap.style = there.style;
        if (there.character == ' ')
            there = wrap;
        else
            insertions.emplace_back(*free, wrap);
        ++free;
    }
}

}  // namespace

TextCells withObjects(const Passage& passage, const PairedSentence& sentence) {
    TextCells target = sentence.target.cells;
    Insertions insertions = placeAnchors(passage, sentence);
    placeWraps(sentence.source.cells, target, insertions);
    std::ranges::sort(insertions, {},
                      [](const auto& each) { return std::pair(each.first, each.second.inlineObject); });
    TextCells cells;
    cells.reserve(target.size() + insertions.size());
    auto next = insertions.begin();
    for (std::size_t i = 0; i <= target.size(); ++i) {
        for (; next != insertions.end() && next->first == i; ++next) cells.push_back(next->second);
        if (i < target.size()) cells.push_back(target[i]);
    }
    return cells;
}

}  // namespace dragoman
