#include <map>
#include <span>
#include <utility>

#include "engine/documents/pdf/inline_looks.h"
#include "engine/documents/pdf/stages.h"
#include "engine/documents/pdf/text_direction.h"

namespace dragoman::pdf {
namespace {

// In units of the font's size.
constexpr double narrowestSpace = 0.13;
constexpr double usualSpace = 0.25;
constexpr double maxSpace = 0.95;
constexpr double maxGapAfterNumber = 1.6;
constexpr double maxGapAfterMarker = 4;

bool isBlank(const Fragment& fragment) {
    return fragment.runs.size() == 1 && trimmed(fragment.runs[0].text).empty();
}

/// Without the spaces at its ends, whose width has to be guessed.
Box inkOf(const Fragment& fragment) {
    const std::string text = textOf(fragment.runs);
    const double space = std::min(fragment.size * (fragment.isMonospaced ? 0.6 : usualSpace),
                                  fragment.box.width() / static_cast<double>(countCharacters(text)));
    Box box = fragment.box;
    box.left += space * static_cast<double>(skipForward(text, 0, isSpace));
    box.right -= space * static_cast<double>(text.size() - skipBack(text, text.size(), isSpace));
    return box;
}

/// Shadows and false bold are made by drawing the text twice.
bool isShadowOf(const Fragment& copy, const Fragment& original) {
    const double shift =
        std::abs(copy.box.left - original.box.left) + std::abs(copy.box.top - original.box.top);
    return shift < std::min(0.3 * copy.size, 0.5 * copy.box.width()) &&
           std::ranges::equal(copy.runs, original.runs, {}, &PdfRun::text, &PdfRun::text);
}

/// The line that is being gathered.
struct Row {
    std::vector<const Fragment*> fragments;
    Box box;
    const Fragment* last = nullptr;  // that is not blank
    const Fragment* largest = nullptr;
    double maxGap = maxSpace;
    Ink shadows;

    bool accepts(const Fragment& next) const {
        if (last == nullptr || last->isTurned || next.isTurned) return false;
        const Sheet* sheet = next.ink.sheet;
        if (sheet == nullptr) return adjoins(*last, next);
        if (maxGap == maxSpace && !last->isMath && !next.isMath &&
            last->ink.isTabbedFrom(next.ink, characterAt(next.runs.front().text, 0)))
            return false;
        const double from = std::min(box.right, next.ink.box().right);
        const double to = std::max(box.left, next.ink.box().left);
        if (to - from > narrowestSpace * next.size && sheet->hasShapeBetween(from, to, next.box.middle()))
            return false;
        // The two parts of a fraction share no height with each other.
        return adjoins(*last, next) ||
               (std::max(last->size, next.size) < largest->size && adjoins(*largest, next) &&
                next.box.left > largest->box.left && largest->size < 2 * next.size);
    }

    bool adjoins(const Fragment& known, const Fragment& next) const {
        const double shared =
            std::min(known.box.bottom, next.box.bottom) - std::max(known.box.top, next.box.top);
        const double lower = std::min(known.box.height(), next.box.height());
        const Box ink = isBlank(next) ? next.box : inkOf(next);
        const double size = std::min(std::max(known.size, next.size), 1.5 * std::min(known.size, next.size));
        // A line under a large initial shares its height too, but starts anew.
        const bool goesBack = ink.right > box.left + size && ink.left < box.right - 2 * size &&
                              std::abs(next.box.middle() - known.box.middle()) > 0.6 * size;
        return shared > 0.35 * lower && !goesBack &&
               std::max(ink.left - box.right, box.left - ink.right) < maxGap * size;
    }

