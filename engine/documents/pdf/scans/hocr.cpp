#include "engine/documents/pdf/scans/hocr.h"

#include <array>
#include <charconv>
#include <pugixml.hpp>

#include "engine/text/unicode.h"

namespace dragoman::pdf {
namespace {

constexpr double minSureConfidence = 75;
constexpr double maxPixels = 100'000;
// A word of more is no word.
constexpr std::size_t maxWordBytes = 1000;

/// The numbers of one of the properties in a title, such as "bbox 1 2 3 4; x_size 20".
std::array<double, 4> propertyOf(const pugi::xml_node& node, std::string_view name) {
    std::string_view rest = node.attribute("title").value();
    std::array<double, 4> numbers{};
    if (rest.find(name) == std::string_view::npos) return numbers;
    rest.remove_prefix(rest.find(name) + name.size());
    for (double& number : numbers) {
        rest = trimmed(rest);
        rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), number).ptr - rest.data());
        number = std::isfinite(number) ? std::clamp(number, -maxPixels, maxPixels) : 0;
    }
    return numbers;
}

Box boundsOf(const pugi::xml_node& node) {
    const auto [left, top, right, bottom] = propertyOf(node, "bbox");
    return Matrix()(Box{left, top, right, bottom});
}

Recognition::Row rowOf(const pugi::xml_node& node, int paragraph) {
    const Box box = boundsOf(node);
    const std::array<double, 4> baseline = propertyOf(node, "baseline");
    Recognition::Row row{{},
                         {box.left, box.bottom + baseline[1]},
                         std::clamp(baseline[0], -0.3, 0.3),
                         std::max(propertyOf(node, "x_size")[0], 4.0),
                         paragraph};
    row.xHeight = row.height - propertyOf(node, "x_ascenders")[0] - propertyOf(node, "x_descenders")[0];
    for (const pugi::xml_node& word : node.children("span"))
        if (const std::string text(trimmed(word.child_value()));
            !text.empty() && text.size() <= maxWordBytes && isUtf8(text) && !hasAny(text, [](char32_t each) {
                return each < ' ' || isSpace(each) || (each >= 0xFFFC && each <= 0xFFFF);
            }))
            row.words.push_back({text, boundsOf(word), propertyOf(word, "x_wconf")[0]});
    return row;
}

}  // namespace

double Recognition::sureness() const {
    double letters = 0;
    for (const Row& row : rows)
        for (const Word& word : row.words)
            if (hasLetter(word.text))
                letters += weightedLength(word.text) * (word.confidence >= minSureConfidence ? 1 : -1);
    return letters;
}

double weightedMedianOf(std::vector<std::pair<double, double>> values) {
    std::ranges::sort(values);
    double left = 0;
    for (const auto& [value, weight] : values) left += weight / 2;
    for (const auto& [value, weight] : values) {
        left -= weight;
        if (left <= 0) return value;
    }
    return 0;
}

double Recognition::skew() const {
    std::vector<std::pair<double, double>> slopes;
    slopes.reserve(rows.size());
    for (const Row& row : rows) slopes.emplace_back(row.slope, row.words.size());
    return std::atan(weightedMedianOf(slopes));
}

double Recognition::usualHeight() const {
    std::vector<std::pair<double, double>> heights;
    heights.reserve(rows.size());
    for (const Row& row : rows) heights.emplace_back(row.height, row.words.size());
    return weightedMedianOf(heights);
}

std::string Recognition::text() const {
    std::string text;
    for (const Row& row : rows)
        for (const Word& word : row.words) text += word.text + " ";
    return text;
}

Recognition parseHocr(std::string_view hocr) {
    pugi::xml_document document;
    document.load_buffer(hocr.data(), hocr.size(), pugi::parse_default, pugi::encoding_utf8);
    Recognition page;
    int paragraphs = 0;
    for (const pugi::xml_node& area : document.child("html").child("body").child("div").children("div")) {
        const std::string_view kind = area.attribute("class").value();
        if (kind == "ocr_separator") page.shapes.push_back({boundsOf(area), Shape::Kind::Rule});
        if (kind == "ocr_photo") page.shapes.push_back({boundsOf(area), Shape::Kind::Picture});
        for (const pugi::xml_node& paragraph : area.children("p")) {
            ++paragraphs;
            for (const pugi::xml_node& line : paragraph.children("span")) {
                Recognition::Row row = rowOf(line, paragraphs);
                const Box box = boundsOf(line);
                const bool isTurned = propertyOf(line, "textangle")[0] != 0 ||
                                      (box.height() > 1.5 * box.width() && !row.words.empty() &&
                                       row.words.size() + row.words[0].text.size() > 3);
                page.hasTurnedRows |= isTurned;
                if (!isTurned && !row.words.empty()) page.rows.push_back(std::move(row));
            }
        }
    }
    return page;
}

}  // namespace dragoman::pdf
