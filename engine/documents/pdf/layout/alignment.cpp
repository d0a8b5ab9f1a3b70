#include "engine/documents/pdf/layout/block.h"

namespace dragoman::pdf {
namespace {

enum class Side { Start, End, Centre };

/// A box along the direction of writing.
struct Extent {
    double start = 0;
    double end = 0;

    Extent(double left, double right, const PdfLine& line)
        : start(line.isRightToLeft ? -right : left), end(line.isRightToLeft ? -left : right) {}
    explicit Extent(const PdfLine& line) : Extent(line.box.left, line.box.right, line) {}

    double centre() const { return (start + end) / 2; }
};

double toleranceOf(const Block& block) {
    return block.size * (block.first().sheet->isScan ? 0.25 : 0.08);
}

/// Whether most of the lines agree in it.
bool isEven(std::span<const PdfLine> lines, double tolerance,
            const std::function<double(const Extent&)>& placeOf) {
    std::vector<double> places;
    for (const PdfLine& line : lines) places.push_back(placeOf(Extent(line)));
    std::ranges::sort(places);
    const double median = places[places.size() / 2];
    return 5 * std::ranges::count_if(places,
                                     [&](double each) { return std::abs(each - median) < tolerance; }) >=
           4 * std::ssize(places);
}

Side sideOfLines(const Block& block) {
    // Punctuation may hang out a little.
    const double tolerance = 2 * toleranceOf(block);
    if (isEven(block.lines, tolerance / 4, &Extent::centre) &&
        !isEven(block.lines, tolerance / 2, &Extent::start))
        return Side::Centre;
    if (isEven(block.lines.subspan(block.lines.size() > 2 ? 1 : 0), tolerance, &Extent::start))
        return Side::Start;
    if (isEven(block.lines, tolerance, &Extent::centre)) return Side::Centre;
    const double indent = std::abs(Extent(block.lines[0]).start - Extent(block.lines[1]).start);
    const bool isWrapped = std::ranges::any_of(block.lines, &PdfLine::isJustified);
    return isEven(block.lines, tolerance, &Extent::end) && !isWrapped &&
                   (block.lines.size() > 2 || indent > 3 * block.size)
               ? Side::End
               : Side::Start;
}

/// The lines above and below may share an edge or their centre with it.
std::optional<Side> sideByNeighbours(const Block& block, std::span<const PdfLine* const> others) {
    const Extent own(block.first());
    const auto isAt = [&](double one, double other) { return std::abs(one - other) < toleranceOf(block); };
    const auto isAtColumnStart = [&](const PdfLine& line) {
        const Extent column(line.columnLeft, line.columnRight, line);
        return isAt(Extent(line).start, column.start) && column.end - Extent(line).end > 2 * line.size;
    };
    std::optional<Side> side;
    double nearest = (block.isCell() ? 6 : 3.5) * block.size;
    for (const PdfLine* line : others) {
        const double distance = std::abs(line->baseline - block.first().baseline);
        const Extent other(line->box.left, line->box.right, block.first());
        if (distance >= nearest || distance < 0.5 * block.size ||
            (isAt(own.start, other.start) && isAt(own.end, other.end)))
            continue;
        if (isAt(own.start, other.start))
            side = Side::Start;
        else if (isAt(own.centre(), other.centre()) &&
                 (block.isCell() || !(isAtColumnStart(*line) || isAtColumnStart(block.first()))))
            side = Side::Centre;
        else if (isAt(own.end, other.end) &&
                 (!block.isInColumn() || own.start > other.start + 4 * block.size))
            side = Side::End;
        else
            continue;
        nearest = distance;
    }
    // One centre may be chance, where a line a little farther off starts with it.
    const auto startsWithIt = [&](const PdfLine* line) {
        const Extent other(line->box.left, line->box.right, block.first());
        return std::abs(line->baseline - block.first().baseline) < 10 * block.size &&
               isAt(own.start, other.start) && std::abs(own.end - other.end) > block.size;
    };
    return side == Side::Centre && std::ranges::any_of(others, startsWithIt) ? Side::Start : side;
}

std::optional<Side> sideWithin(const Block& block, double left, double right) {
    const Extent own(block.whole.left, block.whole.right, block.first());
    const Extent bounds(left, right, block.first());
    const double before = (own.start - bounds.start) / block.size;
    const double after = (bounds.end - own.end) / block.size;
    if (std::abs(before - after) < (block.isEnclosed ? 0.2 : 0.3) + 0.02 * before &&
        before > (block.isEnclosed ? 0.5 : 1.5))
        return Side::Centre;
    if (after < (block.isEnclosed ? 0.8 : 0.3) && before > after + (block.isEnclosed ? 1 : 4))
        return Side::End;
    return {};
}

Side sideOfLine(const Block& block, std::span<const PdfLine* const> others) {
    const PdfParagraph& paragraph = *block.paragraph;
    const PdfLine& line = block.first();
    if (paragraph.lines.size() > 1 || paragraph.marker || paragraph.leaders) return Side::Start;
    std::optional<Side> side =
        block.isEnclosed ? sideWithin(block, block.freeLeft, block.freeRight) : std::nullopt;
    if (!side) side = sideByNeighbours(block, others);
    if (!side && block.isInColumn()) side = sideWithin(block, line.columnLeft, line.columnRight);
    if (!side && !block.isCell())
        side = sideWithin(block, line.sheet->visible.left, line.sheet->visible.right);
    return side.value_or(Side::Start);
}

bool isJustified(const Block& block, std::span<const PdfLine* const> others) {
    const std::span<const PdfLine> all = block.paragraph->lines;
    if (all.size() < 2) return false;
    const auto full = block.lines.first(block.lines.size() - (block.endsParagraph() ? 1 : 0));
    if (full.size() > 2)
        return isEven(full, 2 * toleranceOf(block), &Extent::end) ||
               std::ranges::all_of(full, &PdfLine::isJustified);
    if (full.empty()) return std::ranges::any_of(all, &PdfLine::isJustified);
    // Of too few lines to tell, each must end where justified lines do.
    return std::ranges::all_of(full, [&](const PdfLine& own) {
        return std::ranges::any_of(others, [&](const PdfLine* other) {
            return other->isJustified && other != &own &&
                   std::abs(Extent(*other).end - Extent(own).end) < toleranceOf(block);
        });
    });
}

}  // namespace

void findAlignment(Block& block, std::span<const PdfLine* const> linesOfSheet) {
    const Side side = block.lines.size() > 1 ? sideOfLines(block) : sideOfLine(block, linesOfSheet);
    block.frame.align = side == Side::Centre                                   ? Frame::Align::Centre
                        : (side == Side::Start) == block.first().isRightToLeft ? Frame::Align::Right
                                                                               : Frame::Align::Left;
    block.frame.isJustified = side == Side::Start && isJustified(block, linesOfSheet);
}

}  // namespace dragoman::pdf
