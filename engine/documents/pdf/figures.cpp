#include "engine/documents/pdf/figures.h"

#include <map>

#include "engine/documents/pdf/page.h"

namespace dragoman::pdf {
namespace {

// In points.
constexpr double minPictureSide = 16;
constexpr double minDrawingSide = 40;
constexpr double maxGapInFigure = 3;
// What lies under a paragraph of this length is its background.
constexpr std::size_t minProseBytes = 120;

/// Pictures and curves, with all shapes that touch them.
std::vector<Shape> clustersOf(const Sheet& sheet) {
    std::vector<Shape> clusters;
    for (Shape shape : sheet.shapes) {
        if (shape.kind == Shape::Kind::Other || shape.box.area() > 0.9 * sheet.visible.area()) continue;
        for (std::size_t joined = 1; joined > 0;)
            joined = std::erase_if(clusters, [&](const Shape& each) {
                if (!each.box.grown(maxGapInFigure, maxGapInFigure).overlaps(shape.box)) return false;
                shape.box.add(each.box);
                shape.kind = std::max(shape.kind, each.kind);
                return true;
            });
        clusters.push_back(shape);
    }
    std::erase_if(clusters, [](const Shape& each) {
        const double side = std::min(each.box.width(), each.box.height());
        return each.kind == Shape::Kind::Picture ? side < minPictureSide
                                                 : each.kind != Shape::Kind::Curve || side < minDrawingSide;
    });
    return clusters;
}

}  // namespace

std::vector<PdfFigure> figuresOf(const PdfText& text) {
    std::map<int, std::vector<std::pair<std::size_t, Box>>> starts;  // of paragraphs, by page
    for (std::size_t i = 0; i < text.paragraphs.size(); ++i) {
        const PageBox& box = text.paragraphs[i].boxes.front();
        starts[box.page].emplace_back(i, Box{box.left, box.top, box.left + box.width, box.top + box.height});
    }
    std::vector<PdfFigure> figures;
    std::size_t pageEnd = 0;
    for (const auto& sheet : text.sheets) {
        const auto& own = starts[sheet->page];
        if (!own.empty()) pageEnd = own.back().first + 1;
        const auto holdsText = [&](const Box& box) {
            return std::ranges::any_of(own, [&](const auto& each) {
                const PdfParagraph& paragraph = text.paragraphs[each.first];
                return box.holds(each.second) && (paragraph.role == PdfParagraph::Role::Cell ||
                                                  textOf(paragraph.runs).size() > minProseBytes);
            });
        };
        const auto add = [&](const Box& onSheet) {
            const Box box = sheet->toPage(onSheet);
            if (holdsText(box) || sheet->turns != 0) return;
            const auto next = std::ranges::find_if(own, [&](const auto& each) {
                return each.second.sharesWidthWith(box) && each.second.top > box.top;
            });
            figures.push_back({{sheet->page, box.left, box.top, box.width(), box.height()},
                               next == own.end() ? pageEnd : next->first});
        };
        for (const Shape& cluster : clustersOf(*sheet)) {
            if (!holdsText(sheet->toPage(cluster.box))) {
                add(cluster.box);
                continue;
            }
            // Such as in a table, or in a frame with a caption.
            for (const Shape& each : sheet->shapes)
                if (each.kind == Shape::Kind::Picture && cluster.box.holds(each.box) &&
                    std::min(each.box.width(), each.box.height()) >= minPictureSide)
                    add(each.box);
        }
    }
    std::ranges::stable_sort(figures, {}, [](const PdfFigure& each) {
        return std::tuple(each.before, each.box.page, each.box.top);
    });
    return figures;
}

}  // namespace dragoman::pdf
