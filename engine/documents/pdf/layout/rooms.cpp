#include "engine/documents/pdf/layout/rooms.h"

#include <set>

namespace dragoman::pdf {
namespace {

// What is left free, in units of the font's size, unless the source has less.
constexpr double gapBesideText = 1;
constexpr double gapBesideShape = 0.35;
constexpr double gapUnderText = 0.55;
constexpr double gapOverShape = 0.15;
constexpr double maxGapInStack = 4;
constexpr double maxIndent = 6;
// In points. A page with little on it still has margins.
constexpr double minMargin = 18;
constexpr double maxMargin = 72;

struct Obstacle {
    Box box;
    bool isText = false;
    const Block* block = nullptr;
};

bool liesUnder(const Box& box, const Block& block) {
    return block.text.overlaps(box) && std::ranges::any_of(block.lines, [&](const PdfLine& line) {
               return block.coreOf(line.box).overlaps(box);
           });
}

bool growsLeft(const Block& block) {
    return block.frame.align != Frame::Align::Left && !block.frame.isJustified;
}

bool growsRight(const Block& block) {
    return block.frame.align != Frame::Align::Right && !block.frame.isJustified;
}

class RoomFinder {
public:
    explicit RoomFinder(SheetContent& content) : content_(content), blocks_(content.blocks) {
        std::set<std::uint32_t> removed;
        for (const Block& block : blocks_)
            for (const PdfLine& line : block.lines) removed.insert(line.rules.begin(), line.rules.end());
        for (const Shape& each : content.sheet->shapes)
            if (!removed.contains(each.id)) fixed_.push_back({each.box});
        for (const Box& each : content.staying) fixed_.push_back({each, true});
    }

    void run(bool mirrors) {
        const Box area = textArea();
        for (Block& block : blocks_) setLimits(block, area);
        for (Block& block : blocks_) {
            findFreeStretch(block, false);
            findAlignment(block, content_.lines);
        }
        for (Block& block : blocks_) findFreeStretch(block, true);
        const std::vector<bool> mirrored = mirrors ? blocksToMirror() : std::vector<bool>(blocks_.size());
        for (std::size_t i = 0; i < blocks_.size(); ++i) widen(blocks_[i], mirrored[i]);
        for (Block& block : blocks_) deepen(block, block.taken());
        for (Block& block : blocks_) findExclusions(block);
        stack();
    }

private:
    Box textArea() const {
        const Box& page = content_.sheet->visible;
        Box area = content_.lines.front()->box;
        for (const PdfLine* line : content_.lines) area.add(line->box);
        const auto margin = [](double one, double other) {
            return std::clamp(std::min(one, other), minMargin, maxMargin);
        };
        area.add(page.grown(-margin(area.left - page.left, page.right - area.right),
                            -margin(area.top - page.top, page.bottom - area.bottom)));
        for (const PdfLine* line : content_.lines)
            if (line->isRunningHead && line->box.top > page.middle())
                area.bottom = std::min(area.bottom, line->box.top - line->size);
        return area;
    }

    /// Text must stay on its background: the smallest that each line is on.
    void setLimits(Block& block, const Box& area) const {
        std::optional<Box> ground;
        for (const PdfLine& line : block.lines) {
            const Box* own = nullptr;
            for (const Shape& each : content_.sheet->shapes)
                if (each.kind != Shape::Kind::Other && std::ranges::count(line.rules, each.id) == 0 &&
                    each.box.holds(block.coreOf(line.box)) &&
                    (own == nullptr || each.box.area() < own->area()))
                    own = &each.box;
            if (own != nullptr) ground ? ground->add(*own) : static_cast<void>(ground = *own);
        }
        block.limits =
            ground ? ground->grown(-gapBesideShape * block.size, -gapOverShape * block.size).within(area)
                   : area;
        if (block.isCell()) {
            block.limits.left =
                std::max(block.limits.left, block.first().columnLeft + gapBesideShape * block.size);
            block.limits.right =
                std::min(block.limits.right, block.first().columnRight - gapBesideShape * block.size);
        }
        block.limits.add(block.whole);
        block.isEnclosed = ground && ground->width() < 0.6 * area.width();
    }

