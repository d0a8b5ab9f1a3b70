#include <deque>
#include <map>
#include <set>

#include "engine/documents/pdf/ruled_tables.h"
#include "engine/documents/pdf/stages.h"
#include "engine/documents/pdf/tables.h"

namespace dragoman::pdf {
namespace {

// Of columns within columns. It bounds the work for each line.
constexpr int maxNesting = 5;
// In units of the font's size. Texts in a row that are farther apart have nothing to do with each other.
constexpr double maxGapInLine = 5;
// In a layout, what is farther apart keeps its own place.
constexpr double maxGapInLayout = 2;

/// Bands that have a gutter in common.
struct Zone {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// Grows a zone from a band that has a gutter, upwards as far as `highest`.
Zone zoneAround(std::span<const Band> bands, std::size_t start, std::size_t highest) {
    Gutters gutters(bands[start]);
    const auto admits = [&](const Band& band) {
        Gutters narrowed = gutters;
        narrowed.add(band);
        if (narrowed.count() > 0) gutters = narrowed;
        return narrowed.count() > 0;
    };
    int earliest = bands[start].earliest->order;
    // Such as a footer that is drawn before the page's text.
    const auto isForeign = [&](std::size_t i) {
        return bands[i].latest->order < earliest &&
               bands[i].box.top - bands[i - 1].box.bottom > 2 * bands[i].latest->size;
    };
    // A text box is drawn after the text around it, and is not the start of a column that goes on below.
    const Line& beside = *bands[start].latest;
    const auto isUnderTextBox = [&](const Band& band) {
        return band.latest->order < beside.order && band.earliest->order > earliest &&
               band.box.right > beside.box.left && band.box.left < beside.box.left &&
               band.box.top > beside.box.bottom + beside.size;
    };
    Zone zone{start, start + 1};
    for (; zone.end < bands.size(); ++zone.end) {
        if (isForeign(zone.end) || isUnderTextBox(bands[zone.end]) || !admits(bands[zone.end])) break;
        earliest = std::min(earliest, bands[zone.end].earliest->order);
    }
    // A later column can start higher than the first, or out of step with it.
    const auto belongs = [&](const Band& band) {
        return band.latest->order > earliest ||
               band.box.bottom > bands[zone.begin].box.top + 0.3 * band.latest->size;
    };
    const auto leadsToLaterColumn = [&] {
        return zone.begin > highest + 1 && bands[zone.begin - 2].latest->order > earliest &&
               bands[zone.begin - 2].box.left > bands[zone.begin - 1].box.right;
    };
    while (zone.begin > highest && (belongs(bands[zone.begin - 1]) || leadsToLaterColumn()) &&
           admits(bands[zone.begin - 1]))
        earliest = std::min(earliest, bands[--zone.begin].earliest->order);
    return zone;
}

/// Whether a new column shows at this band: beside another in it, or in the band above.
bool opensGutter(std::span<const Band> bands, std::size_t i) {
    if (Gutters(bands[i]).count() > 0) return true;
    return i > 0 && !bands[i].box.sharesWidthWith(bands[i - 1].box) &&
           bands[i - 1].box.bottom - bands[i].box.top > 0.3 * bands[i].earliest->size;
}

class Reader {
public:
    Reader(const Page& page, std::vector<Line>& output, PdfReading reading)
        : isMirrored_(page.isMirrored),
          maxGap_(reading == PdfReading::Layout ? maxGapInLayout : maxGapInLine),
          output_(output),
          flow_(output.empty() ? 0 : output.back().flow) {}

    /// Returns a line that stands for the table among the others.
    Line& standIn(RuledTable table) {
        const auto filled =
            std::ranges::find_if(table.cells, [](const auto& each) { return !each.lines.empty(); });
        const Line& first = *filled->lines.front();
        Line& line = standIns_.emplace_back(
            Line{.box = table.box, .size = first.size, .page = first.page, .order = first.order});
        ruled_[&line] = std::move(table);
        return line;
    }

