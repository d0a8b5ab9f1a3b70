#include <map>
#include <span>

#include "engine/documents/pdf/line_breaks.h"
#include "engine/documents/pdf/stages.h"

namespace dragoman::pdf {
namespace {

// From one line to the next, in units of the font's size.
constexpr double usualPitch = 1.3;

constexpr double pitchTolerance = 0.17;
constexpr std::size_t linesNearby = 5;

bool isBelow(const Line& line, const Line& next) {
    const double pitch = pitchOf(line, next);
    // A last word can be shorter than the indent above it.
    const double gap = std::max(line.box.left - next.box.right, next.box.left - line.box.right);
    return line.flow == next.flow && pitch > 0.5 && pitch < maxPitch && gap < 3 * line.size;
}

/// The pitch within paragraphs for each size of text, as seen where sentences run on.
class Pitches {
public:
    explicit Pitches(std::span<const Line> lines) {
        std::map<double, std::vector<double>> seen;
        for (std::size_t i = 1; i < lines.size(); ++i) {
            const Line& line = lines[i - 1];
            if (isBelow(line, lines[i]) && line.size == lines[i].size && runsOn(line, lines[i]) &&
                line.box.width() > 0.7 * (line.columnRight - line.columnLeft))
                seen[line.size].push_back(pitchOf(line, lines[i]));
        }
        for (auto& [size, pitches] : seen) {
            std::ranges::sort(pitches);
            bySize_[size] = pitches[pitches.size() / 2];
        }
    }

    bool areClose(const Line& line, const Line& next) const {
        const auto found = bySize_.find(line.size);
        return pitchOf(line, next) < (found == bySize_.end() ? usualPitch : found->second) + pitchTolerance;
    }

private:
    std::map<double, double> bySize_;
};

/// Text that plainly wraps shows its own margin, which may be short of the column's.
void setMargins(std::span<Line> block) {
    std::vector<char> wraps(block.size());
    for (std::size_t i = 0; i + 1 < block.size(); ++i) wraps[i] = runsOn(block[i], block[i + 1]) ? 1 : 0;
    for (std::size_t i = 0; i < block.size(); ++i) {
        const std::size_t begin = i - std::min(i, linesNearby);
        const std::size_t end = std::min(block.size(), i + linesNearby + 1);
        std::vector<double> ends;
        double farthest = block[i].box.right;
        for (std::size_t near = begin; near < end; ++near) {
            farthest = std::max(farthest, block[near].box.right);
            if (wraps[near] != 0) ends.push_back(block[near].box.right);
        }
        Line& line = block[i];
        line.margin = line.columnRight;
        if (ends.empty()) continue;
        std::ranges::sort(ends);
        const double middle = ends[ends.size() / 2];
        const auto even = std::ranges::count_if(
            ends, [&](double each) { return std::abs(each - middle) < 0.22 * line.size; });
        line.isJustified = even >= 3 && 5 * even >= 4 * std::ssize(ends);
        if (line.isJustified)
            line.margin = middle;
        else if (ends.size() > 1 || farthest - line.columnLeft > 0.75 * (line.columnRight - line.columnLeft))
            line.margin = farthest;
    }
}

bool isCentredOn(const Line& line, const Line& next) {
    return std::abs(line.box.centre() - next.box.centre()) < 0.3 * line.size &&
           std::abs(line.box.left - next.box.left) > 0.3 * line.size;
}

/// A first line may be indented or hang out. The others start where the second does.
bool isAligned(const Passage& passage, const Line& next) {
    const Line& line = passage.last();
    const double shift = (next.box.left - line.box.left) / line.size;
    if (std::abs(shift) < minIndent) return true;
    const auto isOnAxis = [&](const Line* each) {
        return std::abs(each->box.centre() - next.box.centre()) < 0.15 * next.size;
    };
    if (isOnAxis(&line) && isOnAxis(&passage.first())) return true;
    if (!line.endsSentence() && std::abs(line.box.right - next.box.right) < 0.3 * line.size &&
        passage.lines.size() == 1)
        return true;
    return passage.lines.size() == 1 &&
           (shift > 0 ? shift < 8 : markerOf(line.text) == Marker::None || !line.endsSentence());
}

class Splitter {
public:
    Splitter(std::span<const Line> lines, double bodySize) : pitches_(lines), bodySize_(bodySize) {}

    bool sharesBlock(const Line& line, const Line& next) const {
        return isBelow(line, next) && haveSameSize(line, next) && pitches_.areClose(line, next);
    }

