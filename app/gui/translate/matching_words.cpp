#include "app/gui/translate/matching_words.h"

#include <cmath>

#include "engine/text/unicode.h"

namespace dragoman::gui {
namespace {

using Piece = TranslationSheet::Piece;

// More than a screen holds.
constexpr std::size_t maxMatches = 2000;

/// In UTF-16 units.
int lengthOf(std::string_view text) {
    return static_cast<int>(countUtf16Units(text));
}

/// The same thing on both sides.
struct Pair {
    Range source;
    Range target;
};

/// Calls `visit` with each sentence's piece and place, for as long as it returns true.
template <class Visit>
void forEachSentence(const TranslationSheet& sheet, const Visit& visit) {
    Pair place;
    for (std::size_t i = 0; i < sheet.pieces().size(); ++i) {
        const Piece& piece = sheet.pieces()[i];
        place = {{place.source.end, place.source.end + lengthOf(piece.source)},
                 {place.target.end, place.target.end + static_cast<int>(piece.shown.size())}};
        if (TranslationSheet::isSentence(i) && !visit(i, place)) return;
    }
}

Range rangeOf(TextSpan span, std::string_view text, int start) {
    span = wholeWords(text, span);
    return {start + lengthOf(text.substr(0, span.begin)), start + lengthOf(text.substr(0, span.end))};
}

/// A sentence that was edited, or whose model aligns poorly, matches only as a whole.
std::vector<Pair> pairsOf(const Piece& piece, const Pair& place) {
    if (!piece.translation || piece.outdated) return {};
    const Translation* checked = piece.checked();
    if (checked == nullptr || checked->alignment.empty()) return {place};
    std::vector<Pair> pairs;
    pairs.reserve(checked->alignment.size());
    for (const Link& link : checked->alignment)
        pairs.push_back({rangeOf(link.source, piece.source, place.source.begin),
                         rangeOf(link.target, checked->text, place.target.begin)});
    return pairs;
}

std::vector<Range> matches(const TranslationSheet& sheet, Range chosen, Range Pair::*from, Range Pair::*to) {
    const int slack = chosen.begin == chosen.end ? 1 : 0;
    const auto isChosen = [&](const Pair& pair) {
        return (pair.*from).begin < chosen.end + slack && chosen.begin - slack < (pair.*from).end;
    };
    std::vector<Range> found;
    forEachSentence(sheet, [&](std::size_t piece, const Pair& place) {
        for (const Pair& pair : isChosen(place) ? pairsOf(sheet.pieces()[piece], place) : std::vector<Pair>())
            if (isChosen(pair)) found.push_back(pair.*to);
        return (place.*from).end <= chosen.end && found.size() < maxMatches;
    });
    // Neighbouring words become one stretch.
    std::ranges::sort(found, {}, &Range::begin);
    std::vector<Range> joined;
    for (const Range& range : found) {
        if (joined.empty() || range.begin > joined.back().end + 1) joined.push_back(range);
        joined.back().end = std::max(joined.back().end, range.end);
    }
    return joined;
}

std::optional<std::size_t> sentenceAt(const TranslationSheet& sheet, int position, Range Pair::*side) {
    std::optional<std::size_t> found;
    forEachSentence(sheet, [&](std::size_t piece, const Pair& place) {
        if (!sheet.pieces()[piece].absorbed && (!found || (place.*side).begin <= position)) found = piece;
        return (place.*side).end <= position;
    });
    return found;
}

int counterpart(const TranslationSheet& sheet, int position, Range Pair::*from, Range Pair::*to) {
    Pair found;
    forEachSentence(sheet, [&](std::size_t, const Pair& place) {
        found = place;
        return (place.*from).end <= position;
    });
    const auto [begin, end] = found.*from;
    const double share =
        std::clamp(static_cast<double>(position - begin) / std::max(end - begin, 1), 0.0, 1.0);
    return static_cast<int>(std::lerp((found.*to).begin, (found.*to).end, share));
}

}  // namespace

std::vector<Range> flaggedInTarget(const Piece& sentence, Range place) {
    if (sentence.checked() == nullptr) return {};
    const Translation& translation = *sentence.checked();
    std::vector<Range> ranges;
    for (const FlagSpan& span : translation.spansOfFlags(sentence.source)) {
        if (span.target.empty() || sentence.shown.size() != lengthOf(translation.text)) return {place};
        ranges.push_back(rangeOf(span.target, translation.text, place.begin));
    }
    return ranges;
}

std::vector<Range> flaggedInSource(const TranslationSheet& sheet, int from) {
    constexpr std::size_t maxRanges = 100;
    std::vector<Range> ranges;
    forEachSentence(sheet, [&](std::size_t index, const Pair& place) {
        const Piece& piece = sheet.pieces()[index];
        if (place.source.end >= from && piece.checked() != nullptr)
            for (const FlagSpan& span : piece.checked()->flagSpans)
                if (!span.source.empty())
                    ranges.push_back(rangeOf(span.source, piece.source, place.source.begin));
        return ranges.size() < maxRanges;
    });
    return ranges;
}

std::vector<Range> matchesInTarget(const TranslationSheet& sheet, Range source) {
    return matches(sheet, source, &Pair::source, &Pair::target);
}

std::vector<Range> matchesInSource(const TranslationSheet& sheet, Range target) {
    return matches(sheet, target, &Pair::target, &Pair::source);
}

std::optional<std::size_t> sentenceInSource(const TranslationSheet& sheet, int position) {
    return sentenceAt(sheet, position, &Pair::source);
}

std::optional<std::size_t> sentenceInTarget(const TranslationSheet& sheet, int position) {
    return sentenceAt(sheet, position, &Pair::target);
}

int placeInTarget(const TranslationSheet& sheet, int inSource) {
    return counterpart(sheet, inSource, &Pair::source, &Pair::target);
}

int placeInSource(const TranslationSheet& sheet, int inTarget) {
    return counterpart(sheet, inTarget, &Pair::target, &Pair::source);
}

}  // namespace dragoman::gui