    void add(const Fragment& next) {
        fragments.push_back(&next);
        if (isBlank(next)) return;
        maxGap = maxSpace;
        if (last == nullptr) {
            box = inkOf(next);
            const std::string word(trimmed(textOf(next.runs)));
            if (isSectionNumber(word)) maxGap = maxGapAfterNumber;
            if (word == firstWordOf(word) && markerOf(word) != Marker::None)
                maxGap = markerOf(word) == Marker::Dash ? 2 : maxGapAfterMarker;
        }
        box.add(inkOf(next));
        last = &next;
        if (largest == nullptr || next.size >= largest->size) largest = &next;
    }
};

const Fragment& mainFragmentOf(const Row& row) {
    std::map<double, std::size_t> lengths;
    for (const Fragment* each : row.fragments) lengths[each->size] += trimmed(textOf(each->runs)).size();
    const auto rank = [&](const Fragment* each) {
        // Small print counts less: it may be a long superscript to a short word.
        // So does code within prose.
        const double size = std::min(each->size, 14.0) * (each->isMonospaced ? 0.3 : 1);
        return std::pair(isBlank(*each) ? -1 : static_cast<double>(lengths[each->size]) * size * size * size,
                         each->box.width());
    };
    return **std::ranges::max_element(row.fragments, {}, rank);
}

bool isRaised(const Fragment& fragment, const Fragment& main) {
    if (fragment.ink.sheet != nullptr && main.ink.sheet != nullptr)
        return fragment.ink.size < 0.88 * main.ink.size &&
               fragment.ink.baseline < main.ink.baseline - 0.15 * main.ink.size;
    return fragment.size < 0.86 * main.size &&
           fragment.box.baseline() < main.box.baseline() - 0.15 * main.size;
}

/// With single spaces between words, and none at the ends.
std::vector<PdfRun> runsOf(std::span<const Fragment* const> fragments, const Fragment& main) {
    std::vector<PdfRun> runs;
    bool wantsSpace = false;
    double right = fragments.front()->box.left;
    for (const Fragment* fragment : fragments) {
        const double gap = (fragment->box.left - right) / main.size;
        const bool isBetweenUnspaced = !runs.empty() && isUnspaced(characterAt(fragment->runs[0].text, 0)) &&
                                       isUnspaced(characterBefore(runs.back().text, runs.back().text.size()));
        wantsSpace = wantsSpace || gap > (isBetweenUnspaced ? 0.6 : narrowestSpace);
        right = std::max(right, fragment->box.right);
        for (const PdfRun& run : fragment->runs) {
            const PdfRun look{"", run.isBold, run.isItalic, isRaised(*fragment, main), run.look};
            for (std::string_view rest = run.text; !rest.empty();) {
                const std::string_view word = firstWordOf(rest);
                rest.remove_prefix(std::max<std::size_t>(word.size(), 1));
                if (!word.empty() && wantsSpace && !runs.empty()) appendText(runs, " ", {});
                appendText(runs, word, look);
                wantsSpace = word.empty();
            }
        }
    }
    return runs;
}

void addLine(Row row, Page& page, const LineOptions& options) {
    if (row.last == nullptr) return;
    std::ranges::stable_sort(row.fragments, {}, [](const Fragment* each) { return each->box.left; });
    const Fragment& main = mainFragmentOf(row);
    Ink ink = std::move(row.shadows);
    for (const Fragment* each : row.fragments) ink.add(each->ink);
    ink.baseline = main.ink.baseline;
    ink.size = main.ink.size;
    std::vector<PdfRun> runs = runsOf(row.fragments, main);
    if (options.isForLayout && !ink.glyphs.empty() && !ink.sheet->isScan)
        runs = withInlineLooks(runs, row.fragments, ink, options.keepsCode);
    Line line{.runs = inLogicalOrder(std::move(runs),
                                     page.isMirrored ? Direction::RightToLeft : Direction::LeftToRight),
              .box = {row.box.left, main.box.top, row.box.right, main.box.bottom},
              .size = main.size,
              .isMonospaced = std::ranges::all_of(
                  row.fragments, [](const Fragment* each) { return each->isMonospaced || isBlank(*each); }),
              .isTurned = main.isTurned,
              .page = page.number,
              .order = static_cast<int>(page.lines.size()),
              .ink = std::move(ink)};
    line.text = textOf(line.runs);
    if (page.isMirrored) line.box = line.box.mirrored(page.width);
    if (!line.text.empty()) page.lines.push_back(std::move(line));
}

/// Word draws a space in another font after each bullet, and the tool drops a bullet that has no mapping.
void restoreBullets(std::vector<Fragment>& fragments) {
    for (std::size_t i = 1; i + 1 < fragments.size(); ++i) {
        Fragment& space = fragments[i];
        const Fragment& next = fragments[i + 1];
        const double gap = (next.box.left - space.box.right) / next.size;
        if (space.runs[0].text == " " && isBlank(space) && !isBlank(next) && space.font != next.font &&
            gap > 0.4 && gap < 1.5 && std::abs(space.box.middle() - next.box.middle()) < 0.3 * next.size &&
            fragments[i - 1].box.middle() < space.box.top)
            space.runs = {{"•"}};
    }
}

}  // namespace

Page buildLines(SourcePage source, const LineOptions& options) {
    std::ptrdiff_t lead = 0;
    for (const Fragment& fragment : source.fragments) lead += rightToLeftLead(textOf(fragment.runs));
    Page page{source.number, source.width, source.height, lead > 0, {}, source.sheet, source.version};
    if (!options.isForLayout) restoreBullets(source.fragments);
    Row row;
    for (const Fragment& fragment : source.fragments) {
        if (row.last != nullptr && isShadowOf(fragment, *row.last)) {
            // What is drawn last is seen.
            source.fragments[row.last - source.fragments.data()].runs = fragment.runs;
            row.shadows.add(fragment.ink);
        } else if (row.accepts(fragment)) {
            row.add(fragment);
        } else if (!isBlank(fragment)) {
            addLine(std::exchange(row, {}), page, options);
            row.add(fragment);
        }
    }
    addLine(std::move(row), page, options);

    return page;
}

double commonestSize(const std::vector<Page>& pages) {
    std::map<double, std::size_t> lengths{{10, 0}};
    for (const Page& page : pages)
        for (const Line& line : page.lines) lengths[line.size] += line.text.size();
    // Small print can be the most, as in a paper that is half references.
    const auto commonest =
        std::ranges::max_element(lengths, {}, [](const auto& each) { return each.second; });
    double size = commonest->first;
    for (auto each = commonest; each != lengths.end() && each->first <= 1.25 * commonest->first; ++each)
        if (2 * each->second > commonest->second && each->second > 1000) size = each->first;
    return size;
}

}  // namespace dragoman::pdf
