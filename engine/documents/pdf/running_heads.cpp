#include <array>
#include <map>
#include <set>
#include <span>

#include "engine/documents/pdf/bands.h"
#include "engine/documents/pdf/ruled_tables.h"
#include "engine/documents/pdf/stages.h"
#include "platform/error.h"

namespace dragoman::pdf {
namespace {

constexpr std::size_t maxRowsAtEdge = 4;
constexpr std::size_t maxLinesInRow = 5;
constexpr double edgeShare = 0.2;  // of the page's height
// Left and right pages can differ, and a page between may have no head.
constexpr int pagesNearby = 4;
constexpr double maxDrift = 4;  // in points

/// The text with its number at `span` counted from the page's, so that it is the same on each page.
std::string withoutPage(std::string_view text, TextSpan span, int page) {
    constexpr std::size_t maxDigits = 5;
    if (span.empty() || span.end - span.begin > maxDigits) return std::string(text);
    return fmt::format("{}\t{}\t{}", text.substr(0, span.begin), std::stoi(std::string(span.in(text))) - page,
                       text.substr(span.end));
}

/// What would be the same in the line's place on other pages.
std::set<std::string> keysOf(const Line& line) {
    constexpr std::size_t maxKeys = 6;
    constexpr std::string_view digits = "0123456789";
    const std::string_view text = line.text;
    std::set<std::string> keys{line.text};
    std::size_t end = 0;
    for (std::size_t i = 0; i < maxKeys; ++i) {
        const std::size_t begin = text.find_first_of(digits, end);
        if (begin == std::string_view::npos) break;
        end = std::min(text.find_first_not_of(digits, begin), text.size());
        keys.insert(withoutPage(text, {begin, end}, line.page));
    }
    return keys;
}

/// Such as "7", "- 7 -", "vii", "7/12" or "Page 7 of 12".
bool isPageNumber(std::string_view text) {
    constexpr std::size_t longest = 24;
    if (text.size() > longest) return false;
    if (text.find_first_not_of("ivx") == std::string_view::npos) return true;
    static const std::set<std::string_view> words{"page", "p",  "of",  "seite", "von", "página", "pagina",
                                                  "de",   "di", "sur", "van",   "стр", "из"};
    const std::string lower = lowerCase(text);
    int numbers = 0;
    for (const TextSpan& span : wordsOf(lower)) {
        const std::string_view word = span.in(lower);
        if (word.size() <= 3 && skipForward(word, 0, isDigit) == word.size())
            ++numbers;
        else if (!words.contains(word))
            return false;
    }
    return numbers == 1 || (numbers == 2 && (hasLetter(text) || text.find('/') != std::string_view::npos));
}

struct EdgeRow {
    Band band;
    double distance = 0;       // from the edge
    bool standsApart = false;  // from the next row inwards
};

/// The rows at the top or bottom of a page, from the edge inwards.
using Edge = std::vector<EdgeRow>;

enum class Side { Top, Bottom };

/// The boxes of ruled tables, but for those that lie within an edge: a letterhead may be one.
std::vector<Box> tablesInBody(Page& page) {
    std::vector<Box> boxes;
    for (const RuledTable& table : ruledTablesOf(page))
        if (table.box.bottom > edgeShare * page.height && table.box.top < (1 - edgeShare) * page.height)
            boxes.push_back(table.box);
    return boxes;
}

/// Whether they have as many cells, and are evenly spaced.
bool areRowsOfTable(const Band& first, const Band& second, const Band& third) {
    const double pitch = second.box.middle() - first.box.middle();
    return first.lines.size() > 1 && first.lines.size() == second.lines.size() &&
           first.lines.size() == third.lines.size() &&
           std::abs(third.box.middle() - second.box.middle() - pitch) < 0.2 * std::abs(pitch);
}

Edge edgeOf(const Page& page, std::span<const Band> bands, std::span<const Box> tables, Side side) {
    const auto at = [&](std::size_t i) -> const Band& {
        return bands[side == Side::Top ? i : bands.size() - 1 - i];
    };
    Edge edge;
    for (std::size_t i = 0; i < std::min(bands.size(), maxRowsAtEdge); ++i) {
        const Box& box = at(i).box;
        const double distance = side == Side::Top ? box.middle() : page.height - box.middle();
        if (distance > edgeShare * page.height || at(i).lines.size() > maxLinesInRow) break;
        // A cell may repeat, or look like a page number.
        if (page.version > PdfReaderVersion::WithDrawing &&
            (std::ranges::any_of(tables, [&](const Box& table) { return table.holdsCentreOf(box); }) ||
             (i + 2 < bands.size() && areRowsOfTable(at(i), at(i + 1), at(i + 2)))))
            break;
        const bool standsApart = i + 1 == bands.size() ||
                                 std::max(at(i + 1).box.top - box.bottom, box.top - at(i + 1).box.bottom) >
                                     0.5 * at(i).earliest->size;
        edge.push_back({at(i), distance, standsApart});
    }
    return edge;
}

/// Where each key was seen: by page, how far from the edge.
using Sightings = std::map<std::string, std::multimap<int, double>>;

/// On how many pages nearby the line is found again, and on how many pages in all.
std::pair<int, std::size_t> repeatsOf(const Line& line, double distance, const Sightings& sightings) {
    std::pair<int, std::size_t> maximum;
    for (const std::string& key : keysOf(line)) {
        const auto& places = sightings.at(key);
        const auto nearby =
            std::count_if(places.lower_bound(line.page - pagesNearby),
                          places.upper_bound(line.page + pagesNearby), [&](const auto& place) {
                              return place.first != line.page && std::abs(place.second - distance) < maxDrift;
                          });
        maximum = std::max(maximum, {static_cast<int>(nearby), places.size()});
    }
    return maximum;
}

void removeAtEdges(const std::vector<Edge>& edges, double bodySize) {
    Sightings sightings;
    for (const Edge& edge : edges)
        for (const EdgeRow& row : edge)
            for (const Line* line : row.band.lines)
                for (const std::string& key : keysOf(*line)) sightings[key].emplace(line->page, row.distance);

    const auto isRunning = [&](const EdgeRow& row, bool isOutermost) {
        std::size_t repeated = 0;
        for (const Line* line : row.band.lines) {
            const auto [nearby, inAll] = repeatsOf(*line, row.distance, sightings);
            // Slides repeat their titles, and chapters are numbered like pages.
            const bool isTitle = line->size > 1.25 * bodySize ||
                                 (line->size > bodySize && line->isBold() && 2 * inAll < edges.size());
            if (line->startsRaised() || (isTitle && hasLetter(line->text))) return false;
            if (isPageNumber(line->text) && (nearby > 0 || (isOutermost && row.band.lines.size() == 1)))
                return true;
            // Further in, a chance repeat would cost a line of the text.
            if (nearby > 0 && (isOutermost || 3 * inAll >= edges.size())) ++repeated;
        }
        return 2 * repeated >= row.band.lines.size();
    };
    for (const Edge& edge : edges) {
        std::vector<Line*> found;
        bool isAtEdge = true;
        for (const EdgeRow& row : edge) {
            if (!isRunning(row, &row == edge.data()) ||
                !(isAtEdge || isPageNumber(row.band.earliest->text))) {
                found.clear();
                isAtEdge = false;
                continue;
            }
            found.insert(found.end(), row.band.lines.begin(), row.band.lines.end());
            if (!row.standsApart) continue;
            for (Line* line : found) line->isRunningHead = true;
        }
    }
}

/// A head that names the current section may change with each page. It echoes a larger heading, or stands
/// where the pages around it have their heads.
void removeChangingHeads(const std::vector<Edge>& tops, const std::vector<Page>& pages, double bodySize) {
    std::set<std::string> headings;
    for (const Page& page : pages)
        for (const Line& line : page.lines)
            if (line.size > bodySize && !line.isRunningHead) headings.insert(lowerCase(line.text));
    const auto headOf = [&](std::size_t page) -> Line* {
        if (page >= tops.size() || tops[page].empty()) return nullptr;
        const EdgeRow& row = tops[page].front();
        const bool fits = row.standsApart && row.band.lines.size() == 1 &&
                          row.distance < 0.5 * edgeShare * pages[page].height;
        return fits && row.band.earliest->size <= bodySize ? row.band.lines.front() : nullptr;
    };
    for (std::size_t page = 0; page < tops.size(); ++page)
        if (Line* head = headOf(page); head != nullptr && headings.contains(lowerCase(head->text)))
            head->isRunningHead = true;
    for (std::size_t page = 1; page < tops.size(); ++page) {
        Line* head = headOf(page);
        if (head == nullptr) continue;
        const auto hasSuchHead = [&](std::size_t other) {
            const Line* known = headOf(other);
            return known != nullptr && known->isRunningHead && known->size == head->size &&
                   std::abs(known->box.top - head->box.top) < 1;
        };
        if (std::ranges::count_if(std::array{page - 2, page - 1, page + 1, page + 2}, hasSuchHead) >= 2)
            head->isRunningHead = true;
    }
}

}  // namespace

void setRunningHeadsAside(std::vector<Page>& pages, double bodySize) {
    std::vector<Edge> tops;
    std::vector<Edge> bottoms;
    for (Page& page : pages) {
        std::vector<Line*> lines;
        for (Line& line : page.lines)
            if (!line.isTurned) lines.push_back(&line);
        const std::vector<Band> bands = bandsOf(std::move(lines));
        const std::vector<Box> tables = tablesInBody(page);
        tops.push_back(edgeOf(page, bands, tables, Side::Top));
        bottoms.push_back(edgeOf(page, bands, tables, Side::Bottom));
    }
    removeAtEdges(tops, bodySize);
    removeAtEdges(bottoms, bodySize);
    removeChangingHeads(tops, pages, bodySize);
    // Where nothing else is left, those lines were the text.
    if (std::ranges::all_of(
            pages, [](const Page& page) { return std::ranges::all_of(page.lines, &Line::isRunningHead); }))
        return;
    for (Page& page : pages) {
        std::ranges::copy_if(page.lines, std::back_inserter(page.runningHeads), &Line::isRunningHead);
        std::erase_if(page.lines, std::mem_fn(&Line::isRunningHead));
    }
}

}  // namespace dragoman::pdf
