#include "engine/documents/pdf/tables.h"

#include <limits>

namespace dragoman::pdf {
namespace {

// In units of the font's size.
constexpr double maxPitchInCell = 1.4;
constexpr double maxGapInCell = 1.2;
constexpr double maxGapBetweenRows = 3;
constexpr double narrowestTextColumn = 10;
// Two rows with less between their cells are more likely the stretched spaces of justified text.
constexpr double plainGutter = 2;

double gapBetween(const Band& upper, const Band& lower) {
    return (lower.box.top - upper.box.bottom) / lower.earliest->size;
}

bool hasSides(const Band& band) {
    return Gutters(band).count() > 0;
}

/// The last cell of a row may wrap after the others have ended, and the first before they start.
bool continuesCell(const Band& slab, const Band& band, bool slabHasSides) {
    const Line& upper = *slab.latest;
    const Line& lower = *band.earliest;
    if (!upper.box.sharesWidthWith(lower.box) || !slabHasSides || hasSides(band)) return false;
    const bool isInLaterColumn = lower.box.left > slab.earliest->box.right;
    return isInLaterColumn &&
           (pitchOf(upper, lower) < maxPitchInCell || gapBetween(slab, band) < maxGapInCell);
}

/// The lines of a cell stay close together, unlike the text beside a figure or a text box.
bool hasLooseSide(const Band& slab) {
    for (const Band& side : Gutters(slab).split(slab)) {
        const std::vector<Band> rows = bandsOf(side.lines);
        for (std::size_t i = 1; i < rows.size(); ++i)
            if (gapBetween(rows[i - 1], rows[i]) > maxGapBetweenRows) return true;
    }
    return false;
}

}  // namespace

std::vector<Band> slabsOf(std::span<const Band> bands) {
    std::vector<int> earliestBelow(bands.size() + 1, std::numeric_limits<int>::max());
    for (std::size_t i = bands.size(); i-- > 0;)
        earliestBelow[i] = std::min(earliestBelow[i + 1], bands[i].earliest->order);
    std::vector<Band> slabs;
    Gutters gutters;
    for (std::size_t i = 0; i < bands.size(); ++i) {
        if (slabs.empty() || (slabs.back().latest->order < earliestBelow[i] &&
                              !continuesCell(slabs.back(), bands[i], gutters.count() > 0))) {
            slabs.emplace_back();
            gutters = {};
        }
        slabs.back().add(bands[i]);
        gutters.add(bands[i]);
    }
    return slabs;
}

bool looksLikeColumns(const Band& band) {
    constexpr std::ptrdiff_t fewestFullLines = 5;
    const std::vector<Band> columns = Gutters(band).split(band);
    return columns.size() > 1 && std::ranges::all_of(columns, [&](const Band& column) {
               const double width = column.box.width();
               const std::ptrdiff_t full = std::ranges::count_if(column.lines, [&](const Line* line) {
                   return line->box.width() > std::max(0.8 * width, narrowestTextColumn * line->size);
               });
               const std::ptrdiff_t capitalized = std::ranges::count_if(
                   column.lines, [](const Line* line) { return isUpper(characterAt(line->text, 0)); });
               return full >= fewestFullLines && 3 * full >= 2 * std::ssize(column.lines) &&
                      3 * capitalized < 2 * std::ssize(column.lines) &&
                      std::abs(width - columns[0].box.width()) < 0.2 * width;
           });
}

std::size_t countTableRows(std::span<const Band> slabs) {
    std::size_t rows = 0;
    std::size_t fullRows = 0;
    Gutters gutters;
    for (std::size_t i = 0; i < slabs.size() && i <= rows + 2; ++i) {
        if (i > 0 && gapBetween(slabs[i - 1], slabs[i]) > maxGapBetweenRows) break;
        if (!hasSides(slabs[i])) {
            // Two rows with a single cell may lie between others, but not the heading of a new table.
            if (i == 0 || slabs[i].earliest->size > slabs[0].earliest->size) break;
            continue;
        }
        if (looksLikeColumns(slabs[i]) || hasLooseSide(slabs[i])) break;
        gutters.add(slabs[i]);
        rows = i + 1;
        ++fullRows;
    }
    const bool isTable =
        fullRows > 2 || (fullRows == 2 && gutters.widest() > plainGutter * slabs[0].earliest->size);
    return isTable ? rows : 0;
}

Gutters columnsOfTable(std::span<const Band> rows) {
    // The rows with most cells show the columns. A cell that spans several would hide a gutter.
    std::vector<std::pair<std::size_t, const Band*>> byCells;
    for (const Band& row : rows) byCells.emplace_back(Gutters(row).count(), &row);
    std::ranges::stable_sort(byCells, std::greater(), [](const auto& each) { return each.first; });
    Gutters gutters;
    for (const auto& [count, row] : byCells) {
        Gutters narrowed = gutters;
        narrowed.add(*row);
        if (narrowed.count() >= gutters.count()) gutters = std::move(narrowed);
    }
    return gutters;
}

}  // namespace dragoman::pdf
