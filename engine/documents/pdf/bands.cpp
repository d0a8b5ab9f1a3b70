#include "engine/documents/pdf/bands.h"

namespace dragoman::pdf {
namespace {

// In units of the font's size.
constexpr double narrowestGutter = 0.6;
constexpr double halfCoreHeight = 0.3;
// It bounds the work for each line.
constexpr std::size_t maxColumns = 32;

}  // namespace

void Band::add(Line* line) {
    if (lines.empty()) box = line->box;
    box.add(line->box);
    if (earliest == nullptr || line->order < earliest->order) earliest = line;
    if (latest == nullptr || line->order > latest->order) latest = line;
    lines.push_back(line);
}

void Band::add(const Band& other) {
    for (Line* line : other.lines) add(line);
}

std::vector<Band> bandsOf(std::vector<Line*> lines) {
    const auto coreTop = [](const Line* line) { return line->box.middle() - halfCoreHeight * line->size; };
    std::ranges::stable_sort(lines, {}, coreTop);
    std::vector<Band> bands;
    double bottom = 0;
    for (Line* line : lines) {
        const double coreBottom = line->box.middle() + halfCoreHeight * line->size;
        if (bands.empty() || coreTop(line) > bottom) {
            bands.emplace_back();
            bottom = coreBottom;
        }
        bottom = std::max(bottom, coreBottom);
        bands.back().add(line);
    }
    return bands;
}

void Gutters::add(const Band& band) {
    for (const Line* line : band.lines) add(*line);
}

void Gutters::add(const Line& line) {
    const double reach = narrowestGutter * std::min(line.size, 12.0);
    std::pair joined(line.box.left, line.box.right);
    std::erase_if(covered_, [&](const auto& each) {
        if (each.second < line.box.left - reach || each.first > line.box.right + reach) return false;
        joined = {std::min(joined.first, each.first), std::max(joined.second, each.second)};
        return true;
    });
    covered_.insert(std::ranges::upper_bound(covered_, joined), joined);
    if (covered_.size() > maxColumns) {
        covered_[maxColumns - 1].second = covered_.back().second;
        covered_.pop_back();
    }
}

double Gutters::widest() const {
    double width = 0;
    for (std::size_t i = 0; i < count(); ++i)
        width = std::max(width, covered_[i + 1].first - covered_[i].second);
    return width;
}

std::size_t Gutters::columnOf(const Line& line) const {
    const double place = std::min(line.box.centre(), line.box.left + line.size);
    std::size_t column = 0;
    while (column < count() &&
           place > covered_[column].second + (covered_[column + 1].first - covered_[column].second) / 2)
        ++column;
    return column;
}

std::vector<Band> Gutters::split(const Band& band) const {
    std::vector<Band> columns(count() + 1);
    for (Line* line : band.lines) columns[columnOf(*line)].add(line);
    return columns;
}

}  // namespace dragoman::pdf
