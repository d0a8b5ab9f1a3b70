#include "engine/documents/filters/office/box_fitting.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/documents/filters/office/word_properties.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// As shares of the font's size.
constexpr double letterWidth = 0.5;
constexpr double lineHeight = 1.2;
// In per cent. Smaller text is worse than text that overflows.
constexpr int minScale = 50;
constexpr int scaleStep = 5;
// DrawingML counts in thousandths of a per cent.
constexpr int unitsPerPercent = 1000;

struct Line {
    std::string text;
    double fontSize = 0;
};

struct Box {
    const Node* body = nullptr;
    BoxSize size;
    int scale = 100;  // that its text has already
    std::vector<Line> lines;

    double heightAt(int percent) const {
        double height = 0;
        for (const Line& line : lines) {
            const double font = line.fontSize * percent / 100;
            const double columns = std::max(1.0, size.width / (letterWidth * font));
            double rows = 1;
            double used = 0;
            for (std::size_t begin = 0, end = 0; begin < line.text.size(); begin = end + 1) {
                end = std::min(line.text.find(' ', begin), line.text.size());
                const auto width = static_cast<double>(widthOf(TextSpan{begin, end}.in(line.text)));
                if (used > 0 && used + width > columns) {
                    ++rows;
                    used = 0;
                }
                rows += std::floor(width / columns);
                used += std::fmod(width, columns) + 1;
            }
            height += rows * lineHeight * font;
        }
        return height;
    }
};

void addLines(const MarkupTree& xml, const Node& paragraph, const InheritedSizes& sizes, Box& box) {
    box.lines.emplace_back();
    double font = box.size.fontSize;
    for (const Node& node : paragraph.descendants()) {
        if (node.is("w:r")) font = sizes.fontSizeOf(xml, paragraph, node);
        if (const long own =
                node.is("a:rPr") ? std::strtol(xml.attribute(node, "sz").c_str(), nullptr, 10) : 0;
            own > 0)
            font = static_cast<double>(own) / 100;
        if (node.is("a:br w:br")) box.lines.emplace_back();
        if (node.is("a:t w:t")) box.lines.back().text += xml.textOf(node);
        if (node.is("a:t w:t")) box.lines.back().fontSize = std::max(box.lines.back().fontSize, font);
    }
}

std::vector<Box> boxesOf(const MarkupTree& xml, const InheritedSizes& sizes) {
    std::vector<Box> boxes;
    for (const Node& shape : xml.root().descendants()) {
        const Node* body = nullptr;
        if (localName(shape.name) == "wsp" || shape.is("v:shape v:rect v:roundrect"))
            body = shape.find("w:txbxContent");
        for (const Node* child :
             localName(shape.name) == "sp" ? shape.children() : std::vector<const Node*>())
            if (localName(child->name) == "txBody") body = child;
        if (body == nullptr) continue;
        Box& box = boxes.emplace_back(Box{body, sizes.of(xml, shape)});
        const Node* fit = body->find("a:normAutofit");
        if (const long scale =
                fit != nullptr ? std::strtol(xml.attribute(*fit, "fontScale").c_str(), nullptr, 10) : 0;
            scale > 0)
            box.scale =
                static_cast<int>(std::clamp<long>(scale > 100 ? scale / unitsPerPercent : scale, 1, 100));
        if (const Node* properties = body->child("a:bodyPr");
            properties != nullptr && xml.attribute(*properties, "wrap") == "none")
            box.size.grows = true;
        for (const Node& node : body->descendants())
            if (node.is("a:p w:p")) addLines(xml, node, sizes, box);
        for (Line& line : box.lines)
            if (line.text.empty()) line.fontSize = body->is("w:txbxContent") ? 11 : box.size.fontSize;
    }
    return boxes;
}

void setAutofit(MarkupTree& xml, const Node& body, int scale) {
    const Node* properties = body.child("a:bodyPr");
    if (properties == nullptr) return;
    const std::string value = std::to_string(scale * unitsPerPercent);
    const std::string fit =
        fmt::format(R"(<{}normAutofit fontScale="{}"/>)", xml.prefixOf(*properties), value);
    if (const Node* old = properties->child("a:normAutofit"))
        return xml.setAttribute(*old, "fontScale", value);
    if (const Node* old = properties->child("a:noAutofit")) return xml.replace(old->whole(), fit);
    xml.addChild(*properties, fit, "a:scene3d a:sp3d a:flatTx a:extLst");
}

/// Word draws no autofit, so each run gets a size.
void scaleRuns(MarkupTree& xml, const Node& body, int scale, const InheritedSizes& sizes) {
    for (const Node& paragraph : body.descendants()) {
        for (const Node* run : paragraph.is("w:p") ? runsOf(paragraph) : std::vector<const Node*>()) {
            const auto halfPoints =
                static_cast<long>(sizes.fontSizeOf(xml, paragraph, *run) * 2 * scale / 100);
            for (const char* name : {"sz", "szCs"})
                setWordProperty(
                    xml, *run, fmt::format("w:{}", name),
                    fmt::format(R"(<{0}{1} {0}val="{2}"/>)", xml.prefixOf(*run), name, halfPoints));
        }
    }
}

}  // namespace

bool mayHaveBoxes(std::string_view markup) {
    return contains(markup, "txBody") || contains(markup, "txbxContent");
}

BoxFitter::BoxFitter(const std::string& part, Package& package) : sizes_(part, package) {
    package.rewriteXml(part, [&](MarkupTree& xml) {
        for (const Box& box : boxesOf(xml, sizes_)) heights_.push_back(box.heightAt(box.scale));
    });
}

void BoxFitter::fit(MarkupTree& xml, Pass& pass) const {
    const std::vector<Box> boxes = boxesOf(xml, sizes_);
    for (std::size_t i = 0; i < std::min(boxes.size(), heights_.size()); ++i) {
        const Box& box = boxes[i];
        if (box.size.grows || box.size.width <= 0) continue;
        const double room = std::max(box.size.height, heights_[i]);
        int scale = box.scale;
        while (scale > minScale && box.heightAt(scale) > room) scale -= scaleStep;
        if (box.heightAt(scale) > room)
            pass.notice("the text of a box has grown too long to shrink; check that it still fits");
        if (scale == box.scale) continue;
        box.body->is("w:txbxContent") ? scaleRuns(xml, *box.body, scale, sizes_)
                                      : setAutofit(xml, *box.body, scale);
    }
}

}  // namespace dragoman