    bool continues(const Passage& passage, const Line& next) const {
        const Line& line = passage.last();
        if (line.cell || next.cell)
            return line.flow == next.flow &&
                   (!line.cell || line.ink.sheet == nullptr || continuesInCell(passage, next));
        if (!isBelow(line, next) || startsItem(passage, next) || hasLeaders(line)) return false;
        if (line.ink.sheet != nullptr && isInAddress(line, next)) return false;
        const bool isWrapped = isFull(line, next);
        // Formulas and tall letters push lines apart, and OCR is unsure of sizes.
        const double ratio = std::max(line.size, next.size) / std::min(line.size, next.size);
        if (isWrapped && runsOn(line, next) && ratio < 1.3 &&
            (isLower(characterAt(next.text, 0)) || isAligned(passage, next)) &&
            (isEvenlySpaced(passage, next) ||
             (isLower(characterAt(next.text, 0)) && line.isBold() == next.isBold())))
            return true;
        if (!haveSameSize(line, next) || !isEvenlySpaced(passage, next) || !isAligned(passage, next))
            return false;
        if (continuesTitle(line, next)) return true;
        if (line.isBold() && !next.runs.front().isBold && line.columnRight - line.box.right > 2 * line.size)
            return false;
        const bool startsBold =
            next.isBold() || (next.runs.front().isBold && passage.first().runs.front().isBold);
        if (line.endsSentence() && !line.runs.back().isBold && startsBold) return false;
        if (line.isMonospaced && next.isMonospaced &&
            (line.margin - line.box.right > 12 * line.size || next.box.left > line.box.left + line.size))
            return false;
        // Words that are tied together leave more room than one would.
        const bool breaksOff = passage.lines.size() > 1 && !line.endsSentence() && !line.isJustified &&
                               line.box.width() > 0.85 * (line.margin - line.box.left);
        return ((isWrapped || breaksOff) && !isLabel(line)) || runsOnEarly(line, next);
    }

private:
    /// Short lines that are centred or end at the margin look full.
    static bool isInAddress(const Line& line, const Line& next) {
        if (next.isMonospaced && !line.isMonospaced && isCentredOn(line, next)) return true;
        return std::abs(line.box.right - next.box.right) < 0.1 * line.size &&
               std::abs(line.box.left - next.box.left) > 0.2 * line.size &&
               line.box.left - line.columnLeft > line.box.width() && !isLower(characterAt(next.text, 0));
    }

    bool continuesInCell(const Passage& passage, const Line& next) const {
        const Line& last = passage.last();
        const double pitch = pitchOf(last, next);
        if (pitch < 0.5 || pitch > 2 || !haveSameSize(last, next) || startsItem(passage, next)) return false;
        // However it is aligned, it had the cell's width less its padding.
        const Line line{.runs = last.runs,
                        .text = last.text,
                        .box = last.box,
                        .size = last.size,
                        .margin = last.box.left + last.columnRight - last.columnLeft -
                                  (last.cell->isRuled ? last.size : 0)};
        return isLower(characterAt(next.text, 0)) || (isFull(line, next) && pitches_.areClose(last, next));
    }

    /// In a column of a few words, the longest looks full.
    static bool isLabel(const Line& line) {
        return line.margin - line.box.left < 10 * line.size && !endsInHyphen(line);
    }

    /// Such as beside a picture, or before a long address.
    static bool runsOnEarly(const Line& line, const Line& next) {
        return isLower(characterAt(next.text, 0)) && runsOn(line, next) && !next.isMonospaced &&
               line.box.width() > 0.7 * (line.margin - line.box.left);
    }

    bool isEvenlySpaced(const Passage& passage, const Line& next) const {
        const Line& line = passage.last();
        if (passage.lines.size() == 1) return pitches_.areClose(line, next);
        const double pitch = pitchOf(passage.first(), line) / static_cast<double>(passage.lines.size() - 1);
        return pitchOf(line, next) < pitch + pitchTolerance;
    }

    /// Titles are broken by hand, well before the margin.
    bool continuesTitle(const Line& line, const Line& next) const {
        const bool isLarge = line.size > 1.25 * bodySize_;
        const double width = line.columnRight - line.columnLeft;
        return line.isBold() == next.isBold() && (isLarge || line.isBold()) && !line.text.ends_with('.') &&
               !isSectionNumber(firstWordOf(next.text)) &&
               (isCentredOn(line, next) ? isLarge || line.box.width() > 0.5 * width
                                        : isLarge && line.box.width() > 0.6 * width);
    }

    Pitches pitches_;
    double bodySize_;
};

}  // namespace

std::vector<Passage> findPassages(std::span<Line> lines, double bodySize) {
    const Splitter splitter(lines, bodySize);
    for (std::size_t first = 0, end = 1; first < lines.size(); first = end++) {
        while (end < lines.size() && splitter.sharesBlock(lines[end - 1], lines[end])) ++end;
        setMargins(lines.subspan(first, end - first));
    }
    std::vector<Passage> passages;
    for (const Line& line : lines) {
        if (passages.empty() || !splitter.continues(passages.back(), line)) passages.emplace_back();
        passages.back().lines.push_back(&line);
    }
    return passages;
}

}  // namespace dragoman::pdf
