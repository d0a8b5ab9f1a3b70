#include "app/pdf_tool/fitting.h"

#include <map>
#include <numeric>
#include <span>

namespace dragoman::pdf {
namespace {

/// How tightly a text is set. The first steps take from the leading, and the others from the size.
struct Tightness {
    static constexpr int leadingSteps = 2;
    static constexpr int last = leadingSteps + 47;

    int step = 0;

    double leading() const { return 1 - 0.04 * std::min(step, leadingSteps); }
    double scale() const { return (50 - std::max(step - leadingSteps, 0)) / 50.0; }
    /// It is set whatever comes of that.
    bool isLast() const { return step == last; }
};

// No text is set under this size for the sake of its group, nor a whole group under the second for one text.
constexpr double minSharedScale = 0.8;
constexpr double minGivenScale = 0.92;
constexpr double groupShare = 0.8;
// Rather than go under this, a word is broken.
constexpr double minWholeWordScale = 0.7;
// In units of the font's size.
constexpr double maxWordWidth = 14;
constexpr double minSlotWidth = 3;
constexpr double fitTolerance = 0.06;

using Slot = std::pair<double, double>;

/// The free stretches of a line, in the order in which they are filled.
std::vector<Slot> slotsOf(const Frame& frame, const Box& line, double size, bool isRightToLeft) {
    std::vector<Slot> slots{{line.left, line.right}};
    for (const Box& exclusion : frame.exclusions) {
        if (!exclusion.sharesHeightWith(line)) continue;
        std::vector<Slot> parts;
        for (const auto& [left, right] : slots)
            for (const Slot& part :
                 {Slot{left, std::min(right, exclusion.left)}, Slot{std::max(left, exclusion.right), right}})
                if (part.second - part.first >= minSlotWidth * size) parts.push_back(part);
        slots = std::move(parts);
    }
    if (isRightToLeft) std::ranges::reverse(slots);
    return slots;
}

class FrameSetter {
public:
    FrameSetter(const Plan& plan, const Frame& frame, const Measures& measures, Tightness tightness)
        : frame_(frame),
          measures_(measures),
          tightness_(tightness),
          scale_(tightness.scale()),
          size_(plan.texts[frame.text].size),
          isRightToLeft_(plan.isRightToLeft) {
        // The tallest letter is seldom under the deepest.
        const double tightest =
            std::max(0.93 * (measures.ascent + measures.descent), std::min(frame.pitch, 1.08 * size_));
        pitch_ = scale_ * std::max(frame.pitch * tightness.leading(), tightest);
    }

    double pitch() const { return pitch_; }

    /// Where its first line goes if nothing pushes it. Smaller text keeps its top, and a lone line its
    /// baseline.
    double ownBaseline() const {
        const double tallness = std::max(scale_ * measures_.ascent - 0.95 * size_, 0.0);
        const bool isBlock = frame_.lastBaseline > frame_.firstBaseline;
        return frame_.firstBaseline + tallness - (isBlock ? (1 - scale_) * usualAscent * size_ : 0);
    }

    /// Sets the text from the stop `next` on, and moves that. Nothing if it does not fit.
    std::optional<SetFrame> set(std::size_t& next, double baseline) const {
        SetFrame result{.scale = scale_};
        const double headroom =
            frame_.follows ? 0
                           : std::max(baseline - scale_ * std::max(measures_.ascent, usualAscent * size_) -
                                          frame_.room.top,
                                      0.0);
        const double lowest = frame_.room.bottom - scale_ * measures_.descent + fitTolerance * size_;
        while (!isDone(next, baseline, result)) {
            if (baseline - headroom > lowest && !tightness_.isLast()) {
                if (hasItsShare(next) && !result.lines.empty()) break;
                return {};
            }
            if (!addLine(next, baseline, result)) return {};
            baseline += pitch_;
        }
        if (result.lines.empty()) return result;
        const double last = result.lines.back().baseline;
        const double growth =
            (last + result.lines.front().baseline - frame_.lastBaseline - frame_.firstBaseline) / 2;
        const double rise =
            std::min(std::max(last - lowest, frame_.isCentredInHeight ? growth : 0), headroom);
        for (SetFrame::Line& line : result.lines) line.baseline -= rise;
        return result;
    }

private:
    bool hasItsShare(std::size_t next) const {
        return frame_.share < 1 &&
               measures_.stops[next].x >= frame_.share * measures_.stops.back().x - 0.5 * frame_.room.width();
    }

    /// A text that goes on elsewhere fills the lines that its source had here.
    bool isDone(std::size_t next, double baseline, const SetFrame& set) const {
        return next + 1 == measures_.stops.size() ||
               (!set.lines.empty() && hasItsShare(next) && baseline > frame_.lastBaseline + 0.3 * size_);
    }

    /// The stop before the spaces that end at `stop`.
    std::size_t inkEnd(std::size_t first, std::size_t stop) const {
        while (stop > first && measures_.stops[stop].isAfterSpace) --stop;
        return stop;
    }

    double widthOf(std::size_t first, std::size_t end) const {
        return measures_.stops[inkEnd(first, end)].x - measures_.stops[first].x;
    }

