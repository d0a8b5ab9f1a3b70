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
            counts_[passage.cells[i].style] += passage.cells[i].isInlineObject() ? 0 : 1;
    }

    void unite() {
        // Outer styles go first, and before the others those that run on into the next or last sentence.
        std::set<std::pair<bool, int>> styles;
        for (const auto& [innermost, count] : counts_)
            for (int style = uniqueAround(innermost); style > 0;
                 style = uniqueAround(passage_.styles[style].parent))
                styles.emplace(!holds(style, sentence_.begin - 1) && !holds(style, sentence_.end), style);
        for (const auto& [isInside, style] : styles) {
            unite(style);
            settled_.insert(style);
        }
    }

private:
    /// The style itself if it is unique, or else the innermost that is, or the root.
    int uniqueAround(int style) const {
        while (style > 0 && !passage_.styles[style].isUnique) style = passage_.styles[style].parent;
        return style;
    }

    bool holds(int style, std::size_t cell) const {
        return cell < passage_.cells.size() && passage_.isWithin(passage_.cells[cell].style, style);
    }

    /// The commonest look of text that is directly in a unique style.
    int usualIn(int unique) const {
        std::pair best(0, unique);
        for (const auto& [style, count] : counts_)
            if (uniqueAround(style) == unique) best = std::max(best, {count, style});
        return best.second;
    }

    /// Whether a cell is in a style that has its place, and is not around this one.
    bool isTaken(const TextCell& cell, int style) const {
        for (int own = uniqueAround(cell.style); own > 0; own = uniqueAround(passage_.styles[own].parent))
            if (settled_.contains(own) && !passage_.isWithin(style, own)) return true;
        return false;
    }

    /// The stretch with the most letters of its own, and the fewest of others.
    TextSpan bestStretch(int style) const {
        const bool mustStart = holds(style, sentence_.begin - 1);
        const bool mustEnd = holds(style, sentence_.end);
        const std::size_t size = target_.size();
        if (mustStart && mustEnd) return {0, size};
        TextSpan best;
        long bestScore = 0;
        long score = 0;
        for (std::size_t step = 0, first = 0; step < size; ++step) {
            const TextCell& cell = target_[mustEnd ? size - 1 - step : step];
            const bool isWall = isTaken(cell, style);
            if (isWall && (mustStart || mustEnd)) break;
            const bool isWord = isWordPart(cell.character) || cell.character == objectCharacter;
            score += passage_.isWithin(cell.style, style) ? (isWord ? 100 : 1) : (isWord ? -60 : -2);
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

    void unite(int style) {
        const TextSpan stretch = bestStretch(style);
        const int inner = usualIn(style);
        const int outer = usualIn(uniqueAround(passage_.styles[style].parent));
        for (std::size_t i = 0; i < target_.size(); ++i) {
            const bool belongs = i >= stretch.begin && i < stretch.end;
            if (belongs != passage_.isWithin(target_[i].style, style))
                target_[i].style = belongs ? inner : outer;
        }
    }

    const Passage& passage_;
    TextSpan sentence_;
    TextCells& target_;
    std::map<int, int> counts_;  // of the source's characters, by style
    std::set<int> settled_;
};

}  // namespace

void uniteStyles(const Passage& passage, TextSpan sentence, TextCells& target) {
    Uniter(passage, sentence, target).unite();
}

}  // namespace dragoman