    /// Of two blocks that are in each other's box, the smaller has its room, and the larger goes around that.
    std::vector<Obstacle> obstaclesOf(const Block& block) const {
        std::vector<Obstacle> obstacles;
        std::ranges::copy_if(fixed_, std::back_inserter(obstacles),
                             [&](const Obstacle& each) { return !liesUnder(each.box, block); });
        for (const Block& other : blocks_) {
            if (&other == &block) continue;
            if (!other.whole.overlaps(block.coreOf(block.whole)) || other.whole.area() < block.whole.area())
                obstacles.push_back({other.taken(), true, &other});
            else
                for (const PdfLine& line : other.lines)
                    if (!liesUnder(line.box, block)) obstacles.push_back({line.box, true});
        }
        return obstacles;
    }

    /// With `shares`, a neighbour that grows this way gets half of the gap.
    void findFreeStretch(Block& block, bool shares) const {
        const Box core = block.coreOf(block.whole);
        block.freeLeft = block.limits.left;
        block.freeRight = block.limits.right;
        // A blank to write on lies at the baseline.
        const Box row{core.left, core.top, core.right, block.whole.bottom};
        std::vector<double> rules;
        for (const Obstacle& each : obstaclesOf(block)) {
            if (!each.box.sharesHeightWith(each.isText ? core : row) || each.box.sharesWidthWith(core))
                continue;
            const bool isLeft = each.box.right <= core.left;
            double gap = (isLeft ? block.whole.left - each.box.right : each.box.left - block.whole.right) -
                         block.size * (each.isText ? gapBesideText : gapBesideShape);
            if (shares && each.block != nullptr &&
                (isLeft ? growsRight(*each.block) : growsLeft(*each.block)))
                gap /= 2;
            gap = std::max(gap, 0.0);
            if (isLeft) block.freeLeft = std::max(block.freeLeft, block.whole.left - gap);
            if (!isLeft) block.freeRight = std::min(block.freeRight, block.whole.right + gap);
            if (!each.isText && each.box.width() < block.size && each.box.height() > block.size)
                rules.push_back(each.box.centre());
        }
        const auto isRuled = [&](double edge) {
            return std::ranges::any_of(rules,
                                       [&](double rule) { return std::abs(rule - edge) < block.size; });
        };
        block.isEnclosed |= isRuled(block.freeLeft) && isRuled(block.freeRight);
    }

    static void setIndent(Block& block) {
        if (block.lines.size() < 2 ||
            block.frame.align != (block.first().isRightToLeft ? Frame::Align::Right : Frame::Align::Left))
            return;
        Box rest = block.lines[1].box;
        for (const PdfLine& line : block.lines.subspan(1)) rest.add(line.box);
        const Box& first = block.first().box;
        block.frame.indent = block.first().isRightToLeft ? rest.right - first.right : first.left - rest.left;
        (block.first().isRightToLeft ? block.frame.room.right : block.frame.room.left) =
            block.first().isRightToLeft ? rest.right : rest.left;
    }

    static void widen(Block& block, bool mirrors) {
        Frame& frame = block.frame;
        double left = block.whole.left - block.freeLeft;
        double right = block.freeRight - block.whole.right;
        if (block.isInColumn()) {
            left = std::clamp(block.whole.left - block.first().columnLeft, 0.0, left);
            right = std::clamp(block.first().columnRight - block.whole.right, 0.0, right);
        }
        const Box span{block.whole.left - left, 0, block.whole.right + right};
        // The last line of a justified paragraph is short.
        const bool isLone = frame.isJustified && block.lines.size() == 1;
        if (frame.align == Frame::Align::Centre) left = right = std::min(left, right);
        setIndent(block);
        if (growsLeft(block) || (isLone && frame.align == Frame::Align::Right)) frame.room.left -= left;
        if (growsRight(block) || (isLone && frame.align == Frame::Align::Left)) frame.room.right += right;
        if (const auto& leaders = block.paragraph->leaders; leaders && block.endsParagraph()) {
            frame.room.right = leaders->end;
            frame.hasLeaders = true;
        } else if (mirrors) {
            mirror(block, span);
        }
    }

