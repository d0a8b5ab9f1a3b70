#include <set>
#include <span>

#include "engine/documents/pdf/line_breaks.h"
#include "engine/documents/pdf/stages.h"

namespace dragoman::pdf {
namespace {

using Role = PdfParagraph::Role;

constexpr int deepestLevel = 3;
constexpr std::size_t maxHeadingLines = 3;
constexpr double maxHeadingLength = 200;  // in letters

bool isHeading(const Passage& passage, double bodySize) {
    const Line& first = passage.first();
    if (passage.lines.size() > maxHeadingLines || first.isTurned || first.isMonospaced ||
        startsCaption(first) || first.startsRaised() || hasLeaders(passage.last()) || !hasLetter(first.text))
        return false;
    const Marker marker = markerOf(first.text);
    double length = 0;
    for (const Line* line : passage.lines) length += weightedLength(line->text);
    if (length > maxHeadingLength || marker == Marker::Bullet || marker == Marker::Dash) return false;
    const bool hasStop = isOneOf(characterBefore(passage.last().text, passage.last().text.size()), U".,;。");
    if (first.size > 1.14 * bodySize) return !hasStop || first.size > 1.5 * bodySize;
    return first.size > 0.95 * bodySize && !hasStop && std::ranges::all_of(passage.lines, &Line::isBold);
}

bool startsNote(const Line& line) {
    const std::size_t digits = skipForward(line.text, 0, isDigit);
    return line.startsRaised() || (digits > 0 && digits <= 3 && hasLetter(line.text)) ||
           isOneOf(characterAt(line.text, 0), U"*∗†‡§¹²³⁴⁵⁶⁷⁸⁹");
}

/// Footnotes are the marked small print that ends a column, under larger text.
void markFootnotes(std::span<Passage> page, double bodySize) {
    for (std::size_t end = page.size(), begin = end; end > 0; end = begin) {
        const Line& last = page[end - 1].last();
        for (begin = end - 1; begin > 0 && page[begin - 1].last().flow == last.flow;) --begin;
        const bool hasTextBelow = std::ranges::any_of(
            page.subspan(end, std::min<std::size_t>(page.size() - end, 8)), [&](const Passage& later) {
                return later.first().size >= bodySize && later.first().box.top > last.box.bottom &&
                       later.first().box.sharesWidthWith(last.box) && later.lines.size() > 1;
            });
        if (last.cell || hasTextBelow) continue;
        std::size_t first = end;
        for (std::size_t i = end; i-- > begin;) {
            const Line& line = page[i].first();
            if (line.size > 0.95 * bodySize && !(line.startsRaised() && line.size <= bodySize)) break;
            // A list in small print, such as of references, can fill the column from its top.
            const bool followsLarger = i > 0 && page[i - 1].last().size > line.size;
            if (startsNote(line) &&
                (line.startsRaised() || (followsLarger && page[i - 1].role != Role::Heading)))
                first = i;
        }
        for (; first < end; ++first) page[first].role = Role::Footnote;
    }
}

/// The larger the higher, and within a size "2.1" is under "2".
void setLevels(std::vector<Passage>& passages) {
    std::set<double, std::greater<>> sizes;
    for (const Passage& passage : passages)
        if (passage.role == Role::Heading) sizes.insert(passage.first().size);
    for (Passage& passage : passages) {
        if (passage.role != Role::Heading) continue;
        passage.level = 1;
        for (auto size = sizes.begin(); *size > passage.first().size && passage.level < deepestLevel; ++size)
            ++passage.level;
        const std::string_view number = firstWordOf(passage.first().text);
        if (!isSectionNumber(number)) continue;
        const auto depth = static_cast<int>(std::ranges::count(number.substr(0, number.size() - 1), '.')) + 1;
        passage.level = std::clamp(depth, passage.level, deepestLevel);
    }
}

}  // namespace

void assignRoles(std::vector<Passage>& passages, double bodySize) {
    for (Passage& passage : passages) {
        const Line& first = passage.first();
        if (first.cell) {
            passage.role = Role::Cell;
        } else if (isHeading(passage, bodySize)) {
            passage.role = Role::Heading;
        } else if (markerOf(first.text) != Marker::None && !first.isMonospaced) {
            passage.role = Role::ListItem;
        }
    }
    for (auto first = passages.begin(), end = first; first != passages.end(); first = end) {
        while (end != passages.end() && end->first().page == first->first().page) ++end;
        markFootnotes({first, end}, bodySize);
    }
    setLevels(passages);
}

}  // namespace dragoman::pdf