    /// `frame` is the column that the lines are in.
    void readColumn(std::vector<Line*> lines, const Box& frame, int depth) {
        const std::vector<Band> bands = bandsOf(std::move(lines));
        ++flow_;
        std::size_t done = 0;
        for (std::size_t i = 0; i < bands.size() && depth < maxNesting; ++i) {
            if (i < done || !opensGutter(bands, i)) continue;
            const Zone zone = zoneAround(bands, i, done);
            for (; done < zone.begin; ++done) readRows(bands[done], frame);
            readZone(std::span(bands).subspan(zone.begin, zone.end - zone.begin), frame, depth);
            done = zone.end;
        }
        for (; done < bands.size(); ++done) readRows(bands[done], frame);
        ++flow_;
    }

    void readAlone(Line& line) {
        ++flow_;
        emit(line, line.box);
    }

private:
    void readZone(std::span<const Band> bands, const Box& frame, int depth) {
        const std::vector<Band> slabs = slabsOf(bands);
        for (std::span<const Band> rest = slabs; !rest.empty();) {
            const std::size_t rows = countTableRows(rest);
            const auto taken = rest.first(std::max<std::size_t>(rows, 1));
            rest = rest.subspan(taken.size());
            Band whole;
            for (const Band& slab : taken) whole.add(slab);
            const Gutters gutters(whole);
            const bool isOneRow = whole.box.bottom - whole.box.top < 1.8 * whole.earliest->size;
            if (rows > 0 && !looksLikeColumns(whole))
                readTable(taken);
            else if (gutters.count() == 0 || isOneRow)
                for (const Band& band : bandsOf(whole.lines)) readRows(band, frame);
            else
                readColumns(gutters.split(whole), frame, depth);
        }
    }

    void readColumns(std::vector<Band> columns, const Box& frame, int depth) {
        std::erase_if(columns, [](const Band& column) { return column.lines.empty(); });
        // Right-to-left text is often set in columns that go from left to right.
        if (isMirrored_ && columns.back().latest->order < columns.front().earliest->order)
            std::ranges::reverse(columns);
        for (const Band& column : columns) {
            // A last column with little in it is likely as wide as the first.
            Box inner = column.box;
            if (&column == &columns.back() && column.lines.size() < 4)
                inner.right =
                    std::max(inner.right, std::min(frame.right, inner.left + columns[0].box.width()));
            readColumn(column.lines, inner, depth + 1);
        }
    }

    void readCell(const std::vector<Line*>& lines, const Cell& cell, const Box& frame, int page) {
        ++flow_;
        const std::size_t first = output_.size();
        for (const Band& band : bandsOf(lines)) readRows(band, frame);
        if (lines.empty()) output_.push_back({.box = frame, .size = 1, .page = page, .flow = flow_});
        for (std::size_t i = first; i < output_.size(); ++i)
            if (!output_[i].cell) output_[i].cell = cell;
        ++flow_;
    }

    void readTable(std::span<const Band> rows) {
        const Gutters gutters = columnsOfTable(rows);
        Cell place{.table = ++flow_};
        for (const Band& row : rows) {
            const std::vector<Band> cells = gutters.split(row);
            for (place.column = 0; place.column < std::ssize(cells); place.column += place.columnSpan) {
                const Band& cell = cells[place.column];
                int last = place.column;
                while (!cell.lines.empty() && last + 1 < std::ssize(cells) && cells[last + 1].lines.empty() &&
                       cell.box.right > gutters.extentOf(last + 1).first)
                    ++last;
                place.columnSpan = last + 1 - place.column;
                place.left = place.column > 0 ? gutters.extentOf(place.column - 1).second : 0;
                place.right = last + 1 < std::ssize(cells) ? gutters.extentOf(last + 1).first
                                                           : std::numeric_limits<float>::max();
                readCell(cell.lines, place,
                         cell.lines.empty() ? Box{row.box.left, row.box.top, row.box.left, row.box.bottom}
                                            : cell.box,
                         rows[0].earliest->page);
            }
            ++place.row;
        }
    }

