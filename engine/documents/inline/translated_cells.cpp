#include "engine/documents/inline/translated_cells.h"

#include <utility>

#include "engine/documents/inline/object_placement.h"
#include "engine/documents/inline/style_placement.h"
#include "engine/documents/inline/unique_styles.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// Only a sentence with a huge protected span has more. Pairing its words would take too long.
constexpr std::size_t maxPairedWords = 1000;

void readSource(std::span<const TextCell> cells, const NumberedSentence& numbered, PairedSentence& sentence) {
    std::size_t offset = 0;
    auto name = numbered.objects.begin();
    for (const TextCell& cell : cells) {
        if (cell.character == 0) {
            sentence.anchors.emplace_back(sentence.source.cells.size(), cell);
            continue;
        }
        sentence.source.cells.push_back(cell);
        sentence.source.offsets.push_back(offset);
        offset += cell.character == objectCharacter ? name++->size() : utf8Of(cell.character).size();
    }
    sentence.source.findWords();
}

/// An object that the text repeats is there once, and one that it lacks comes last.
WordedText readTarget(std::string_view text, const NumberedSentence& numbered, const TextCells& source) {
    TextCells objects;
    std::ranges::copy_if(source, std::back_inserter(objects),
                         [](const TextCell& each) { return each.character == objectCharacter; });
    WordedText target;
    const auto add = [&](TextCell cell, std::size_t offset) {
        if (cell.character == 0) return;
        target.cells.push_back(cell);
        target.offsets.push_back(offset);
    };
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t begin = at;
        const char32_t character = nextCharacter(text, at);
        const auto name = character != '{'
                              ? numbered.objects.end()
                              : std::ranges::find_if(numbered.objects, [&](const std::string& each) {
                                    return text.substr(begin).starts_with(each);
                                });
        if (name != numbered.objects.end()) {
            add(std::exchange(objects[name - numbered.objects.begin()], {}), begin);
            at = begin + name->size();
        } else if (character != objectCharacter) {
            add({character, source.front().style}, begin);
        }
    }
    for (const TextCell& object : objects) add(object, text.size());
    target.findWords();
    return target;
}

TextCells translatedSentence(const Passage& passage, TextSpan cells, const TranslatedSegment& translated) {
    const NumberedSentence numbered(translated.segment.in(passage.text));
    PairedSentence sentence;
    readSource(std::span(passage.cells).subspan(cells.begin, cells.size()), numbered, sentence);
    sentence.target = readTarget(translated.text, numbered, sentence.source.cells);
    sentence.twins.assign(sentence.source.cells.size(), noCell);
    if (passage.isFormatted &&
        std::max(sentence.source.words.size(), sentence.target.words.size()) <= maxPairedWords) {
        WordPairs pairs = pairWords(sentence.source, sentence.target, translated.links);
        sentence.twins = placeStyles(passage, sentence.source, sentence.target, pairs);
        sentence.origins = std::move(pairs.origins);
    }
    TextCells result = withObjects(passage, sentence);
    if (passage.isFormatted) uniteStyles(passage, cells, result);
    return result;
}

/// Copies what lies between two segments. Inline objects stay whatever the joint is.
void addGap(std::span<const TextCell> gap, const Segment& next, int style, TextCells& result) {
    const bool hasWrap = std::ranges::any_of(
        gap, [](const TextCell& each) { return each.isInlineObject() && each.character != 0; });
    for (const TextCell& cell : gap)
        if (next.joint == Joint::Copy || cell.isInlineObject()) result.push_back(cell);
    if (next.joint == Joint::Space && !hasWrap) result.push_back({' ', style});
}

}  // namespace

TextCells translatedCells(const Passage& passage, std::span<const TranslatedSegment> segments) {
    const std::span cells(passage.cells);
    TextCells result;
    std::size_t cell = 0;
    std::size_t offset = 0;
    const auto advanceTo = [&](std::size_t end) {
        for (; offset < end; ++cell)
            offset += cells[cell].character == 0 ? 0 : utf8Of(cells[cell].character).size();
    };
    for (const TranslatedSegment& each : segments) {
        const std::size_t gap = cell;
        advanceTo(each.segment.begin);
        while (cells[cell].character == 0) ++cell;
        const std::size_t first = cell;
        advanceTo(each.segment.end);
        // A space that is put in must not part a unique style, or be one of its own.
        const int last = cells[first > 0 ? first - 1 : 0].style;
        const int shared = passage.sharedStyle(last, cells[first].style);
        addGap(cells.subspan(gap, first - gap), each.segment, passage.isRunIn(last, shared) ? last : shared,
               result);
        const TextCells sentence = translatedSentence(passage, {first, cell}, each);
        result.insert(result.end(), sentence.begin(), sentence.end());
    }
    result.insert(result.end(), cells.begin() + static_cast<std::ptrdiff_t>(cell), cells.end());
    return result;
}

}  // namespace dragoman