    /// A label keeps its edge, since the other end of its room may be far from what it names. So do the lines
    /// that stand under each other with it, as in an address, and figures that end at one edge.
    std::vector<bool> blocksToMirror() const {
        std::vector<bool> mirrored;
        for (const Block& block : blocks_) {
            const PdfLine& line = block.first();
            const double inset = line.isRightToLeft ? line.columnRight - block.whole.right
                                                    : block.whole.left - line.columnLeft;
            const bool isAlone = block.isInColumn() && inset <= maxIndent * block.size &&
                                 block.freeLeft < line.columnLeft + block.size &&
                                 block.freeRight > line.columnRight - block.size;
            mirrored.push_back(block.frame.align ==
                                   (line.isRightToLeft ? Frame::Align::Right : Frame::Align::Left) &&
                               (block.paragraph->lines.size() > 1 || block.isEnclosed || isAlone));
        }
        const auto areTied = [&](std::size_t upper) {
            const Block& one = blocks_[upper];
            const Block& other = blocks_[upper + 1];
            const auto isShort = [](const Block& each) {
                return each.lines.size() == 1 ||
                       2 * each.text.width() < each.first().columnRight - each.first().columnLeft;
            };
            return isShort(one) && isShort(other) && !one.isEnclosed &&
                   std::abs(one.whole.left - other.whole.left) < 1 &&
                   std::abs(other.text.top - one.text.bottom) < one.size;
        };
        for (std::size_t first = 0, end = 1; first < blocks_.size(); first = end++) {
            bool all = mirrored[first];
            for (; end < blocks_.size() && areTied(end - 1); ++end) all = all && mirrored[end];
            for (std::size_t i = first; i < end; ++i) mirrored[i] = all;
        }
        return mirrored;
    }

    static void mirror(Block& block, const Box& span) {
        Frame& frame = block.frame;
        const double inset =
            block.first().isRightToLeft ? span.right - block.whole.right : block.whole.left - span.left;
        Box around = block.taken();
        if (block.isInColumn() && inset <= maxIndent * block.size &&
            (!frame.isJustified || block.lines.size() == 1))
            around.add({span.left, around.top, span.right, around.top});
        const double axis = around.left + around.right;
        frame.align = frame.align == Frame::Align::Left ? Frame::Align::Right : Frame::Align::Left;
        if (frame.marker >= 0) frame.markerLeft = axis - block.paragraph->marker->box.right;
        // The marker of a scan cannot move.
        if (frame.marker >= 0 || !block.paragraph->marker) frame.room = frame.room.mirrored(axis);
        block.whole.left = std::min(block.whole.left, around.left);
        block.whole.right = std::max(block.whole.right, around.right);
    }