    void readTable(RuledTable& table, int page) {
        const int id = ++flow_;
        for (RuledTable::Member& each : table.cells) {
            each.cell.table = id;
            readCell(each.lines, each.cell, each.box, page);
        }
    }

    /// A band that is not to be parted into columns.
    void readRows(const Band& band, const Box& frame) {
        std::vector<Line*> lines = band.lines;
        std::ranges::stable_sort(lines, {}, [](const Line* line) { return line->box.middle(); });
        for (auto first = lines.begin(), end = first; first != lines.end(); first = end) {
            const double lowest = (*first)->box.middle() + 0.5 * (*first)->size;
            end = std::find_if(first, lines.end(),
                               [&](const Line* line) { return line->box.middle() > lowest; });
            std::stable_sort(first, end,
                             [](const Line* a, const Line* b) { return a->box.left < b->box.left; });
            emit(**first, frame);
            for (auto each = first + 1; each != end; ++each) {
                const double gap = ((*each)->box.left - output_.back().box.right) / (*each)->size;
                if (gap < maxGap_ && gap > -1 && output_.back().flow == flow_ && !ruled_.contains(*each) &&
                    !isSetApart(**each))
                    output_.back().append(**each, followsRunInHeading(**each, gap) ? "\t" : " ");
                else
                    emit(**each, frame);
            }
        }
    }

    bool followsRunInHeading(const Line& next, double gap) const {
        return maxGap_ == maxGapInLayout && gap > 0.75 && output_.back().isBold() &&
               !next.runs.front().isBold;
    }

    bool isSetApart(const Line& next) const {
        const Ink& last = output_.back().ink;
        return !last.glyphs.empty() && !next.ink.glyphs.empty() &&
               (last.sheet->isScan || last.isTabbedFrom(next.ink, characterAt(next.text, 0)) ||
                last.sheet->hasShapeBetween(last.box().right, next.ink.box().left, next.box.middle()));
    }

    void emit(Line& line, const Box& frame) {
        if (const auto table = ruled_.find(&line); table != ruled_.end())
            return readTable(table->second, line.page);
        line.flow = flow_;
        line.columnLeft = frame.left;
        line.columnRight = frame.right;
        output_.push_back(std::move(line));
    }

    bool isMirrored_;
    double maxGap_;
    std::deque<Line> standIns_;
    std::map<const Line*, RuledTable> ruled_;
    std::vector<Line>& output_;
    int flow_;
};

/// Where few lines reach the right edge of the text, the left margin tells more about the right one.
Box frameOf(const Band& text, double pageWidth) {
    Box frame = text.box;
    const auto reaching = std::ranges::count_if(
        text.lines, [&](const Line* line) { return line->box.right > frame.right - 3 * line->size; });
    if (reaching < 3) frame.right = std::max(frame.right, pageWidth - frame.left);
    return frame;
}

}  // namespace

void appendInReadingOrder(Page& page, std::vector<Line>& lines, PdfReading reading) {
    Reader reader(page, lines, reading);
    Band upright;
    std::set<const Line*> inTables;
    for (RuledTable& table : ruledTablesOf(page)) {
        for (const RuledTable::Member& each : table.cells)
            inTables.insert(each.lines.begin(), each.lines.end());
        upright.add(&reader.standIn(std::move(table)));
    }
    for (Line& line : page.lines)
        if (!line.isTurned && !inTables.contains(&line)) upright.add(&line);
    reader.readColumn(upright.lines, frameOf(upright, page.width), 0);
    for (Line& line : page.lines)
        if (line.isTurned) reader.readAlone(line);
    for (Line& line : page.runningHeads) {
        line.columnLeft = std::min(line.box.left, upright.lines.empty() ? line.box.left : upright.box.left);
        line.columnRight = std::max(line.box.right, page.width - line.columnLeft);
    }
    page.lines = std::vector<Line>();
}

}  // namespace dragoman::pdf
