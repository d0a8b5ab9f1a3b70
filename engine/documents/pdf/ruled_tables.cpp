#include "engine/documents/pdf/ruled_tables.h"

#include <map>
#include <set>
#include <utility>

namespace dragoman::pdf {
namespace {

// In points. Rules that are nearer are one, as those of a double border.
constexpr double ruleTolerance = 3.5;
constexpr std::size_t maxGridLines = 300;

/// The sets of rules that touch each other.
std::vector<std::vector<Box>> gridsOf(const Page& page) {
    std::vector<Box> rules;
    for (const Shape& each : page.sheet->shapes)
        if (each.kind == Shape::Kind::Rule && std::max(each.box.width(), each.box.height()) > ruleTolerance)
            rules.push_back(page.isMirrored ? each.box.mirrored(page.width) : each.box);
    std::vector<std::vector<Box>> grids;
    while (!rules.empty()) {
        std::vector<Box>& grid = grids.emplace_back(1, rules.back());
        rules.pop_back();
        for (std::size_t i = 0; i < grid.size(); ++i) {
            const Box reach = grid[i].grown(ruleTolerance, ruleTolerance);
            const auto touching =
                std::ranges::partition(rules, [&](const Box& each) { return !reach.overlaps(each); });
            grid.insert(grid.end(), touching.begin(), touching.end());
            rules.erase(touching.begin(), touching.end());
        }
    }
    return grids;
}

/// The rules of one direction, as if they ran down.
class GridLines {
public:
    /// A table may be open at its sides.
    GridLines(const std::vector<Box>& rules, const Box& whole) : places_{whole.left, whole.right} {
        std::ranges::copy_if(rules, std::back_inserter(rules_),
                             [](const Box& each) { return each.height() > each.width(); });
        for (const Box& rule : rules_) places_.push_back(rule.centre());
        std::ranges::sort(places_);
        const auto twins = std::ranges::unique(
            places_, [](double one, double other) { return other - one < 2 * ruleTolerance; });
        places_.erase(twins.begin(), twins.end());
    }

    int gaps() const { return static_cast<int>(places_.size()) - 1; }
    double operator[](int line) const { return places_[line]; }
    double middleOf(int gap) const { return (places_[gap] + places_[gap + 1]) / 2; }
    bool isDrawn(int line, double along) const {
        return std::ranges::any_of(rules_, [&](const Box& rule) {
            return std::abs(rule.centre() - places_[line]) < 2 * ruleTolerance && rule.top < along &&
                   along < rule.bottom;
        });
    }

private:
    std::vector<Box> rules_;
    std::vector<double> places_;
};

Box transposed(const Box& box) {
    return {box.top, box.left, box.bottom, box.right};
}

RuledTable tableOf(std::vector<Box> rules) {
    RuledTable table{rules.front()};
    for (const Box& rule : rules) table.box.add(rule);
    const GridLines columns(rules, table.box);
    std::ranges::transform(rules, rules.begin(), transposed);
    const GridLines rows(rules, transposed(table.box));
    if (std::min(columns.gaps(), rows.gaps()) < 2 ||
        std::cmp_greater(std::max(columns.gaps(), rows.gaps()), maxGridLines))
        return {};
    std::vector<int> nextRow(columns.gaps());  // of each column, the first that no cell covers
    for (int row = 0; row < rows.gaps(); ++row)
        for (int column = 0; column < columns.gaps(); ++column) {
            if (nextRow[column] > row) continue;
            int right = column + 1;
            int bottom = row + 1;
            while (right < columns.gaps() && nextRow[right] <= row &&
                   !columns.isDrawn(right, rows.middleOf(row)))
                ++right;
            while (bottom < rows.gaps() && !rows.isDrawn(bottom, columns.middleOf(column)) &&
                   !rows.isDrawn(bottom, columns.middleOf(right - 1)))
                ++bottom;
            std::fill(nextRow.begin() + column, nextRow.begin() + right, bottom);
            table.cells.push_back(
                {{row, column, 0, bottom - row, right - column, true, columns[column], columns[right]},
                 {columns[column], rows[row], columns[right], rows[bottom]}});
        }
    return table;
}

/// A chart's grid has little text. Where rules part only a head from a body, the lines must show the rows.
bool showsItsCells(const RuledTable& table) {
    std::map<int, std::multiset<std::size_t>> heights;  // in lines, by row
    std::size_t filled = 0;
    for (const RuledTable::Member& each : table.cells) {
        if (each.lines.empty()) continue;
        ++filled;
        heights[each.cell.row].insert(each.lines.size());
    }
    const auto hidesRows = [](const auto& row) {
        return row.second.size() > 1 && *row.second.begin() > 2 &&
               *row.second.begin() == *row.second.rbegin();
    };
    return filled >= 3 && 5 * filled >= table.cells.size() &&
           (heights.size() > 3 || std::ranges::none_of(heights, hidesRows));
}

}  // namespace

std::vector<RuledTable> ruledTablesOf(Page& page) {
    if (page.sheet == nullptr) return {};
    std::vector<RuledTable> tables;
    for (std::vector<Box>& grid : gridsOf(page)) tables.push_back(tableOf(std::move(grid)));
    std::ranges::sort(tables, std::greater(), [](const RuledTable& each) { return each.box.area(); });
    std::vector<RuledTable> found;
    for (RuledTable& table : tables) {
        // A table in a cell is read as that cell's text.
        if (std::ranges::any_of(found, [&](const RuledTable& each) { return each.box.overlaps(table.box); }))
            continue;
        for (RuledTable::Member& member : table.cells)
            for (Line& line : page.lines)
                if (!line.isTurned && member.box.grown(-1e-6, -1e-6).holdsCentreOf(line.box))
                    member.lines.push_back(&line);
        if (showsItsCells(table)) found.push_back(std::move(table));
    }
    return found;
}

}  // namespace dragoman::pdf