    /// Downwards over the width of `span`, and within a cell or a box also upwards.
    void deepen(Block& block, const Box& span) const {
        const Box core = block.coreOf(block.text);
        double below = block.limits.bottom - block.text.bottom;
        double above = block.text.top - block.limits.top;
        bool isClosedAbove = above < 4 * block.size;
        for (const Obstacle& each : obstaclesOf(block)) {
            if (!each.box.sharesWidthWith(span.grown(-0.1 * block.size, 0))) continue;
            const double gap = block.size * (each.isText ? gapUnderText : gapOverShape);
            if (each.box.top >= core.bottom) below = std::min(below, each.box.top - block.text.bottom - gap);
            const double bottom = each.block != nullptr ? each.block->whole.bottom : each.box.bottom;
            if (bottom > core.top || block.text.top - bottom - gap > above + 1) continue;
            above = std::min(above, block.text.top - bottom - gap);
            isClosedAbove = !each.isText && each.box.sharesWidthWith(core);
        }
        Frame& frame = block.frame;
        frame.room.bottom = block.text.bottom + (frame.hasLeaders ? 0 : std::max(below, 0.0));
        if (!block.isEnclosed || !isClosedAbove) return;
        frame.room.top = block.text.top - std::max(above, 0.0);
        frame.isCentredInHeight = above > 0.3 * block.size && std::abs(above - below) < 0.5 * block.size;
    }

    void findExclusions(Block& block) const {
        const Box core = block.coreOf(block.text);
        for (const Obstacle& each : obstaclesOf(block))
            if (each.box.overlaps(core) && each.box.height() > 0.5 * block.size)
                block.frame.exclusions.push_back(each.box.grown(0.5 * block.size, -0.1 * block.size));
        // In a scan, only the lines themselves may show that they go around a picture.
        if (!content_.sheet->isScan || block.frame.align != Frame::Align::Left) return;
        for (const PdfLine& line : block.lines) {
            const Box row = line.box.grown(0, 0.1 * block.size);
            if (line.box.left > block.text.left + maxIndent * block.size)
                block.frame.exclusions.push_back(
                    {block.text.left - block.size, row.top, row.left, row.bottom});
            if (line.box.right < block.text.right - 2 * maxIndent * block.size &&
                &line != &block.lines.back())
                block.frame.exclusions.push_back(
                    {row.right + block.size, row.top, block.frame.room.right, row.bottom});
        }
    }

    /// Whether `lower` can give way to `upper`: nothing is between them, or beside it.
    bool canFollow(const Block& upper, const Block& lower) const {
        const auto isFree = [](const Block& each) {
            return each.frame.exclusions.empty() && !each.frame.hasLeaders && each.isInColumn() &&
                   each.frame.room.top == each.text.top;
        };
        const double gap = lower.text.top - upper.text.bottom;
        if (content_.sheet->isScan || !isFree(upper) || !isFree(lower) ||
            upper.first().flow != lower.first().flow || !upper.endsParagraph() || gap < -0.3 * lower.size ||
            gap > maxGapInStack * lower.size || upper.limits.bottom != lower.limits.bottom)
            return false;
        const Box between{lower.first().columnLeft, upper.text.bottom, lower.first().columnRight,
                          lower.text.bottom};
        const auto isInTheWay = [&](const Obstacle& each) {
            const Box& box = each.block != nullptr ? each.block->whole : each.box;
            return each.block != &upper && each.block != &lower && box.overlaps(lower.coreOf(between)) &&
                   !box.holds(between);
        };
        return std::ranges::none_of(fixed_, isInTheWay) &&
               std::ranges::none_of(obstaclesOf(lower), isInTheWay);
    }

    void stack() {
        for (std::size_t first = 0, end = 1; first < blocks_.size(); first = end++) {
            Box span = blocks_[first].taken();
            for (; end < blocks_.size() && canFollow(blocks_[end - 1], blocks_[end]); ++end) {
                blocks_[end].frame.follows = true;
                span.add(blocks_[end].taken());
            }
            if (end == first + 1) continue;
            deepen(blocks_[end - 1], span);
            for (std::size_t i = first; i < end; ++i)
                blocks_[i].frame.room.bottom = blocks_[end - 1].frame.room.bottom;
        }
    }

    SheetContent& content_;
    std::vector<Block>& blocks_;
    std::vector<Obstacle> fixed_;
};

}  // namespace

void findRooms(SheetContent& content, bool mirrors) {
    if (!content.blocks.empty()) RoomFinder(content).run(mirrors);
}

}  // namespace dragoman::pdf
