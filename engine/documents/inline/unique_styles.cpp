#include "engine/documents/inline/unique_styles.h"

#include <map>
#include <set>

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

class Uniter {
public:
    Uniter(const Passage& passage, TextSpan sentence, TextCells& target)
        : passage_(passage), sentence_(sentence), target_(target) {
        for (std::size_t i = sentence.begin; i < sentence.end; ++i)
            counts_[passage.cells[i].mark] += passage.cells[i].isInlineObject() ? 0 : 1;
    }

    void unite() {
        // Outer marks go first, and before the others those that run on into the next or last sentence.
        std::set<std::pair<bool, int>> marks;
        for (const auto& [innermost, count] : counts_)
            for (int mark = uniqueAround(innermost); mark > 0;
                 mark = uniqueAround(passage_.marks[mark].parent))
                marks.emplace(!holds(mark, sentence_.begin - 1) && !holds(mark, sentence_.end), mark);
        for (const auto& [isInside, mark] : marks) {
            unite(mark);
            settled_.insert(mark);
        }
    }

private:
    /// The mark itself if it is unique, or else the innermost that is, or the root.
    int uniqueAround(int mark) const {
        while (mark > 0 && !passage_.marks[mark].isUnique) mark = passage_.marks[mark].parent;
        return mark;
    }

    bool holds(int mark, std::size_t cell) const {
        return cell < passage_.cells.size() && passage_.isWithin(passage_.cells[cell].mark, mark);
    }

    /// The commonest look of text that is directly in a unique mark.
    int usualIn(int unique) const {
        std::pair best(0, unique);
        for (const auto& [mark, count] : counts_)
            if (uniqueAround(mark) == unique) best = std::max(best, {count, mark});
        return best.second;
    }

    /// Whether a cell is in a mark that has its place, and is not around this one.
    bool isTaken(const TextCell& cell, int mark) const {
        for (int own = uniqueAround(cell.mark); own > 0; own = uniqueAround(passage_.marks[own].parent))
            if (settled_.contains(own) && !passage_.isWithin(mark, own)) return true;
        return false;
    }

    /// The stretch with the most letters of its own, and the fewest of others.
    TextSpan bestStretch(int mark) const {
        const bool mustStart = holds(mark, sentence_.begin - 1);
        const bool mustEnd = holds(mark, sentence_.end);
        const std::size_t size = target_.size();
        if (mustStart && mustEnd) return {0, size};
        TextSpan best;
        long bestScore = 0;
        long score = 0;
        for (std::size_t step = 0, first = 0; step < size; ++step) {
            const TextCell& cell = target_[mustEnd ? size - 1 - step : step];
            const bool isWall = isTaken(cell, mark);
            if (isWall && (mustStart || mustEnd)) break;
            const bool isWord = isWordPart(cell.character) || cell.character == objectCharacter;
            score += passage_.isWithin(cell.mark, mark) ? (isWord ? 100 : 1) : (isWord ? -60 : -2);
            if (isWall || (score <= 0 && !mustStart && !mustEnd)) {
                score = 0;
                first = step + 1;
            } else if (score > bestScore) {
                bestScore = score;
                best = {first, step + 1};
            }
        }
        return mustEnd ? TextSpan{size - best.end, size} : best;
    }

    void unite(int mark) {
        const TextSpan stretch = bestStretch(mark);
        const int inner = usualIn(mark);
        const int outer = usualIn(uniqueAround(passage_.marks[mark].parent));
        for (std::size_t i = 0; i < target_.size(); ++i) {
            const bool belongs = i >= stretch.begin && i < stretch.end;
            if (belongs != passage_.isWithin(target_[i].mark, mark))
                target_[i].mark = belongs ? inner : outer;
        }
    }

    const Passage& passage_;
    TextSpan sentence_;
    TextCells& target_;
    std::map<int, int> counts_;  // of the source's characters, by mark
    std::set<int> settled_;
};

}  // namespace

void uniteStyles(const Passage& passage, TextSpan sentence, TextCells& target) {
    Uniter(passage, sentence, target).unite();
}

}  // namespace dragoman