    /// The last break before which the text fits, or `first`.
    std::size_t breakFor(std::size_t first, double width, bool mustAdvance) const {
        const auto& stops = measures_.stops;
        std::size_t word = first;
        std::size_t letter = first;
        std::size_t end = first + 1;
        for (; end < stops.size() && scale_ * widthOf(first, end) <= width + fitTolerance * size_; ++end) {
            if (stops[end].isBreak) word = end;
            if (stops[end].isBetweenLetters) letter = end;
        }
        if (word > first || !mustAdvance) return word;
        while (!stops[end].isBreak) ++end;
        if (tightness_.isLast()) return letter > first ? letter : end;
        return scale_ < minWholeWordScale || widthOf(first, end) > maxWordWidth * size_ ? letter : first;
    }

    bool addLine(std::size_t& next, double baseline, SetFrame& set) const {
        Box line{frame_.room.left, baseline - scale_ * usualAscent * size_, frame_.room.right,
                 baseline + scale_ * usualDescent * size_};
        if (set.lines.empty()) isRightToLeft_ ? line.right -= frame_.indent : line.left += frame_.indent;
        const Slot whole{line.left, line.right};
        for (const Slot& slot :
             tightness_.isLast() ? std::vector{whole} : slotsOf(frame_, line, size_, isRightToLeft_)) {
            if (next + 1 == measures_.stops.size()) break;
            const std::size_t end = breakFor(next, slot.second - slot.first, slot == whole);
            if (end == next && slot == whole) return false;
            if (end == next) continue;
            set.lines.push_back({measures_.stops[next].offset, measures_.stops[inkEnd(next, end)].offset,
                                 slot.first, slot.second, baseline});
            next = end;
        }
        return true;
    }

    const Frame& frame_;
    const Measures& measures_;
    Tightness tightness_;
    double scale_;
    double size_;
    double pitch_ = 0;
    bool isRightToLeft_;
};

/// Frames that share their room, and so their tightness.
struct Stack {
    std::size_t begin = 0;
    std::size_t end = 0;
    int group = 0;
    double weight = 0;
    Tightness tightness;
};

class Fitter {
public:
    Fitter(const Plan& plan, const std::vector<Measures>& measures)
        : plan_(plan), measures_(measures), frames_(plan.frames.size()) {}

    /// Makes each stack as much tighter as it must be.
    std::vector<SetFrame> run(std::vector<Stack>& stacks) {
        next_.assign(plan_.texts.size(), 0);
        for (Stack& stack : stacks)
            while (!trySetting(stack)) ++stack.tightness.step;
        return frames_;
    }

private:
    bool trySetting(const Stack& stack) {
        std::map<int, std::size_t> next;
        double lowest = 0;  // for the first baseline
        for (std::size_t i = stack.begin; i < stack.end; ++i) {
            const Frame& frame = plan_.frames[i];
            const FrameSetter setter(plan_, frame, measures_[frame.text], stack.tightness);
            std::size_t& own = next.try_emplace(frame.text, next_[frame.text]).first->second;
            const auto set = setter.set(
                own, frame.follows ? std::max(setter.ownBaseline(), lowest) : setter.ownBaseline());
            if (!set) return false;
            frames_[i] = *set;
            if (set->lines.empty() || i + 1 == stack.end) continue;
            const double gap = plan_.frames[i + 1].firstBaseline - frame.lastBaseline;
            lowest = set->lines.back().baseline + gap * setter.pitch() / frame.pitch;
        }
        for (const auto& [text, stop] : next) next_[text] = stop;
        return true;
    }

    const Plan& plan_;
    const std::vector<Measures>& measures_;
    std::vector<SetFrame> frames_;
    std::vector<std::size_t> next_;  // for each text, its first stop that is not yet set
};

std::vector<Stack> stacksOf(const std::vector<Frame>& frames) {
    std::vector<Stack> stacks;
    double heaviest = 0;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        if (stacks.empty() || !frames[i].follows) {
            stacks.push_back({i});
            heaviest = 0;
        }
        const double weight = frames[i].lastBaseline - frames[i].firstBaseline + frames[i].pitch;
        if (weight > heaviest) stacks.back().group = frames[i].group;
        heaviest = std::max(heaviest, weight);
        stacks.back().weight += weight;
        stacks.back().end = i + 1;
    }
    return stacks;
}

/// A group takes what most of it needs. The few that need far more have that alone.
void even(std::vector<Stack*>& group) {
    std::ranges::sort(group, {}, [](const Stack* each) { return each->tightness.step; });
    double left = 0;
    for (const Stack* each : group) left += groupShare * each->weight;
    Tightness shared;
    for (const Stack* each : group) {
        if (each->tightness.scale() >= (left > 0 ? minSharedScale : minGivenScale)) shared = each->tightness;
        left -= each->weight;
    }
    for (Stack* each : group) each->tightness.step = std::max(each->tightness.step, shared.step);
}

}  // namespace

std::vector<SetFrame> fit(const Plan& plan, const std::vector<Measures>& measures) {
    std::vector<Stack> stacks = stacksOf(plan.frames);
    Fitter fitter(plan, measures);
    fitter.run(stacks);
    std::map<int, std::vector<Stack*>> groups;
    for (Stack& stack : stacks) groups[stack.group].push_back(&stack);
    for (auto& [id, group] : groups) even(group);
    return fitter.run(stacks);
}

}  // namespace dragoman::pdf
